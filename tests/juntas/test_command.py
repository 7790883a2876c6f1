import gzip
import json
import math
from itertools import product

import pytest
from typer.testing import CliRunner

from pacverify.cli import app
from pacverify.commands import junta

# y is `first` XOR `größe`, but for the last row.
ROWS = [[a, b, c, a ^ c] for a, b, c in product([0, 1], repeat=3)] * 2 + [[0, 0, 0, 1]]
NAMES = ["first", "two words", "größe", "y"]


def table(separator=",", spell=str, names=NAMES, rows=ROWS):
    return "".join(separator.join(row) + "\n" for row in [names, *([spell(v) for v in row] for row in rows)])


@pytest.fixture
def run(tmp_path):
    def run(content, *options, k=2, target="y"):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return CliRunner().invoke(app, ["junta", str(path), "--k", str(k), "--target", target, *options])

    return run


@pytest.fixture
def solve(run):
    def solve(content, *options, **arguments):
        result = run(content, "--json", *options, **arguments)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return solve


def spelled(*cycles):
    seen = [0, 0]

    def spell(value):
        seen[value] += 1
        return cycles[value][seen[value] % len(cycles[value])]

    return spell


SAVED = {
    "plain": table(),
    "tabs": table("\t"),
    "decimal commas": table(";", lambda v: f"{v},0"),
    "padded": table(" , "),
    "aligned": table("   ", names=["first", '"two words"', "größe", "y"]),
    "markdown": "".join(f"| {line} |\n" for line in table(" | ").splitlines()).replace("\n", "\n|---|:--|\n", 1),
    "quoted": table(spell='"{}"'.format, names=["first", '"two,\nlines"', '"größe"', '"y"']),
    "crlf": table().replace("\n", "\r\n"),
    "cr": table().replace("\n", "\r"),
    "doubled line ends": table().replace("\n", "\r\r\n") + "\x1a",
    "separator hint": "sep=~\n" + table("~"),
    "titles": 'Survey of y, 5" disks\n\nTarget:,y\n,,,\n' + table() + ",,,\n\n",
    "padded title": "Report;;;\n;;;\n" + table(";"),
    "margins": "".join(f",{line},,\n" for line in table().splitlines()),
    "comments": "# made today\n" + table() + "# the end\n",
    "concatenated": table(rows=ROWS[:5]) + table(rows=ROWS[5:]),
    "signs": table(spell=spelled(["-1", "−1", "-1.0"], ["+1", "1"])),
    "words": table(spell=spelled(["no", "NO", " No"], ["yes", "Yes "])),
    "mixed": table(spell=spelled(["FALSE", "0", "n"], ["true", "1", "Y"])),
    "any two values": table(spell=["dark red", "pale green"].__getitem__),
    "gzip": gzip.compress(table().encode()),
} | {
    encoding: table().encode(encoding)
    for encoding in ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
}


@pytest.mark.parametrize("form", SAVED)
def test_tables_as_people_save_them(solve, form):
    result = solve(SAVED[form])
    assert [result[key] for key in ("features", "errors", "n", "d")] == [["first", "größe"], 1, 17, 3]


def test_the_whole_answer(solve, run):
    result = solve(table(spell=["no", "yes"].__getitem__), "--delta", "0.1")
    assert [tuple(cell.values()) for cell in result["truth_table"]] == [
        (["no", "no"], "no", 5, 1),
        (["no", "yes"], "yes", 4, 0),
        (["yes", "no"], "yes", 4, 0),
        (["yes", "yes"], "no", 4, 0),
    ]
    assert result["excess_error_bound"] == pytest.approx(math.sqrt(2 * math.log(2**4 * 3 * 2 / 0.1) / 17))
    text = run(table()).stdout
    assert "for y: first, größe" in text
    assert "1 of 17 rows (5.88%)" in text


def test_the_target_tells_the_code_page(solve):
    content = table(names=["один", "два", "три", "цель"]).encode("cp1251")
    assert solve(content, target="цель")["features"] == ["один", "три"]


def test_names_stay_text(run):
    text = run(table(names=["[red]a[/b]", "b", "\x1b[2Jc", "y"])).stdout
    assert "[red]a[/b], \\x1b[2Jc" in text


def test_repeated_blank_and_absent_names(solve):
    assert solve(table(names=["a", "a", "", "y"]))["features"] == ["a (column 1)", "column 3"]
    bare = table().split("\n", 1)[1]
    result = solve("A title\n" + bare, "--no-header", target="4")
    assert (result["features"], result["n"]) == (["1", "3"], 17)
    savetxt = "# a b c y\n" + bare.replace(",", " ")
    assert solve(savetxt)["features"] == ["a", "c"]
    from_r = "a,b,c,y\n" + "".join(f"r{i},{line}\n" for i, line in enumerate(bare.splitlines()))
    assert solve(from_r, "--ignore", "column 1")["features"] == ["a", "c"]


