"""Grades: from a benchmark's results to a column of the course site's own file."""

__all__: list[str] = []
