"""The command and build of an entry that has no bot.yaml, if it has one evident main program."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from arbiter.entries.intake.kinds import LANGUAGES, suffix_of
from arbiter.inputs.document import PYTHON
from arbiter.match.model import Recipe

_READS_INPUT = r"\bstdin\b|\binput\(|\breadline\b|readFileSync\(0"
_C_MAIN = r"\bmain\s*\([^;()]*\)\s*(\{|->|try\b|noexcept\b)"
_JAVA_MAIN = r"\bvoid\s+main\s*\("
_STARTS = {
    "python": rf"__name__ *== *.__main__|^run\(|^\w+\.run\(|^main\(|{_READS_INPUT}",
    "c": _C_MAIN,
    "cpp": _C_MAIN,
    "go": r"\bfunc +main *\(",
    "java": _JAVA_MAIN,
    "javascript": _READS_INPUT,
    "rust": r"\bfn +main *\(",
    "shell": r"""\b(echo|printf) +["']?ready\b""",
}
_SCRIPTS = ("python", "javascript", "shell")
_SPEAKS = re.compile(r"""["' `]ready\b|\barbiter\.sdk\b|from arbiter import sdk""")
_TEST = re.compile(r"(^|/)(tests?/|(test_.*|.*(_test|\.test|Test)\.\w+|setup\.py|build\.rs)$)")
_IMPORT_LINE = re.compile(r"^[ \t]*(?:from|import)\b.*|\brequire\(.*", re.M)
_JAVA_PACKAGE = re.compile(r"^[ \t]*package +([\w.]+) *;", re.M)
_JAVA_CLASS = re.compile(r"^[ \t]*public +(?:final +)?(?:class|record|enum) +(\w{1,200})", re.M)
_JAVA_TOP_CLASS = re.compile(r"^(?:public +)?(?:final +)?(?:class|record|enum) +(\w{1,200})", re.M)
_INCLUDED = re.compile(r'^[ \t]*# *include *"([^"\n]+)"', re.M)
# A string is matched too, since it may hold the start of a comment. No branch can fail late.
_STRING_OR_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*"?)|//.*|/\*(?s:.*?)(?:\*/|\Z)""")
_PROGRAM = "./bot.out"
_LARGEST_SOURCE = 2**18


@dataclass(frozen=True)
class SourceFile:
    """A file in one of the starters' languages."""

    path: PurePosixPath
    language: str
    text: str

    @property
    def word(self) -> str:
        """For a command line. Compilers go by the suffix, and the repairs add it in lower case."""
        name = str(self.path.with_suffix(self.path.suffix.lower()))
        return f"./{name}" if name.startswith(("-", "@")) else name

    @cached_property
    def code(self) -> str:
        """In a compiled language, the text without its comments."""
        return self.text if self.language in _SCRIPTS else _STRING_OR_COMMENT.sub(r"\1", self.text)

    @cached_property
    def starts(self) -> bool:
        """Whether it is written as a program, and not as a library."""
        return bool(re.search(_STARTS[self.language], self.code, re.M))

    @cached_property
    def is_test(self) -> bool:
        return bool(_TEST.search(str(self.path)))

    @cached_property
    def _imported(self) -> set[str]:
        return set(re.findall(r"[\w-]+", " ".join(_IMPORT_LINE.findall(self.text)).lower()))

    def imports(self, other: "SourceFile") -> bool:
        """Whether it surely loads the other file as a module."""
        module = re.escape(other.path.stem)
        line = rf"""^[ \t]*(from|import) +{module}\b|["']\./{module}(\.\w+)?["']"""
        return self.path != other.path and bool(re.search(line, self.text, re.M))

    def uses(self, other: "SourceFile") -> bool:
        """Whether the other file would be a part of this program."""
        if self is other or self.language != other.language:
            return self is other
        if self.language in _SCRIPTS:
            return other.path.stem.lower() in self._imported
        return not (other.starts or other.is_test)


