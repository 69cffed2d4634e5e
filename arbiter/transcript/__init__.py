"""The transcript format: write, read, verify and export."""

__all__: list[str] = []
