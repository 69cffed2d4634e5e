"""`vector_env`: many games at once, as NumPy arrays."""

__all__: list[str] = []
