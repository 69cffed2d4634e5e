"""The show: a finished run as a list of scenes for a projector. The page only draws them."""

__all__: list[str] = []
