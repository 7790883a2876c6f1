"""Reading regular blocks with numpy changes nothing: the `csv` module alone gives the same grid or the same error."""

import numpy as np
import pytest

from pacverify.tables import blocks, features, grid, values
from pacverify.tables.names import tidy

USUAL = ["0", "1", "yes", "größe", "年齢", "à", "sixteen_bytes_xx", "sixteen_bytes_xy", '"q"', '"a,b; c"', '"x""y"']
ODD = [
    "",
    " ",
    "#",
    "--",
    "y",
    ' "a,b"',
    '"two\nlines"',
    '5"',
    '"open',
    '"a"b',
    '"a"b"c"',
    '"a" ',
    '"a" "b"',
    "123456789",
    "x" * 200,
    "\t1",
    "\xa0",
    '""',
]


def read(text, separator):
    notes = []
    try:
        found = grid.read_grid(text, "y", separator, True, [], notes)
    except ValueError as error:
        return str(error)
    return [[tidy(found.texts[code]) for code in column] for column in found.cells], found.lines.tolist(), notes


@pytest.mark.parametrize("separator", [",", "\t", " ", "§"])
@pytest.mark.parametrize("block", [1, 60, 10_000])
def test_the_fast_reader_agrees_with_the_slow(monkeypatch, separator, block):
    monkeypatch.setattr(grid, "_BLOCK", block)
    monkeypatch.setattr(blocks, "_SLOT_BITS", 2)  # So that cells collide.
    rng = np.random.default_rng(block)
    for _ in range(60):
        header = separator.join(rng.permutation(["a", "b", "y"]))
        lines = [separator.join(rng.choice(ODD if rng.random() < 0.05 else USUAL) for _ in "aby") for _ in range(12)]
        strays = [
            "",
            header,
            "# note" + separator * 2,
            separator * 2,
            separator.join(["--"] * 3),
            "1",
            lines[0] + separator,
        ]
        lines.insert(rng.integers(13), rng.choice(strays))
        text = "\n".join([header, *lines]) + "\n" * rng.integers(2)
        fast = read(text, separator)
        with monkeypatch.context() as slowly:
            slowly.setattr(grid, "regular_block", lambda *_: None)
            assert fast == read(text, separator), text


@pytest.mark.parametrize("row", ["0,1,yes", '"0","a,b",größe', "0 , 1 ,a rather long value", "0,,1,"])
def test_usual_rows_take_the_fast_reader(monkeypatch, row):
    monkeypatch.setattr(grid, "_data", None)
    assert read("a,b,y\n" + f"{row}\n\n" * 3, ",")[1] == [2, 4, 6]


def test_a_column_too_varied_for_a_byte_comes_back_whole(monkeypatch):
    monkeypatch.setattr(grid, "_BLOCK", 500)
    columns = [[str(i / 7) for i in range(900)], ["a"] * 899 + ["late"], ["0", "1"] * 450]
    assert read("a,b,y\n" + "\n".join(map(",".join, zip(*columns, strict=True))), ",")[0] == columns


@pytest.mark.parametrize("extras", [[], ["NA", " ?", "", "-", "-nan", "NaN"], ["1,5", " 1.50 ", "−2", "-2e0"]])
def test_many_numbers_are_read_as_a_few_are(monkeypatch, extras):
    texts = np.array([*map(str, np.random.default_rng(0).normal(size=1200)), *extras], dtype=object)
    cells = np.random.default_rng(1).permutation(len(texts))
    many = values.read_column("a", cells, texts, True, [])
    monkeypatch.setattr(values, "_NUMEROUS", 10_000)
    few = values.read_column("a", cells, texts, True, [])
    assert (many.ranks.tolist(), many.numbers.tolist()) == (few.ranks.tolist(), few.numbers.tolist())
    assert bool(many.gaps) == bool(few.gaps)


@pytest.mark.parametrize("end", ["", ", "])
def test_texts_that_are_not_remembered_keep_their_meaning(monkeypatch, end):
    """Beside many measurements, a word may be numbered anew in each row. It is still one value."""
    monkeypatch.setattr(blocks, "_MANY_TEXTS", 0)
    monkeypatch.setattr(grid, "_BLOCK", 5000)
    monkeypatch.setattr(values, "_NUMEROUS", 20)
    numbers = np.random.default_rng(0).normal(size=(61, 100))
    rows = [[*map(str, row), ["none", "severe"][i % 2]] for i, row in enumerate(numbers)]
    text = "".join(f"x{j}," for j in range(100)) + "y\n" + "".join(",".join(row) + end + "\n" for row in rows)
    table = features.read_table(grid.read_grid(text, "y", None, True, [], []), features.Recoding(cut=0.0), [])
    assert (table.target.values, table.target.ranks.tolist()) == (["none", "severe"], [i % 2 for i in range(61)])
    assert [column.ranks.tolist() for column in table.features] == (numbers > 0).T.tolist()
