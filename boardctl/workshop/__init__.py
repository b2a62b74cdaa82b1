"""Bringing a board up: learning its wiring, and finding its faults."""
