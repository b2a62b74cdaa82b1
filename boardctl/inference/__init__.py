"""From sensor readings to moves. Pure: no I/O, threads or clock."""
