"""The outside: an engine, Lichess, a DGT port, other boards. A link is a coroutine that is given a `Seat`."""
