"""Times groups of claims through `pacverify verify -n 2`, start-up included. Prints Markdown.

    python benchmarks/claims.py [core] [reductions] ["lower bounds"] [juntas] [all] [--profile NAME] [--seeds N]

With no argument it times the lower bounds. Peak memory is that of the largest single process. Needs a Unix.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from theory import statements


def realizable(numbers):
    return [f"realizable:{number}" for number in numbers.split()]


GROUPS = {
    "core": realizable("2.1 2.3 2.4 5.2 5.4"),
    "reductions": realizable("6.6 6.11 6.19 6.21 6.23 6.30 6.32 7.2 8.5 9.5 10.2 11.2 12.3 13.8 13.10 13.12"),
    "lower bounds": realizable("5.6 6.1 6.8 6.13 6.15 6.25 6.26 6.27 13.4"),
    "juntas": [statement.id for statement in statements() if statement.id.startswith("juntas:")],
    "all": [statement.id for statement in statements()],
}


def measure(group, profile, seed):
    """The table's row, and whether every claim passed."""
    with tempfile.TemporaryDirectory() as folder:
        ledger = Path(folder, "ledger.json")
        command = [sys.executable, "-m", "pacverify", "verify", *GROUPS[group], "-n", "2", "--json", str(ledger)]
        command += ["--profile", profile, "--seed", str(seed)]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)  # counts the workers too, since they are waited for
        seconds = time.perf_counter() - start
        claims = json.loads(ledger.read_text())["claims"] if ledger.exists() else []
    passed = sum(claim["status"] == "passed" for claim in claims)
    caught, total = (sum(claim["mutants"][key] for claim in claims) for key in ("caught", "total"))
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    cells = [group, str(seed), f"{passed}/{len(GROUPS[group])}", f"{caught}/{total}", f"{seconds:.1f}"]
    cells += [f"{usage.ru_utime + usage.ru_stime:.1f}", f"{megabytes:.0f}"]
    for claim in claims:
        for problem in claim["problems"]:
            print(f"{claim['id']}, {problem['test']}: {problem['message']}", file=sys.stderr)
    return f"| {' | '.join(cells)} |", status == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP", default=["lower bounds"])
    parser.add_argument("--profile", default="default")
    parser.add_argument("--seeds", type=int, default=1, help="run seeds 0 to N - 1")
    options = parser.parse_args()
    groups = [group.replace("-", " ") for group in options.groups]
    if unknown := [group for group in groups if group not in GROUPS]:
        parser.error(f"unknown group {', '.join(unknown)}; choose from {', '.join(GROUPS)}")
    print("| Group | Seed | Claims passed | Mutants caught | Wall (s) | CPU (s) | Peak memory per process (MiB) |")
    print("|---|---|---|---|---|---|---|", flush=True)
    green = True
    for group, seed in product(groups, range(options.seeds)):
        row, passed = measure(group, options.profile, seed)
        print(row, flush=True)
        green &= passed
    return 0 if green else 1


if __name__ == "__main__":
    sys.exit(main())
