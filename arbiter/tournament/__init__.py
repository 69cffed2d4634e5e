"""A whole run: its folder, its workers and its results."""

__all__: list[str] = []
