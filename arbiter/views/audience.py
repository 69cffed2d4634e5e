"""Who will read a view."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Audience:
    """The host, the public, one entrant, or one seat of a game."""

    is_public: bool = False
    """Whether it knows bots by their aliases, and sees only boards that have all their games."""
    entrant: str | None = None
    """A public reader who also sees their own bot's output; in a league, of all its versions."""
    seat: int | None = None
    """A reader who sees only the cards, times and output of this seat."""
    is_revealed: bool = False
    """Whether a public reader sees the seeds."""

    @property
    def sees_seeds(self) -> bool:
        return self.is_revealed or self == HOST


HOST = Audience()
PUBLIC = Audience(is_public=True)
REVEALED = Audience(is_public=True, is_revealed=True)


def entrant_audience(name: str) -> Audience:
    return Audience(is_public=True, entrant=name)
