"""Auction Pitch as one pure state machine: no I/O, no clock, standard library only."""

__all__: list[str] = []
