"""Where a check's time goes, beside another checkout in the same run.

python benchmarks/search_speed.py CHECKOUT
"""

import os
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parents[1]
EXAMPLE = re.search(r"```python\n(.*?)```", (HERE / "README.md").read_text(), re.DOTALL)[1]
TIMED = """
import time
inside = 0

def timed(*arguments):
    global inside
    start = time.process_time()
    try:
        return my_reduction(*arguments)
    finally:
        inside += time.process_time() - start

start, instances = time.process_time(), 0
for seed in range(3):
    verdict = check(timed, Agnostic(), seed=seed)
    instances += verdict.certified + verdict.screened
print((time.process_time() - start) / 3, inside / 3, instances / 3)
"""


def checks(other):
    print("| Checkout | CPU s | Inside the subject | Instances a second |\n|---|---|---|---|")
    running = {
        root: subprocess.Popen(
            [sys.executable, "-c", EXAMPLE + TIMED],
            cwd=root,
            env={**os.environ, "PYTHONPATH": str(root)},
            stdout=subprocess.PIPE,
        )
        for root in (HERE, other)
    }
    for root, process in running.items():
        seconds, inside, instances = map(float, process.communicate()[0].split())
        name = "this one" if root == HERE else "the other"
        print(f"| {name} | {seconds:.1f} | {inside / seconds:.0%} | {instances / seconds:.0f} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    checks(Path(sys.argv[1]).resolve())
