import bz2
import gzip
import io
import json
import lzma
import math
import subprocess
import sys
import tarfile
import zipfile
from itertools import combinations, product

import numpy as np
import pyarrow as pa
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


def zipped(*names):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, table())
    return file.getvalue()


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
    "bzip2": bz2.compress(table().encode()),
    "xz": lzma.compress(table().encode("utf-16")),
    "zstd": pa.compress(table().encode(), "zstd", asbytes=True),
    "zip": zipped("table.csv", "__MACOSX/._table.csv"),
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


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", "один два три цель"),
        ("cp1252", "âge b µg y"),
        ("cp1250", "płeć b wiek ból_głowy"),
        ("mac_roman", "âge b café décès"),
        ("cp850", "a b año größe"),
        ("cp932", "年齢 性別 喫煙 結果"),
        ("gb18030", "年龄 性别 吸烟 结果"),
    ],
)
@pytest.mark.parametrize("copies", [1, 600])
def test_the_target_tells_the_code_page(solve, encoding, names, copies):
    names = names.split()
    content = table(names=names, rows=ROWS * copies).encode(encoding)
    assert solve(content, target=names[3])["features"] == [names[0], names[2]]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_the_file_is_read(solve, encoding):
    content = ("town,y\n" + "Bonn,0\n" * 50_000 + "Köln,1\n").encode(encoding)
    assert [cell["values"] for cell in solve(content, k=1)["truth_table"]] == [["Bonn"], ["Köln"]]


@pytest.mark.parametrize("name", ["ID3", "PAR1", "MZ", "BMI", "BZh9"])
def test_a_first_name_may_look_like_the_mark_of_a_binary_file(solve, name):
    assert solve(table(names=[name, *NAMES[1:]]))["features"] == [name, "größe"]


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
        (GAP, "--missing encode --many refuse", 18, 5, "a value of its own in 'two words'"),
        (GAP, "--missing encode --ignore größe", 18, 2, "ignored: 'größe'"),
        (GAP, "--missing encode", 18, 3, "read as missing: 'NA'"),
        (THIRD, "", 18, 3, "kept with a cell for each value: 'two words'"),
        ("a,b,y\n1,0,0\n2,0,1\n<5,1,1\n", "--cut median", 3, 2, "also '<5', first on line 4"),
        (THIRD, "--many drop", 18, 2, "more than two values: 'two words'"),
        (THIRD, "--many encode", 18, 5, "for each value: 'two words'"),
        (table() + "Source: us\n", "--missing drop-rows --many drop", 17, 3, "on lines 19"),
        ("a,b,y\nAG,0,0\nGG,0,1\nAG.,1,0\n", "--many keep", 3, 2, "'AG.', 'AG' were read as different values"),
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
        (THIRD, "--many refuse", "column 'two words' has 3 values ('0', '1', '2'); the rarest, '2', is on line 19"),
        (table() + "-1,0,0,1\n", "--many refuse", "column 'first' has 3 values"),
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
        *((SAVED[kind][:-9], "", "damaged") for kind in ["gzip", "bzip2", "xz", "zstd", "zip"]),
        (zipped("a.csv", "b.csv"), "", "several files"),
        (gzip.compress(tarfile.TarInfo("a.csv").tobuf()), "", "a tar archive"),
        (table(), "--encoding ascii", "is not ascii"),
        (table(), "--encoding nonesuch", "unknown text encoding"),
        (table(), "--ignore y", "cannot be ignored"),
        (table(), "--include y", "--include must name a feature"),
        (table(), "--include first --include größe --include two_words", "did you mean 'two words'"),
        ("a,b,y\n" + "".join(f"{i},0,1\n" for i in range(11)), "", "--many keep"),
        ("a,b,y\n" + "".join(f"{i / 7},0,1\n" for i in range(99)), "", "give --cut median"),
        (table(), "--decimal both", "'point' or 'comma'"),
        (
            "a,b,y\n" + "".join(f"{i or ''},0,1\n" for i in range(65)),
            "--many keep --missing encode",
            "a missing one included",
        ),
        (table(), "--cut mean", "'median' or a number"),
        (table(rows=ROWS[:1]), "--balanced", "both classes"),
        ("a,b,y\n1,NA,0\n0,1,1\n", "", "where 'NA' was read as missing"),
        ("a,b,y\n1,n/a,0\n0,1,1\n", "", "where 'n/a' was read as missing"),
        ("a,id,y\n" + "".join(f"{i % 3},P{i},1\n" for i in range(65)), "", "column 'id' has over 64 values"),
        ("a,b,y\n1,yes,0\n0,no,1\n0,None,1\n", "--many keep", "line 4 has no value"),
        ("a;b;y\n1,200;1;0\n950;0;1\n3;0;1\n", "--cut median --many refuse", "decimals or thousands"),
        ("a;b;y\n1,200;1;0\n2,500;0;1\n3,100;0;1\n", "--cut 2000", "decimals or thousands"),
        ("a;b;y\n1,200 ;1;0\n" + "".join(f"{i};0;1\n" for i in range(1500)), "--cut median", "decimals or thousands"),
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


