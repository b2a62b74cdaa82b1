"""From the state of the game to what each square shows and what to tell the players. Pure."""
