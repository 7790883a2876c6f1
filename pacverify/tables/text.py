"""A file's bytes as text, whatever saved it. Every line ends with a line feed alone."""

import gzip
import io
import re
import sys
import zlib
from pathlib import Path

import chardet

MAX_BYTES = 1 << 30

_HEAD = 1 << 16
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
_CODE_PAGES = "cp1252 mac_roman cp850 cp1250 cp1251 cp1253 cp1254 cp932 gb18030 cp949 cp950"
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"PAR1": "a Parquet file",
    b"%PDF-": "a PDF document",
    b"\x93NUMPY": "a numpy array",
}


def read_text(path: Path, encoding: str | None, known_word: str, notes: list[str]) -> str:
    """`known_word` is expected in the file. It tells apart the code pages, which carry no mark."""
    data = _read_bytes(path)
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature) and b"\0" in data[:4096]:
            raise ValueError(f"the file is {kind}, not text; save the table as CSV")
    try:
        text = data.decode(encoding) if encoding else data.decode(_detect(data, known_word, notes), "backslashreplace")
    except LookupError as error:
        raise ValueError(f"unknown text encoding {encoding!r}") from error
    except UnicodeDecodeError as error:
        raise ValueError(f"byte {error.start} is not {encoding}; give the right --encoding") from error
    text = text.rstrip("\0\x1a").replace("\ufeff", "")
    if "\0" in text:
        raise ValueError("the file holds zero bytes, so it is not a text table, or it needs --encoding")
    if not text or text.isspace():
        raise ValueError("the file is empty")
    if "<" in text and re.search(r"^<{7} ", text, re.MULTILINE):
        raise ValueError("the file holds the markers of a merge conflict; resolve it first")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _read_bytes(path: Path) -> bytes:
    if str(path) == "-":
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
    else:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (EOFError, OSError, zlib.error) as error:
            raise ValueError(f"the gzip file is damaged: {error}") from error
    if len(data) > MAX_BYTES:
        raise ValueError("the table is over 1 GiB; load it in Python and call impl.juntas.best_junta")
    return data


def _detect(data: bytes, known_word: str, notes: list[str]) -> str:
    """A table has too few words for chardet to rank code pages, so it is offered only the first that spells ours."""
    heads = ((page, data[:_HEAD].decode(page, "replace").casefold()[:-1]) for page in _CODE_PAGES.split())
    page = next((page for page, head in heads if known_word.casefold() in head and "\ufffd" not in head), "cp1252")
    enough = _HEAD if data.isascii() else len(data) + 1
    found = chardet.detect(data, max_bytes=enough, include_encodings=[*_UNICODE, page], no_match_encoding=page)
    encoding = (found["encoding"] or "utf-8").lower()  # None says that it took the file for a binary one.
    if encoding not in _UNICODE:
        notes.append(f"the file is not UTF-8 and was read as {page}; if names look wrong, give --encoding")
    return encoding
