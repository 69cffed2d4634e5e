"""The commands, one thin file each."""

__all__: list[str] = []
