"""Writes docs/claims.md and docs/errata.md from the statements: `python -m pacverify.pages [FOLDER]`."""

import re
import sys
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from pacverify.files import write_atomically
from theory import Statement, statements
from theory.audit.remarks import REMARKS

COMMAND = "python -m pacverify.pages"

_PAPERS = {
    "realizable": (
        "Hopkins, Kane, Lovett and Mahajan, *Realizable Learning is All You Need*",
        "The text read is a full-length version, in which the reduction is Theorem 2.3 and covers are Section 13; "
        "the numbers here are its numbers. That copy has no footnotes, version number or date. The classes below "
        "were checked against the footnotes of the COLT 2022 version. Another version may differ.",
    ),
    "juntas": (
        "Heidari and Szpankowski, *Agnostic PAC Learning of k-juntas Using L2-Polynomial Regression*",
        "The text read is that of AISTATS 2023 (PMLR 206, pages 2922 to 2938). Its numbered statements were taken "
        "from a model-written paraphrase, so compare them with the paper before quoting. The statements of the arXiv "
        "version were not compared with it.",
    ),
}

_CLASSES = {
    "stands": "True as worded, harmless slips aside",
    "typo": "A misprint changes the meaning; the intent is plain",
    "gap": "A proof step fails; the statement is true or unsettled",
    "needs-assumption": "True under a condition that the wording omits",
    "false": "Fails on an ordinary instance, whatever the hidden constant",
    "open": "A conjecture; the evidence is listed and no result is announced",
}


def claims_page(found: Sequence[Statement]) -> str:
    blocks = [
        "Each claim is checked in its correct form. The column *As printed* says how the paper's wording stands, and "
        "links to the [errata](errata.md). `pacverify show ID` prints a statement, and `pacverify verify ID` runs it "
        "and lists its evidence.",
        "The last three columns count the steps given to z3, the results taken from the literature, and the points "
        "that rest on prose alone.",
        _classes(found, _CLASSES),
    ]
    for paper, (name, _) in _PAPERS.items():
        rows = [
            (f"`{s.id}`", _text(s.title), _label(s), _link(s), len(s.steps), len(s.cited), len(s.argued))
            for s in _of(paper, found)
        ]
        header = ("Id", "Result", "In the paper", "As printed", "z3 steps", "Cited", "Argued")
        blocks += [f"## {paper}", f"{name}.", _table(header, rows)] if rows else []
    return _page("Claims", blocks)


def errata_page(found: Sequence[Statement]) -> str:
    listed = [s for s in found if s.as_printed != "stands"]
    blocks = [
        "The statements that do not stand as printed, and the conjectures. Each has the mildest class that is true. "
        "*Printed* paraphrases the paper. The corrections and witnesses are this project's own, derived by a language "
        "model and checked by the command under each; they are not the authors'. [Claims](claims.md) lists the rest.",
        _classes(listed, (name for name in _CLASSES if name != "stands")),
    ]
    for paper, (name, version) in _PAPERS.items():
        blocks += [f"## {paper}", f"{name}. {version}"]
        for s in _of(paper, listed):
            assert s.erratum is not None
            second, third = ("Status", "Evidence") if s.as_printed == "open" else ("Correct", "Witness")
            blocks += [
                f"### {s.id}",
                f"{_label(s)}: {_text(s.title)}. Class: `{s.as_printed}`.",
                f"**Printed.** {_text(s.erratum.printed)}",
                f"**{second}.** {_text(s.erratum.correct)}",
                f"**{third}.** {_text(s.erratum.witness)}",
                *(f"**Audit.** {_text(r.erratum)}" for r in REMARKS if r.claim == s.id and r.erratum),
                f"```sh\npacverify verify {s.id}\n```",
            ]
    return _page("Errata", blocks)


def pages() -> dict[str, str]:
    """The text of each generated page, by file name."""
    return {"claims.md": claims_page(statements()), "errata.md": errata_page(statements())}


def main(arguments: Sequence[str]) -> int:
    folder = Path(arguments[0] if arguments else "docs")
    if len(arguments) > 1 or not folder.is_dir():
        print(f"usage: {COMMAND} [FOLDER], where the folder exists (default: docs)", file=sys.stderr)
        return 2
    for name, text in pages().items():
        write_atomically(folder / name, text)
        print(f"wrote {folder / name}")
    return 0


def _of(paper: str, found: Sequence[Statement]) -> list[Statement]:
    return [s for s in found if s.id.startswith(f"{paper}:")]


def _label(statement: Statement) -> str:
    """The citation, from the end of the paper's title on."""
    return _text(re.sub(r"^.*?(All You Need|Regression)( \(.*?\))?, ", "", statement.citation))


def _link(statement: Statement) -> str:
    anchor = re.sub(r"[^\w-]", "", statement.id)
    return "stands" if statement.as_printed == "stands" else f"[{statement.as_printed}](errata.md#{anchor})"


def _classes(found: Sequence[Statement], names: Iterable[str]) -> str:
    counts = Counter[str](s.as_printed for s in found)
    return _table(("Class", "Meaning", "Claims"), [(f"`{name}`", _CLASSES[name], counts[name]) for name in names])


def _text(text: str) -> str:
    """Escapes what Markdown would read as markup, and leaves m_U and a <= b legible."""
    return re.sub(
        r"[\\`*|$~]|<(?=[A-Za-z/!?])|\](?=[(\[])|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split())
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [header, ["---"] * len(header), *rows])


def _page(title: str, blocks: list[str]) -> str:
    wrapped = [block if block[0] in "#|`" else _wrap(block) for block in blocks]
    return "\n\n".join([f"# {title}", f"<!-- Generated by `{COMMAND}`. Edit theory/ instead. -->", *wrapped]) + "\n"


def _wrap(paragraph: str) -> str:
    # A line that began with "- " or "> " or "1. " would turn into a list or a quotation.
    glued = re.sub(r" (?=[-+>#=]|\d+[.)]( |$))", "\0", paragraph)
    return textwrap.fill(glued, 120, break_long_words=False, break_on_hyphens=False).replace("\0", " ")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