def sources_in(folder: Path, files: Sequence[str], named: str | None = None) -> list[SourceFile]:
    """`named` is for a single file that a course site has renamed."""
    return [
        SourceFile(PurePosixPath(named or file), LANGUAGES[suffix], _text_of(folder / file))
        for file in files
        if (suffix := suffix_of(file)) in LANGUAGES
    ]


def _text_of(file: Path) -> str:
    with file.open(encoding="utf-8-sig", errors="replace") as opened:
        return opened.read(_LARGEST_SOURCE)


def name_for_lone_file(file: Path) -> str:
    """Course sites rename files, and Java needs the name of the class."""
    suffix = suffix_of(file.name)
    if suffix != ".java":
        return f"bot{suffix}"
    text = _text_of(file)
    found = _JAVA_CLASS.search(text)
    return f"{found[1] if found else _java_main_class(text) or 'Bot'}.java"


def _java_main_class(code: str) -> str | None:
    main = re.search(_JAVA_MAIN, code)
    before: list[str] = _JAVA_TOP_CLASS.findall(code[: main.start()]) if main else []
    return before[-1] if before else None


def evident_bots(sources: Sequence[SourceFile]) -> list[SourceFile]:
    """The main programs that also speak the protocol."""
    mains = [each for each in sources if each.starts and not each.is_test]
    speakers = [each for each in sources if _SPEAKS.search(each.text)]
    return [main for main in mains if any(map(main.uses, speakers))]


def main_programs(sources: Sequence[SourceFile]) -> list[SourceFile]:
    """Those that could be the bot. There is one if it is evident."""
    if len(sources) == 1:
        return list(sources)
    mains = evident_bots(sources) or [each for each in sources if each.starts and not each.is_test]
    if len(mains) > 100:  # it is ambiguous in any case, and the next step would be slow
        return mains
    # Of a script and a library that it imports, it is the script that is started.
    return [each for each in mains if sum(other.uses(each) for other in mains) == 1] or mains


def recipe_for(main: SourceFile, sources: Sequence[SourceFile], files: Sequence[str]) -> Recipe:
    included = {PurePosixPath(name).name for s in sources for name in _INCLUDED.findall(s.code)}
    parts = [s for s in sources if s is main or (main.uses(s) and s.path.name not in included)]
    words = [each.word for each in parts]
    headers = {str(PurePosixPath(f).parent) for f in files if f.lower().endswith((".h", ".hpp"))}
    includes = [f"-I{folder}" for folder in sorted(headers)]
    match main.language:
        case "python":
            return Recipe((PYTHON, main.word))
        case "javascript":
            return Recipe(("node", main.word))
        case "shell":
            return Recipe(("bash" if "bash" in main.text.partition("\n")[0] else "sh", main.word))
        case "java":
            package = _JAVA_PACKAGE.search(main.text)
            name = _java_main_class(main.code) or main.path.stem
            name = f"{package[1]}.{name}" if package else name
            build = ["javac", "-encoding", "UTF-8", "-d", "classes", *words]
            command = ("java", "-XX:+UseSerialGC", "-cp", "classes", name)
            return Recipe(command, shlex.join(build), {"LC_ALL": "C.UTF-8"})
        case "c":
            build = ["cc", "-O2", *includes, "-o", _PROGRAM, *words, "-lm"]
        case "cpp":
            build = ["c++", "-std=c++20", "-O2", *includes, "-o", _PROGRAM, *words]
        case "rust":
            build = ["rustc", "--edition=2021", "-O", "--crate-name=bot", "-o", _PROGRAM, main.word]
        case _:
            beside = [each.word for each in parts if each.path.parent == main.path.parent]
            build = ["go", "build", "-buildvcs=false", "-o", _PROGRAM, *beside]
    return Recipe((_PROGRAM,), shlex.join(build))
