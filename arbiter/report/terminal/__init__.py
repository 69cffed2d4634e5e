"""Views for the terminal. Text from a user or a bot is never read as markup."""

__all__: list[str] = []
