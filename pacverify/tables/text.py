"""A file's bytes as text, whatever saved it."""

import codecs
import gzip
import io
import re
import sys
import zlib
from pathlib import Path

MAX_BYTES = 1 << 30

# UTF-32's marks begin with UTF-16's, so they are tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CODE_PAGES = (
    "cp1252",
    "mac_roman",
    "cp850",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "cp932",
    "gb18030",
    "cp949",
    "cp950",
)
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
    text = _decode(data, encoding) if encoding else _guess(data, known_word, notes)
    text = text.rstrip("\0\x1a").replace("\ufeff", "")
    if "\0" in text:
        raise ValueError("the file holds zero bytes, so it is not a text table, or it needs --encoding")
    if not text or text.isspace():
        raise ValueError("the file is empty")
    if "<<<<<<< " in text and re.search(r"^<{7} ", text, re.MULTILINE):
        raise ValueError("the file holds the markers of a merge conflict; resolve it first")
    return text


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


def _decode(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError as error:
        raise ValueError(f"unknown text encoding {encoding!r}") from error
    except UnicodeDecodeError as error:
        raise ValueError(f"byte {error.start} is not {encoding}; give the right --encoding") from error


def _guess(data: bytes, known_word: str, notes: list[str]) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return _decode(data, encoding)
    # Without a mark, UTF-16 shows in the zero byte beside each digit and separator.
    head = data[:65536]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 8 and min(even, odd) < max(even, odd) / 4:
        return _decode(data, "utf-16-le" if odd > even else "utf-16-be")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        pass
    fitting = (page for page in _CODE_PAGES if known_word.casefold() in head.decode(page, "replace").casefold())
    page = next((page for page in fitting if _decodes(data, page)), "latin-1")
    notes.append(f"the file is not UTF-8 and was read as {page}; if names look wrong, give --encoding")
    return data.decode(page)


def _decodes(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True
