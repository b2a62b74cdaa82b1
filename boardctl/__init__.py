"""A controller for home-built sensor chessboards."""