GAP, THIRD = table() + "1,NA,0,1\n", table() + "1,2,0,1\n"


@pytest.mark.parametrize(
    ("content", "options", "n", "d", "note"),
    [
        (GAP, "--missing drop-rows", 17, 3, "dropped 1 of 18 rows for missing cells, on lines 19"),
        (GAP, "--missing drop-columns", 18, 2, "dropped for missing cells: 'two words'"),
        (GAP, "--missing encode", 18, 5, "a value of its own in 'two words'"),
        (GAP, "--missing encode --ignore größe", 18, 4, "ignored: 'größe'"),
        (THIRD, "--many drop", 18, 2, "more than two values: 'two words'"),
        (THIRD, "--many encode", 18, 5, "for each value: 'two words'"),
        (table() + "Source: us\n", "--missing drop-rows --many drop", 17, 3, "on lines 19"),
        ("Title\n\n" + table(), "", 17, 3, "starts on line 3"),
    ],
)
def test_nothing_is_dropped_or_recoded_silently(run, content, options, n, d, note):
    result = run(content, "--json", *options.split())
    answer = json.loads(result.stdout)
    assert (answer["n"], answer["d"]) == (n, d)
    assert note in result.stderr
    assert any(note in line for line in answer["notes"])


def test_encoded_values_can_be_chosen_and_predicted(solve):
    content = "colour,y\n" + "red,a\ngreen,b\nblue,c\n" * 2
    result = solve(content, "--many", "encode", "--positive", "B", k=1)
    assert (result["features"], result["errors"]) == (["colour=green"], 0)
    assert [cell["prediction"] for cell in result["truth_table"]] == ["not b", "b"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (GAP, "", "line 19 has no value in column 'two words'"),
        (table() + "1,0\n", "", "line 19 has no value in column 'y'"),
        ("a,b,y\n1,?,0\n0,1,1\n", "", "line 2 has no value in column 'b'"),
        ("a,b,y\n1,-,0\n0,1,1\n", "", "line 2 has no value in column 'b'"),
        (THIRD, "", "column 'two words' has 3 values ('0', '1', '2'); the rarest, '2', is on line 19"),
        (table() + "-1,0,0,1\n", "", "column 'first' has 3 values"),
        (table() + "1,0,0,2\n", "", "--positive"),
        (table(), "--positive 7", "never '7'"),
        (table() + "1,0,0,1,1\n", "", "line 19 has 5 cells"),
        (table() + '1,0,0,"1\n1,1,1,0\n', "", "quotation mark on line 19"),
        (table(names=["y", "a", "b", "y"]), "", "columns 1, 4 are all named 'y'"),
        (table(names=["a", "b", "c", "yy"]), "", "did you mean 'yy'"),
        ("a,b,c\n" + "n,n,n\n" * 4 + "y,n,n\n" * 4, "", "below rows of data"),
        ("a,b,y\n", "", "no rows"),
        ("a,b,y\n,1,1\n", "--missing drop-rows", "every row"),
        ("a,y\n0,1\n", "", "only 1 column besides"),
        ("", "", "table.csv: the file is empty"),
        ("word", "", "no table"),
        (table() + "<<<<<<< HEAD\n1,1,1,0\n=======\n0,0,0,0\n>>>>>>> b\n", "--missing drop-rows", "merge conflict"),
        (b"PK\x03\x04\0\0", "", "save the table as CSV"),
        (gzip.compress(table().encode())[:-9], "", "damaged"),
        (table(), "--encoding ascii", "is not ascii"),
        (table(), "--encoding nonesuch", "unknown text encoding"),
        (table(), "--ignore y", "cannot be ignored"),
        (table(), "--delta nan", "between 0 and 1"),
        (table(), "--separator ab", "one character"),
        ("id,b,y\n" + "".join(f"{i},0,1\n" for i in range(65)), "--many encode", "at most 64"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "bytes",
)
def test_bad_input_names_its_cause(run, content, options, message):
    result = run(content, *options.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_hopeless_job_is_refused_unless_forced(run, monkeypatch):
    wide = table(names=[*map(str, range(300)), "y"], rows=[[0] * 301, [1] * 301])
    result = run(wide, k=12)
    assert result.exit_code == 2
    assert "8.88e+20 subsets" in result.stderr
    monkeypatch.setattr(junta, "HOPELESS_SECONDS", 0)
    assert run(table()).exit_code == 2
    assert run(table(), "--force").exit_code == 0
