"""Runs the default search on a file of correct and broken reductions. Prints Markdown.

python benchmarks/faults.py [SET] [SEEDS] [faults | correct]

SET names a file in benchmarks/subjects, such as `missed`.
"""

import importlib
import sys
import time
from collections import Counter

from properties import examine
from properties.engine.outline import outline_of


def report(title, subjects, wanted, seeds):
    print(f"\n| {title} | Verdicts | Longest, CPU s | Instance |\n|---|---|---|---|")
    right = 0
    for name, (subject, guarantee, *_) in subjects.items():
        verdicts, seconds = [], []
        for seed in range(seeds):
            start = time.process_time()
            verdicts.append(examine(subject, guarantee, seed=seed, shrink=False))
            seconds.append(time.process_time() - start)
        statuses = Counter(verdict.status for verdict in verdicts)
        right += statuses[wanted]
        families = {outline_of(verdict.witness.instance).family for verdict in verdicts if verdict.witness}
        counts = ", ".join(f"{count} {status}" for status, count in statuses.items())
        print(f"| {name} | {counts} | {max(seconds):.1f} | {', '.join(sorted(families))} |", flush=True)
    print(f"\n{right} of {seeds * len(subjects)} {wanted}")


if __name__ == "__main__":
    name, count, only = [*sys.argv[1:], *("known", "10", "")[len(sys.argv) - 1 :]]
    module = importlib.import_module(f"subjects.{name}")
    if only != "correct":
        report("Fault", module.FAULTS, "refuted", int(count))
    if only != "faults":
        report("Correct subject", module.CORRECT, "passed", int(count))
