"""One game's state and commands, and the run of games on one board. Pure: time is an argument."""
