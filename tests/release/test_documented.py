"""What the manual of commit c5c6ef0 shows still works. `record.py` made the files in `recorded/` from it."""

import importlib
import json
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from impl.lower_bounds.problem import DecisionProblem
from pacverify.cli import app

pytest_plugins = ["pytester"]

HERE = Path(__file__).parent
surface = SimpleNamespace(**runpy.run_path(str(HERE / "surface.py")))
NAMES, COMMANDS = (json.loads((HERE / "recorded" / f"{name}.json").read_text()) for name in ("names", "commands"))
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def breaks(released, now):
    """The parameters on account of which a call that fitted the released signature would fail."""
    if released is None or now is None:
        return [] if released is None else ["its signature"]
    broken, kept = [], set()
    for place, (name, kind, optional) in enumerate(released):
        by_kind = kind.startswith("VAR")
        fitting = [
            new_name
            for new_place, (new_name, new_kind, new_optional) in enumerate(now)
            if (new_kind == kind or (new_kind == "POSITIONAL_OR_KEYWORD" and not by_kind))
            and (new_name == name or by_kind or kind == "POSITIONAL_ONLY")
            and (new_place == place or kind not in POSITIONAL)
            and (new_optional or not optional)
        ]
        kept.update(fitting)
        if not fitting:
            broken.append(name)
    return broken + [name for name, _, optional in now if not (name in kept or optional)]


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        (lambda a, b=1, new=None, *, c=2, newer=0: 0, True),
        (lambda a=0, b=1, c=2: 0, True),
        (lambda a, new=None, b=1, *, c=2: 0, False),
        (lambda a, b=1, *, c=2, new: 0, False),
        (lambda a, b, *, c=2: 0, False),
        (lambda a, *, b=1, c=2: 0, False),
        (lambda renamed, b=1, *, c=2: 0, False),
    ],
)
def test_a_signature_may_only_gain_optional_parameters(now, fits):
    assert (not breaks(surface.parameters(lambda a, b=1, *, c=2: 0), surface.parameters(now))) == fits


@pytest.mark.parametrize("module", surface.MODULES)
def test_every_documented_name_keeps_its_signature_and_members(module):
    home, broken = importlib.import_module(module), []
    for path, released in NAMES.items():
        if path.startswith(f"{module}:"):
            name = path.partition(":")[2]
            now = surface.described(getattr(home, name))
            if name == "best_possible":  # it passes its options on
                now["parameters"] += surface.parameters(DecisionProblem)[1:]
            broken += [f"{name}: {one}" for one in breaks(released["parameters"], now["parameters"])]
            for member, parameters in released["members"].items():
                lost = breaks(parameters, now["members"][member]) if member in now["members"] else ["is gone"]
                broken += [f"{name}.{member}: {one}" for one in lost]
    assert not broken


def test_every_command_takes_its_arguments_and_flags():
    now = surface.commands()
    for command, flags in COMMANDS.items():
        assert all(now[command][flag]["switch"] == was["switch"] for flag, was in flags.items()), command
        assert all(flags.get(flag, {}).get("required") for flag, one in now[command].items() if one["required"])


def test_pytest_takes_its_flags_mark_and_fixtures(pytester):
    pytester.makepyfile("""
        import pytest
        from theory import Statement

        @pytest.mark.pac_claim(Statement("mine:1", "Title", "Lemma 1", "Text."))
        def test_it(evidence, pac_baseline):
            evidence.record("exact", "a check")
    """)
    flags = "--pac-profile quick --pac-seed 3 --pac-claim mine:1 --pac-json ledger.json --pac-update --strict-markers"
    pytester.runpytest_inprocess(*flags.split()).assert_outcomes(passed=1)
    ledger = json.loads((pytester.path / "ledger.json").read_text())
    assert (ledger["seed"], ledger["profile"], ledger["claims"][0]["status"]) == (3, "quick", "passed")


def printed_json(*arguments):
    return json.loads(CliRunner().invoke(app, [*map(str, arguments), "--json"]).stdout)


def test_the_json_of_junta_has_its_keys(tmp_path):
    (table := tmp_path / "table.csv").write_text("a,b,y\n" + "0,0,0\n0,1,0\n1,0,1\n1,1,1\n" * 5)
    found = printed_json("junta", table, "--target", "y", "-k", 1)
    keys = """features included errors training_error balanced_error constant_errors beats_constant top truth_table
        excess_error_bound excess_balanced_error_bound default target n d k delta balanced cuts dropped_rows notes"""
    assert set(keys.split()) <= found.keys()
    assert {"features", "errors", "balanced_error"} <= found["top"][0].keys()
    assert (found["features"], found["errors"], found["n"], found["d"]) == (["a"], 0, 20, 2)


def test_the_json_of_a_manuscript_has_its_keys(tmp_path):
    (paper := tmp_path / "paper.tex").write_text("% pacverify: check\n\\[ n^2 = O(n) \\]\n")
    found = printed_json("audit", paper)
    assert all(isinstance(found[key], list) for key in ("checks", "suggestions", "bounds", "problems"))
    (check,) = found["checks"]
    assert {"file", "line", "written", "argument", "path", "values", "point", "reason"} <= check.keys()
    assert check["status"] == "fails"
