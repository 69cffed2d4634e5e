"""The server's routes. Every address in a page is relative, so it works under any path."""

__all__: list[str] = []
