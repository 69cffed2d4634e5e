"""The built-in `expert`: it tries each option on guessed cards and keeps the one that wins most."""

__all__: list[str] = []
