"""Templates, assets and data, turned into a page's text. Whatever goes in is escaped."""

import json
import shlex
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from io import BytesIO
from itertools import chain

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from arbiter import __version__
from arbiter.report.web import charts
from arbiter.report.wording import chance, change_sentence, milliseconds, signed, update_sentence
from arbiter.rules.scoring import POINT_NAMES
from arbiter.text import counted, listed, printable

VIEWER_SCRIPTS = ("game.js", "table.js", "panels.js", "rotations.js", "place.js", "viewer.js")
"""In the order in which they must run, after common.js."""

PACKAGE = "arbiter.report.web"
_ASSETS = files(PACKAGE) / "assets"


def asset_names() -> list[str]:
    return sorted(each.name for each in _ASSETS.iterdir() if each.name.endswith((".css", ".js")))


def asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def render(template: str, package: str = PACKAGE, **values: object) -> bytes:
    """The templates of another `package` can extend the report's."""
    page = BytesIO()
    _environment(package).get_template(template).stream(values).dump(page, "utf-8")
    return page.getvalue()


def script_json(value: object) -> str:
    """JSON that can't end the script element that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def data_script(json_pieces: Iterable[str]) -> Iterator[bytes]:
    """Data for `load` in common.js: a page on disk may not fetch, but may run a script."""
    return map(str.encode, chain(["document.currentScript.payload="], json_pieces, [";\n"]))


def policy(script: str, style: str, connect: str = "'none'") -> str:
    """A Content-Security-Policy that allows these sources and nothing else."""
    return (
        f"default-src 'none'; script-src {script}; style-src {style}; connect-src {connect}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )


def _shown(value: object) -> object:
    return printable(value, keep="\n\t") if type(value) is str else value


def _with_code(sentence: str) -> Markup:
    """Words between backticks, set as code."""
    parts = printable(sentence).split("`")
    if len(parts) % 2 == 0:
        return escape("`".join(parts))
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(part) if at % 2 else part for at, part in enumerate(parts))


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(PACKAGE)]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(arbiter_version=__version__, charts=charts, point_names=POINT_NAMES)
    environment.filters.update(
        chance=chance,
        change_sentence=change_sentence,
        command=shlex.join,
        counted=counted,
        listed=listed,
        milliseconds=milliseconds,
        number=lambda number: f"{round(number, 1):,}".removesuffix(".0"),
        percent=lambda share, decimals=0: f"{share:.{decimals}%}",
        signed=signed,
        update_sentence=update_sentence,
        with_code=_with_code,
    )
    return environment
