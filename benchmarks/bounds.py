"""How many big-O questions `theory.compare` settles, and how fast: `python benchmarks/bounds.py`."""

import json
import statistics
import time
from pathlib import Path

import theory

DATA = Path(__file__).resolve().parents[1] / "tests" / "bounds"
STATUS = {"h": "holds", "f": "fails", "u": "unknown"}


def sample():
    for row in map(json.loads, (DATA / "questions.jsonl").read_text().splitlines()):
        yield row["f"], row["g"], row["given"], "holds" if row["holds"] else "fails"


def harder():
    for line in (DATA / "questions.txt").read_text().splitlines():
        if not line.startswith("#"):
            f, g, given, (forward, backward) = line.split(" | ")
            given = [] if given == "-" else [given]
            yield f, g, given, STATUS[forward.lower()]
            yield g, f, given, STATUS[backward.lower()]


def measure(name, questions):
    seconds, outcomes = [], []
    for f, g, given, label in questions:
        start = time.perf_counter()
        status = theory.compare(f, g, given=given).status
        seconds.append(time.perf_counter() - start)
        outcomes.append("right" if status == label else "unknown" if status == "unknown" else "wrong")
    counts = " | ".join(str(outcomes.count(outcome)) for outcome in ("right", "unknown", "wrong"))
    print(f"| {name} | {len(seconds)} | {counts} | {statistics.median(seconds):.2f} s | {max(seconds):.1f} s |")


if __name__ == "__main__":
    start = time.perf_counter()
    theory.compare("d", "d")
    print(f"The first call, which starts the solver's process, took {time.perf_counter() - start:.1f} s.\n")
    print("| Set | Questions | As labelled | Unknown | Wrong | Median | Slowest |\n" + "|---" * 7 + "|")
    measure("questions.jsonl", sample())
    measure("questions.txt", harder())
