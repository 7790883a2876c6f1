"""CPU time and memory of this checkout over another's. The two run side by side, so they share the machine's drift.

python benchmarks/against.py CHECKOUT [check] [verify] [test]

Needs Linux.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parents[1]
EXAMPLE = re.search(r"```python\n(.*?)```", (HERE / "README.md").read_text(), re.DOTALL)[1]
JOBS = {
    "check": [
        "-c",
        f"{EXAMPLE}\nimport time\nt = time.process_time()\ntest_my_reduction()\nprint(time.process_time() - t)",
    ],
    "verify": ["-m", "pacverify", "verify"],
    "test": ["-m", "pytest", "-q", "-n", "auto", "--dist", "worksteal"],  # as `make test` runs it
}


# Adopts every orphan and waits for it, or the time of a worker's solver process would go uncounted.
ACCOUNTANT = """
import ctypes, os, resource, subprocess, sys
ctypes.CDLL(None).prctl(36, 1)  # PR_SET_CHILD_SUBREAPER
code = subprocess.call([sys.executable, *sys.argv[1:]])
try:
    while True:
        os.wait()
except ChildProcessError:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(code)
"""


def start(root, job):
    command = [sys.executable, "-c", ACCOUNTANT, *JOBS[job]]
    environment = {**os.environ, "PYTHONPATH": str(root), "PYTHONDONTWRITEBYTECODE": ""}
    return subprocess.Popen(command, cwd=root, env=environment, stdout=subprocess.PIPE, text=True)


def finish(process, job):
    """CPU seconds, and the peak MiB of the largest process. `check` times itself, without its imports."""
    printed = process.communicate()[0]
    if process.returncode:
        sys.exit(f"{job} failed:\n{printed}")
    *own, seconds, megabytes = printed.split()
    return float(own[-1] if job == "check" else seconds), float(megabytes)


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= JOBS.keys():
        sys.exit(__doc__)
    print("| Job | CPU s | The other's | Ratio | Peak MiB | The other's |\n|---|---|---|---|---|---|")
    for job in sys.argv[2:] or JOBS:
        running = [start(root, job) for root in (HERE, Path(sys.argv[1]).resolve())]
        (ours, memory), (theirs, their_memory) = (finish(process, job) for process in running)
        print(
            f"| {job} | {ours:.1f} | {theirs:.1f} | {ours / theirs:.2f} | {memory:.0f} | {their_memory:.0f} |",
            flush=True,
        )
