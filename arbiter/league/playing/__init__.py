"""Playing a league: planning its rounds, and taking in entries while its games go on."""

__all__: list[str] = []
