"""The JSON files of a run folder: their shapes, versions and validation."""

__all__: list[str] = []
