"""What kind of entry a file is, by its name."""

import re
from typing import Literal

FileKind = Literal["archive", "source", "other archive"]

NO_ENTRY = "it is not a folder, an archive or a source file in a known language"
LANGUAGES = {
    ".py": "python", ".c": "c", ".cpp": "cpp", ".cc": "cpp", ".cxx": "cpp", ".go": "go",
    ".java": "java", ".js": "javascript", ".mjs": "javascript", ".cjs": "javascript",
    ".rs": "rust", ".sh": "shell",
}  # fmt: skip
_OTHER_ARCHIVES = (".rar", ".7z", ".tar.bz2", ".tar.xz", ".tar.zst", ".zipx")
_KINDS: dict[str, FileKind] = {
    **dict.fromkeys((".zip", ".tar.gz", ".tgz", ".tar"), "archive"),
    **dict.fromkeys(_OTHER_ARCHIVES, "other archive"),
    **dict.fromkeys(LANGUAGES, "source"),
}
_PAPERS = (".md", ".pdf", ".docx", ".html", "license", "readme", "readme.txt", "license.txt")
_RENAMED_TAR = re.compile(r"\.tar(-\d+| ?\(\d+\))\.gz$")  # a repeat, from Canvas or a browser


def suffix_of(name: str) -> str:
    """In lower case. It is empty unless it marks an archive or a source file."""
    if renamed := _RENAMED_TAR.search(name.lower()):
        return renamed[0]
    return next((suffix for suffix in _KINDS if name.lower().endswith(suffix)), "")


def kind_of(name: str) -> FileKind | None:
    return _KINDS.get(_RENAMED_TAR.sub(".tar.gz", suffix_of(name)))


def is_paper(name: str) -> bool:
    """Whether it is for people to read, as a README is."""
    return name.lower().endswith(_PAPERS)


def no_such_entry(path: object) -> str:
    return f"there is no folder {path}, and no such archive or source file"


def without_suffix(name: str) -> str:
    return name[: len(name) - len(suffix_of(name))]
