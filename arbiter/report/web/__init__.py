"""The web report. Python works out every state and figure, and the pages only draw them."""

__all__: list[str] = []
