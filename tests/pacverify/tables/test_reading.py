"""Each shortcut in reading changes nothing: the slow way gives the same table or the same error."""

import numpy as np
import pytest

from impl.juntas.values import median_cut
from pacverify.tables import Missing, body, cells, features, grid, text, values
from pacverify.tables.names import tidy

USUAL = ["0", "1", "yes", "größe", "年齢", "à", "8_bytes_", "8_bytes_x", '"q"', '"a,b; c"', '"x""y"']
ODD = ["", " ", "#", "--", "y", ' "a,b"', '"two\nlines"', '5"', '"open', '"a"b', '"a"b"c"', '"a" ', '"a" "b"']
ODD += ["x" * 200, "\t1", "\xa0", '""', "NA"]


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setattr(body, "_COLUMNS_PER_BLOCK", 10**6)

    def read(content, **options):
        (tmp_path / "t").write_bytes(content.encode())
        notes = []
        return grid.read_grid(text.read_blocks(tmp_path / "t", None, "y", notes), "y", notes, **options), notes

    return read


def texts(column):
    return [tidy(list(column.spellings)[code]) for code in np.concatenate(column.blocks)]


@pytest.mark.parametrize("separator", [",", "\t", " ", "§"])
@pytest.mark.parametrize("block", [1, 60, 10_000])
def test_pyarrow_agrees_with_the_csv_module(monkeypatch, read, separator, block):
    def outcome(content):
        try:
            found, notes = read(content, separator=separator)
        except ValueError as error:
            return str(error)
        return [texts(column) for column in (found.labels, *found.features.values())], found.lines.tolist(), notes

    monkeypatch.setattr(grid, "_SAMPLED_ROWS", 3)
    rng = np.random.default_rng(block)
    for _ in range(60):
        header = separator.join(rng.permutation(["a", "b", "y"]))
        lines = [separator.join(rng.choice(ODD if rng.random() < 0.05 else USUAL) for _ in "aby") for _ in range(12)]
        strays = ["", header, "# note" + separator * 2, separator * 2, separator.join(["--"] * 3), "1"]
        lines.insert(rng.integers(13), rng.choice([*strays, lines[0] + separator]))
        content = "\n".join([header, *[separator.join("101")] * 3, *lines]) + "\n" * rng.integers(2)
        with monkeypatch.context() as slowly:
            slowly.setattr(body.Body, "_regular", lambda *_: None)
            slowly.setattr(cells.Texts, "_recognized", lambda *_: None)
            expected = outcome(content)
        with monkeypatch.context() as in_blocks:
            in_blocks.setattr(text, "_BLOCK", block)
            assert outcome(content) == expected, content


@pytest.mark.parametrize("row", ["0,1,yes", '"0","a,b",größe', "0 , 1 ,a rather long value", "0,,1,", "0,1,"])
def test_usual_rows_are_left_to_pyarrow(monkeypatch, read, row):
    monkeypatch.setattr(body.Body, "_irregular", None)
    assert read("a,b,y\n" + f"{row}\r\r\n" * 3)[0].lines.tolist() == [2, 3, 4]


def test_a_column_that_grows_too_varied_for_a_byte_comes_back_whole(monkeypatch, read):
    monkeypatch.setattr(text, "_BLOCK", 500)
    column = ["0"] * 300 + [str(i / 7) for i in range(600)]
    assert texts(read("a,y\n" + "".join(f"{cell},1\n" for cell in column))[0].features["a"]) == column


def each_way(monkeypatch, read, column, **options):
    """What becomes of a column when it is read as a large one is, as a small one is, and as one that starts small."""

    def outcome(kind):
        found, notes = read("a;y\n" + "".join(f"{cell};1\n" for cell in column), **options)
        assert isinstance(found.features["a"], kind)
        try:
            table = features.read_table(found, features.Recoding(Missing.ENCODE, cut="median"), notes)
        except ValueError as error:
            return [note for note in notes if "holds numbers" in note] or str(error).rpartition(";")[2]
        return table.cuts, table.features[0].values, table.features[0].ranks.tolist()

    large = outcome(cells.Numbers)
    with monkeypatch.context() as patched:
        patched.setattr(grid, "MOST_VALUES", 10**6)
        small = outcome(cells.Texts)
        patched.setattr(values, "_NUMEROUS", 20)
        return large, small, outcome(cells.Texts)


@pytest.mark.parametrize("spell", [repr, "{:.3e}".format, lambda x: str(round(x * 1000))])
@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize(
    "extras", [[], ["NA", " ?", "", "-", "-nan", "NaN"], ["+1.5", " 1.50 ", "−2", "-2e0", '"7"', "inf"], ["ND"]]
)
def test_measurements_are_read_as_a_few_numbers_are(monkeypatch, read, spell, mark, extras):
    monkeypatch.setattr(text, "_BLOCK", 300)
    rng = np.random.default_rng(0)
    column = [*map(spell, rng.normal(size=400).tolist())]
    for extra in extras * 3:
        column.insert(rng.integers(250, 400), extra)
    large, small, late = each_way(monkeypatch, read, [cell.replace(".", mark) for cell in column])
    assert large == small == late
    assert isinstance(large, tuple) == (extras != ["ND"])


NEARLY_NUMBERS = [
    "0x1F",
    "0X1f",
    "0b1",
    "1_000",
    "١٢",
    "+nan",
    "nan(1)",
    "NAN",
    "-Inf",
    "infinit",
    "1e1000",
    "1e-1000",
    "1e0005",
    "1d5",
    "5.",
    ".5",
    ",5",
    "1e",
    "1L",
]
NEARLY_NUMBERS += ["1" * 120, "1" * 400, "1e" + "9" * 30, '"1\n5"']
PIECES = [*"0017+-.,eEx_ ", "nan", "inf", "()"]


@pytest.mark.parametrize(("ending", "decimal"), [("", None), (".5", None), (",5", None), ("", ","), (".5", ".")])
def test_large_and_small_columns_agree_on_what_is_a_number(monkeypatch, read, ending, decimal):
    monkeypatch.setattr(grid, "_SAMPLED_ROWS", 70)
    rng = np.random.default_rng(0)
    for cell in NEARLY_NUMBERS + ["".join(rng.choice(PIECES, rng.integers(1, 5))) for _ in range(80)]:
        large, small, late = each_way(monkeypatch, read, [*(f"{i}{ending}" for i in range(75)), cell], decimal=decimal)
        assert large == small == late, cell


def test_a_footer_does_not_make_measurements_text(read):
    found, notes = read("a,y\n" + "".join(f"{i},{i % 2}\n" for i in range(101)) + "Source: us\n")
    assert features.read_table(found, features.Recoding(Missing.DROP_ROWS, cut="median"), notes).cuts == {"a": 50}


@pytest.mark.parametrize("n", [1, 2, 7, 100])
def test_the_median_is_numpys(n):
    column = np.random.default_rng(n).normal(size=n)
    assert median_cut(column) == np.median(column)
