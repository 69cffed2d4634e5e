"""Files as people's editors save them, turned into text with LF line ends."""

import codecs
from pathlib import Path

from arbiter.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_DOS_END_OF_FILE = "\x1a"


def read_text(path: Path, most_mib: int) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(most_mib * 2**20 + 1)
    except OSError as error:
        raise InputError(f"{path}: can't read it: {error.strerror}") from None
    if len(content) > most_mib * 2**20:
        raise InputError(f"{path}: the file is larger than the limit of {most_mib} MiB")
    return decode(content, str(path))


def decode(content: bytes, file: str) -> str:
    encodings = [name for mark, name in _MARKS if content.startswith(mark)][:1]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            text = text.lstrip("\ufeff").rstrip(_DOS_END_OF_FILE)
            return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(
        f"{file}: this is not text in an encoding that can be told (is it UTF-16 without a "
        "byte-order mark, or a word processor's file?); save it as plain UTF-8"
    )
