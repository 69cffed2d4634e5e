"""The bot author's tools: checking a bot, rerunning a recorded seat, and playing in person."""

__all__: list[str] = []
