"""Ratings, intervals and the sequential test. Knows of boards, sides and wins, and no more."""

__all__: list[str] = []
