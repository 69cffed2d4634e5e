"""From a match file to frozen, typed values."""

__all__: list[str] = []
