"""The contest server: a league with a door. An upload is an entry, and practice is a small run."""

__all__: list[str] = []
