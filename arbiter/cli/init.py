"""`arbiter init`."""

from pathlib import Path

import click

from arbiter.cli.common import PATH, command_line


@click.command(short_help="Write commented example match files.")
@click.argument("folder", metavar="[DIR]", type=PATH, default=".")
def init(folder: Path) -> None:
    """Write commented match files into DIR, with the JSON Schema that helps an editor with them.

    They run as they are. A file that exists is left alone.

    \b
    Example:
      arbiter init matches
    """
    from arbiter.errors import InputError
    from arbiter.text import printable
    from arbiter.workshop.templates import templates

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"can't make the folder {folder}: {error.strerror}") from None
    for name, content in templates().items():
        try:
            with (folder / name).open("xb") as file:
                file.write(content)
            print(printable(f"Wrote {folder / name}"))
        except FileExistsError:
            print(printable(f"Kept {folder / name}, which exists already"))
    print(printable(f"Try: {command_line('run', folder / 'round-robin.yaml')}"))
