"""One worker against two, start-up included. Prints Markdown. Needs a Unix with two idle cores.

    python benchmarks/workers.py [sweeps] [deep]

The two take turns, since a virtual machine's speed drifts. `deep` takes from twenty minutes to an hour.
"""

import os
import subprocess
import sys
import time
from statistics import fmean
from typing import NamedTuple

REPEATS = {
    "sweeps": {
        "scaling": 3,
        "scaling --profile deep": 1,
        "slack realizable:2.3": 3,
        "slack realizable:2.3 --profile deep": 1,
    },
    "deep": {"verify --profile deep": 1},
}


class Run(NamedTuple):
    seconds: float
    busy_cores: float
    mebibytes: float
    output: bytes


def run(command, workers):
    start = time.perf_counter()
    arguments = [sys.executable, "-m", "pacverify", *command.split(), "-n", str(workers)]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)  # counts the workers too, since they are waited for
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"{command} failed:\n{output.decode()}")
    mebibytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(seconds, (usage.ru_utime + usage.ru_stime) / seconds, mebibytes, output)


def row(command, repeats):
    alone, shared = zip(*[(run(command, 1), run(command, 2)) for _ in range(repeats)], strict=True)
    one, two = (fmean(each.seconds for each in runs) for runs in (alone, shared))
    cells = [f"`{command}`", repeats, f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}"]
    cells += [f"{fmean(each.busy_cores for each in shared):.2f}", f"{max(each.mebibytes for each in alone):.0f}"]
    cells += ["yes" if len({each.output for each in alone + shared}) == 1 else "NO"]
    return f"| {' | '.join(map(str, cells))} |"


if __name__ == "__main__":
    groups = sys.argv[1:] or ["sweeps"]
    if not REPEATS.keys() >= set(groups):
        sys.exit(__doc__)
    print("| Command | Runs | One worker, s | Two, s | Speed-up | Cores kept busy | Peak MiB | Same output |")
    print("|---" * 8 + "|", flush=True)
    for group in groups:
        for command, repeats in REPEATS[group].items():
            print(row(command, repeats), flush=True)
