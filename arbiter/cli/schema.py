"""`arbiter schema`."""

import click


@click.command(short_help="Print the JSON Schema of a match file.")
def schema() -> None:
    """Print the JSON Schema of a match file, for an editor to complete and check keys with.

    \b
    Example:
      arbiter schema > match.schema.json
    """
    from arbiter.workshop.templates import schema_text

    print(schema_text(), end="")