def written(columns):
    return table(names=list(columns), rows=zip(*columns.values(), strict=True))


def brute_force(X, y, k, weights=(1, 1)):
    def loss(subset):
        cells = np.unique(X[:, subset], axis=0, return_inverse=True)[1].ravel()
        return sum(min(weights[c] * ((cells == cell) & (y == c)).sum() for c in (0, 1)) for cell in set(cells))

    return sorted((loss(s), [f"s{j}" for j in s]) for s in combinations(range(X.shape[1]), k))


def snps(X, y):
    return written({f"s{j}": column for j, column in enumerate(X.T)} | {"y": y.astype(int)})


def bound(cells, subsets, rows):
    return pytest.approx(math.sqrt(2 * math.log(2**cells * subsets * 2 / 0.05) / rows))


@pytest.mark.parametrize("values", ["0 1 2", "AA AG GG", "AA Aa aa", "0/0 0/1 ?", "none mild severe"])
def test_genotypes_count_once_toward_k(solve, values):
    rng = np.random.default_rng(0)
    X = rng.binomial(2, 0.5, size=(300, 5))
    y = (X[:, 1] == 1) ^ (X[:, 3] == 1) ^ (rng.random(300) < 0.1)
    options = ["--top", "4", *(["--missing", "encode"] if "?" in values else [])]
    result = solve(snps(np.array(values.split())[X], y), *options)
    assert [(s["errors"], s["features"]) for s in result["top"]] == brute_force(X, y, 2)[:4]
    assert (result["features"], len(result["truth_table"])) == (["s1", "s3"], 9)
    assert result["excess_error_bound"] == bound(9, 10, 300)
    forced = solve(snps(np.array(values.split())[X], y), *options, "--include", "s0")
    assert (forced["errors"], forced["features"]) == next(s for s in brute_force(X, y, 2) if "s0" in s[1])
    assert forced["excess_error_bound"] == bound(9, 4, 300)


def test_rare_cases(solve, run):
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(1000, 5))
    y = rng.random(1000) < np.where(X[:, 2] & X[:, 4], 0.13, 0.01)
    text = run(snps(X, y)).stdout
    assert text.startswith("No choice of 2 of 5 columns beats the constant rule")
    assert "--balanced" in text
    assert not solve(snps(X, y))["beats_constant"]
    result, a, b = solve(snps(X, y), "--balanced"), (~y).sum(), y.sum()
    expected = [(loss / (2 * a * b), names) for loss, names in brute_force(X, y, 2, (b, a))[:3]]
    assert [(s["balanced_error"], s["features"]) for s in result["top"]] == expected
    assert result["errors"] == sum(c["errors"] for c in result["truth_table"]) == (y != X[:, 2] & X[:, 4]).sum()
    assert result["excess_error_bound"] is None
    assert result["excess_balanced_error_bound"] == bound(4, 10, 4 * a * b / 1000)
    assert "Excess balanced error bound" in run(snps(X, y), "--balanced").stdout


def test_ties_show(run):
    lines = run("a,b,c,y\n0,0,0,0\n1,1,0,1\n", k=1).stdout.splitlines()
    assert [line.split(maxsplit=2) for line in lines[-3:]] == [
        ["a", "0"],
        ["b", "0", "tied with the first"],
        ["c", "1"],
    ]


@pytest.mark.parametrize("n", [40, 1500])
@pytest.mark.parametrize("spell", [str, lambda x: f'"{x}"'.replace(".", ",")])
def test_numeric_columns_are_cut(solve, run, n, spell):
    dose = np.random.default_rng(0).normal(size=n)
    snp = np.arange(n) % 3
    content = written({"dose": map(spell, dose), "snp": snp, "y": (dose > np.median(dose)) ^ (snp == 1)})
    result = solve(content + "NA,0,True\n", "--cut", "median", "--missing", "drop-rows")
    assert (result["errors"], result["cuts"], result["excess_error_bound"]) == (0, {"dose": np.median(dose)}, None)
    assert "No error bound" in run(content, "--cut", "median").stdout
    fixed = solve(content, "--cut", "0.5")
    assert fixed["errors"] == brute_force(np.c_[dose > 0.5, snp > 0.5], (dose > np.median(dose)) ^ (snp == 1), 2)[0][0]
    assert fixed["excess_error_bound"] == bound(4, 1, n)


@pytest.mark.parametrize(("numbers", "many"), [(20, "keep"), (20, "encode"), (20, "drop"), (1500, "drop")])
def test_a_stray_word_among_numbers_is_noted(solve, numbers, many):
    dose = [*range(numbers), "ND"]
    content = written({"dose": dose, "b": np.arange(len(dose)) % 2, "y": np.arange(len(dose)) % 3 == 0})
    note = f"column 'dose' holds numbers but also 'ND', first on line {numbers + 2}, so it was read as text and not cut"
    assert solve(content, "--many", many, "--cut", "median", k=1)["notes"][0].startswith(note)
    clean = solve(content.replace("ND", "99"), "--many", many, "--cut", "median", k=1)
    assert clean["notes"][0].startswith("cut in two")


