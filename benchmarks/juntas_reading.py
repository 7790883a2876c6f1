"""Reading a table for `pacverify junta`, beside `pandas.read_csv`. Prints Markdown; needs pandas and Unix.

    python benchmarks/juntas_reading.py [ROWS]

Each reader runs three times, in turns and in a process of its own, and its best run counts. The time is
CPU time after the imports, from the file to columns that are ready for the search. The memory is the peak of
the whole process.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

MEASURE = """
import resource, sys, time
from pathlib import Path
{}
path, start = Path(sys.argv[1]), time.process_time()
{}
print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
PANDAS = MEASURE.format("import pandas", "pandas.read_csv(path)")
OURS = MEASURE.format(
    "from pacverify.tables import Many, features, grid, text",
    "cells = grid.read_grid(text.read_text(path, None, 'y', []), 'y', None, True, sys.argv[2:], [])\n"
    "features.read_table(cells, features.Recoding(many=Many.KEEP, cut='median'), [])",
)


def write(path, rows, values, first):
    """Fifty columns and a target. `first` spells the first column, if that is to differ from the rest."""
    rng = np.random.default_rng(0)
    pool = [",".join(row) for row in rng.choice(values, size=(4096, 49)).tolist()]
    with path.open("w") as file:
        print(*(f"x{j}" for j in range(50)), "y", sep=",", file=file)
        for i, (pick, number) in enumerate(zip(rng.integers(4096, size=rows).tolist(), rng.random(rows), strict=True)):
            file.write(f"{first(i, number) if first else values[i % 2]},{pool[pick]},{pick % 2}\n")


def measure(program, *arguments):
    done = subprocess.run([sys.executable, "-c", program, *arguments], stdout=subprocess.PIPE, text=True, check=True)
    return np.array(done.stdout.split(), dtype=float)


if __name__ == "__main__":
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    print(f"| {rows:,} rows by 50 | Time over pandas' | Memory over pandas' |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, values, first, ignored in [
            ("0/1", ["0", "1"], None, []),
            ("0.0/1.0", ["0.0", "1.0"], None, []),
            ("AA/AG/GG", ["AA", "AG", "GG"], None, []),
            ("0/1, and an identifier that is ignored", ["0", "1"], lambda i, _: f"sample_{i:07}", ["x0"]),
            ("0/1, and a measurement of 6 digits that is cut", ["0", "1"], lambda _, x: f"{x:.6f}", []),
            ("0/1, and a measurement of 16 digits that is cut", ["0", "1"], lambda _, x: f"{x:.16f}", []),
        ]:
            write(path, rows, values, first)
            ours, theirs = np.min([(measure(OURS, path, *ignored), measure(PANDAS, path)) for _ in range(3)], axis=0)
            time, memory = ours / theirs
            print(f"| {name} | {time:.2f} | {memory:.2f} |", flush=True)
