"""Views of games and results, for the terminal and the web."""

__all__: list[str] = []
