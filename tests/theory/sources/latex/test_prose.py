"""The words around a link. A false link must not stand on what they only mention, nor a true one fail against them."""

from pathlib import Path

import pytest

from theory.findings import check

LINES = [line for line in (Path(__file__).parent / "prose.txt").read_text().splitlines() if line[0] != "#"]


@pytest.mark.parametrize("line", LINES)
def test_a_link_in_its_text(written, line):
    expected, before, lemma, proof = (part.strip() for part in line.split("@"))
    text = f"{before}\n\\begin{{lemma}}{lemma}\\end{{lemma}}\\begin{{proof}}\n% pacverify: check proof\n{proof}"
    answer = check(written(f"{text}\\end{{proof}}").links[-1]).answer
    assert answer.status in (("holds", "tested") if expected == "stands" else (expected,)), str(answer)
