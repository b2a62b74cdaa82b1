"""Playing on Lichess, and broadcasting to it. Its API is specified at github.com/lichess-org/api."""
