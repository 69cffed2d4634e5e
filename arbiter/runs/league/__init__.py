"""What a league stores besides what every run does, and how a reader sees that."""

__all__: list[str] = []
