"""Chips, LEDs and buttons: bytes in and out, and no chess."""
