"""What `init` writes: the files of examples/, and the schema that they point to."""

import json
from importlib.resources import files

from arbiter.config.schema import json_schema

SCHEMA_FILE = "match.schema.json"


def schema_text() -> str:
    return json.dumps(json_schema(), indent=2) + "\n"


def templates() -> dict[str, bytes]:
    """The content of each file, by name."""
    pointer = f"# yaml-language-server: $schema={SCHEMA_FILE}\n".encode()
    examples = sorted((files("arbiter.workshop") / "examples").iterdir(), key=lambda e: e.name)
    return {
        **{example.name: pointer + example.read_bytes() for example in examples},
        SCHEMA_FILE: schema_text().encode(),
    }