@pytest.mark.parametrize("values", [("none", "severe"), ("None", "1"), ("NA", "EU"), ("null", "wild type")])
@pytest.mark.parametrize("options", ["", "--missing drop-rows"])
def test_a_word_that_is_one_of_two_values_is_a_value(solve, values, options):
    result = solve(table(spell=values.__getitem__) + ",,,\n" + ("?,?,?,?\n" if options else ""), *options.split())
    assert [result[key] for key in ("features", "errors", "n")] == [["first", "größe"], 1, 17]
    assert any("was read as a value" in note for note in result["notes"])


def cells_of(result):
    return [cell["values"][0] for cell in result["truth_table"]]


@pytest.mark.parametrize(
    "values",
    ["A a", "T t", "Y y", "A B a b", "AaBb aabb", "MM mM uM", "Wild wild", "001 01 1", "1E2 100", "m2 m²", "Masse Maße",
     "F N", "F N Y", "+ - 0", "+ ++ - --", "1 1.000", "1,200 1.200", "9007199254740992 9007199254740993"],
)  # fmt: skip
def test_different_values_stay_apart(solve, values):
    values = values.split()
    result = solve("x;y\n" + "".join(f"{value};{i % 2}\n" for i, value in enumerate(values)) * 3, k=1)
    assert (result["errors"], sorted(cells_of(result))) == (0, sorted(values))


@pytest.mark.parametrize("values", ["Male male Female", "M m F", "1 1.0 0", "1.1 1.10 2", "yes TRUE no", "1 １ 0"])
def test_spellings_of_one_value_are_joined_aloud(solve, values):
    first, second, other = values.split()
    result = solve(f"x,y\n{first},1\n{second},1\n{other},0\n", k=1)
    assert sorted(cells_of(result)) == sorted([first, other])
    assert result["notes"] == [f"read as one value in column 'x': {first!r} = {second!r}"]


def test_a_target_may_differ_only_in_case(solve):
    assert solve("x,y\n0,A\n1,a\n", k=1)["beats_constant"]


@pytest.mark.parametrize("n", [6, 40, 400])
@pytest.mark.parametrize(
    ("row", "least", "decimal"),
    [
        ("53,9;{};{}", 1200, "comma"),
        ("1;{};{}", 1200, "comma"),
        ("53,9\t{}\t{}", 1200, "comma"),
        ("1\t{}\t{}", 900, "comma"),
        ('"53,9",{},{}', 900, "comma"),
        ('53.9,"{}",{}', 900, "point"),
    ],
)
def test_thousands_are_never_taken_for_decimals(run, solve, row, least, decimal, n):
    incomes = np.linspace(least, 2400, n).astype(int)
    group, separator = {"comma": ".", "point": ","}[decimal], row[-3]
    content = separator.join(["weight", "income", "y\n"])
    content += "".join(row.format(f"{i:,}".replace(",", group), "ja" if i > 1500 else "nein") + "\n" for i in incomes)
    refused = run(content, "--cut", "1500", k=1)
    assert (refused.exit_code, "decimals or thousands" in refused.stderr) == (2, True)
    result = solve(content, "--cut", "1500", "--decimal", decimal, k=1)
    assert (result["features"], result["errors"]) == (["income"], 0)


@pytest.mark.parametrize("group", [" ", "\u202f", "'"])
def test_spaces_and_apostrophes_group_thousands(solve, group):
    content = "x;y\n" + "".join(f"{x:_},5;{x > 1500}\n".replace("_", group) for x in range(801, 2000, 10))
    assert solve(content, "--cut", "1500", k=1)["errors"] == 0


@pytest.mark.parametrize("n", [20, 400])
@pytest.mark.parametrize("row", ["1,{},{}", "1\t{}\t{}", "0.5;{};{}"])
def test_three_decimals_are_decimals_where_nothing_suggests_otherwise(solve, row, n):
    content = row[-3].join("axy") + "\n" + "".join(row.format(f"{x:.3f}", x > 2) + "\n" for x in np.linspace(1, 3, n))
    assert solve(content, "--cut", "2", k=1)["errors"] == 0


@pytest.mark.parametrize(("cut", "cuts"), [("median", {"dose"}), ("20", {"dose"}), ("0.5", {"dose", "snp"})])
def test_a_few_values_are_cut_only_at_a_number_among_them(solve, cut, cuts):
    content = written({"dose": range(60), "snp": np.arange(60) % 3, "y": np.arange(60) % 2})
    assert set(solve(content, "--cut", cut)["cuts"]) == cuts


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the limit")
def test_a_small_table_is_read_in_little_address_space():
    limited = 'ulimit -v 1000000; OPENBLAS_NUM_THREADS=1 exec "$0" -m pacverify junta - --k 2 --target y'
    content = gzip.compress(table(rows=ROWS * 12).encode())
    done = subprocess.run(["sh", "-c", limited, sys.executable], input=content, capture_output=True, timeout=120)
    assert b"12 of 204 rows" in done.stdout, done.stderr
