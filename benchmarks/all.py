"""Runs the benchmarks behind docs/benchmarks.md. Needs two idle cores, and one to three hours.

python benchmarks/all.py [SCRIPT ...]

Those that need another checkout, another library or a file of sources are not listed here, so run them by hand.
"""

import subprocess
import sys
from pathlib import Path

RUNS = {
    "faults.py": ["blind 1", "second_blind 1", "third_blind 1", "bandits 3", "known 10", "missed 10"],
    "doors.py": [""],
    "claims.py": ["all --seeds 10"],
    "derivations.py": [""],
    "power.py": ["", "4 calibration"],
    "classics.py": [""],
    "privacy.py": [""],
    "privacy_mechanisms.py": ["check", "loss"],
    "slack.py": ["constants 1", "black-box", "black-box private", "table", "scaling", "baselines"],
    "best_learner.py": ["reach", "table"],
    "steps.py": [""],
    "bounds.py": [""],
    "manuscripts.py": ["speed"],
    "juntas.py": [""],
    "juntas_reading.py": [""],
    "juntas_table1.py": [""],
    "workers.py": ["sweeps deep"],
    "install.py": ["", "--floors"],
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - RUNS.keys():
        sys.exit(f"unknown script {', '.join(unknown)}; choose from {', '.join(RUNS)}")
    codes = []
    for script in sys.argv[1:] or RUNS:
        for arguments in RUNS[script]:
            print(f"\n## {script} {arguments}\n", flush=True)
            codes.append(subprocess.call([sys.executable, Path(__file__).with_name(script), *arguments.split()]))
    sys.exit(any(codes))
