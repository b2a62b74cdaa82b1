"""What is kept: journals, PGN files and the library of games."""
