"""The wire between the arbiter and a bot, version 1. Standard library only."""

__all__: list[str] = []
