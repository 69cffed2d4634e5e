"""Seeds and seatings: who plays which boards at which table. Pure, and standard library only."""

__all__: list[str] = []
