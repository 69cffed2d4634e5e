"""The built-in bots, and a starter bot for each language."""
