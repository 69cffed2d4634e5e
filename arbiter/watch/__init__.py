"""`arbiter watch`: serving the web report of a run while it is played."""

__all__: list[str] = []
