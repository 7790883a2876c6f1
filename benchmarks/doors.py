"""The CPU time of each feature through each interface, start-up included, over a floor. benchmarks/README.md has more.

python benchmarks/doors.py [FEATURE ...]

Needs Linux and pandas, and takes about eight CPU minutes.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from against import ACCOUNTANT

ROOT = Path(__file__).resolve().parents[1]


class Feature(NamedTuple):
    """`source` is the user's file, mine.py, in which SIZE stands for the size. Its `run()` is the Python door."""

    sizes: tuple[int, int, int]
    unit: str
    source: str
    command: str = ""  # after `pacverify`
    pytest: str = "test_mine.py"  # which calls `run()`
    peer: str = ""  # a program whose time is the floor; without one, the floor is the time inside `subject`
    prepare: str = ""  # a program that writes the input, and is not timed


CHECK = "check mine.py:subject --guarantee mine.py:GUARANTEE"
CHECKING = """
import math
import numpy as np
from hypothesis import strategies as st
import impl
import properties as pv

def run():
    pv.check(subject, GUARANTEE)
"""
REDUCTION = """
def subject(task, oracle, rng):
    public = oracle.unlabeled(task.learner.sample_size(task.eps / 2, task.delta / 2))
    cover = impl.learning_to_cover(task.hypotheses, task.learner, public)
    sample = oracle.labeled(math.ceil(8 * math.log(2 * len(cover) / task.delta) / task.eps**2))
    return cover[((cover.predict(sample.points) != sample.labels) @ sample.counts).argmin()]

TABLE = impl.Table(np.random.default_rng(0).integers(2, size=(SIZE, 20)))
GUARANTEE = pv.Agnostic(classes=[TABLE])
"""
RATES = """
def run():
    instances = {1 / eps: light_points(eps, size=SIZE) for eps in (1e-3, 1e-4, 1e-5)}
    pv.scaling(subject, pv.Agnostic(), instances, kind="unlabeled", candidates=["x", "x^2"])

from properties.measure.laws import light_points
"""
PLAIN = """
def subject(rate, rng):
    return rng.exponential(1 / rate, SIZE).min()

def trial(least, rate, rng):
    return pv.at_most(least(rate, rng) * rate * SIZE, 6)

GUARANTEE = pv.Probably(trial, st.floats(0.1, 10), delta=0.01)
"""
BATCHED = """
def subject(rate, rng, size):
    return rng.exponential(1 / rate, (size, SIZE)).min(axis=1)

def trial(least, rate, rng, size):
    return pv.at_most(least(rate, rng, size) * rate * SIZE, 9)

GUARANTEE = pv.Probably(trial, st.floats(0.1, 10), delta=0.001)
"""
CONSTANT = """
def case(c):
    def trial(least, rate, rng):
        return pv.at_most(least(rate, rng) * rate * SIZE, c)
    return subject, pv.Probably(trial, st.floats(0.1, 10), delta=0.1)

def run():
    pv.best_constant(case, between=(0.5, 20))
"""
PRIVACY = """
def subject(counts, rng, size):
    return counts + rng.geometric(0.5, (size, SIZE)) - rng.geometric(0.5, (size, SIZE))

GUARANTEE = pv.DifferentialPrivacy(0.7, pv.strategies.neighbouring_queries(SIZE, changed="one"))
"""
BANDIT = """
def subject(task, oracle, rng):
    each = min(math.ceil((task.rounds / task.arms) ** (2 / 3)), task.rounds // task.arms)
    best = np.argmin([sum(oracle.pull(arm) for _ in range(each)) for arm in range(task.arms)])
    for _ in range(task.rounds - each * task.arms):
        oracle.pull(best)

GUARANTEE = pv.BanditRegret("2 K^(1/3) T^(2/3)", adversarial=False, rounds=(10, SIZE), arms=(2, 5))
"""
MEANS = """
def subject(x, delta):
    return x.mean() + math.sqrt(math.log(1 / delta) / (2 * len(x)))

GUARANTEE = pv.MeanInterval(n=SIZE)
"""
CLAIMS = """
from theory import Statement

def claim(number):
    def trial(least, rate, rng):
        return pv.at_most(least(rate, rng) * rate * 20, 3 + number / 100)
    statement = Statement(id=f"mine:{number}", title="The least", citation="Folklore", says="It is small.")
    mutants = {"one draw": lambda rate, rng: rng.exponential(1 / rate)}
    return pv.Claim(statement, pv.Holds(subject, pv.Probably(trial, st.floats(0.1, 10), delta=0.1), mutants=mutants))

def subject(rate, rng):
    return rng.exponential(1 / rate, 20).min()

globals().update({f"CLAIM_{number}": claim(number) for number in range(SIZE)})
"""
LAWS = """
LAWS = [
    {(x, y): (0.7 if y == (x >= cut) else 0.3) / 2 for x in range(2) for y in (0, 1)} for cut in range(3)
]
"""
BEST = """
from impl.lower_bounds import best_possible

def run():
    best_possible(LAWS, SIZE, eps=0.1, progress=lambda stage, done: None)
"""
LIKELIHOODS = """
import numpy as np
from scipy.stats import multinomial

counts = np.indices((SIZE + 1,) * 3).reshape(3, -1).T
counts = counts[counts.sum(axis=1) <= SIZE]
for law in LAWS:
    multinomial.pmf(np.c_[counts, SIZE - counts.sum(axis=1)], SIZE, list(law.values()))
"""
TABLE = """
import numpy as np, pandas

cells = np.random.default_rng(0).integers(3, size=(SIZE, 24), dtype=np.uint8)
pandas.DataFrame(cells).add_prefix("x").assign(y=(cells[:, 3] + cells[:, 7]) % 2).to_csv("table.csv", index=False)
"""
JUNTA = """
import pandas
from impl.juntas import best_junta

def run():
    table = pandas.read_csv("table.csv")
    assert best_junta(table.iloc[:, :-1].to_numpy(), table["y"].to_numpy(), 2, many="keep").errors == 0
"""
COMPARE = """
import theory

def run():
    assert theory.compare("FORMULA", "n**SIZE*log(n/eps)/eps").status == "holds"
"""
BOUND = """
import theory

def run():
    theory.statement("realizable:2.3").bounds[-1](eps=0.01, delta=0.05, K=SIZE)
"""
SUMS = """
LEFT = " + ".join(f"log(1 + x{place})" for place in range(SIZE))
RIGHT = " + ".join(f"x{place}" for place in range(SIZE))
"""
PROVE = """
import sympy, theory

def run():
    left, right = sympy.sympify(LEFT), sympy.sympify(RIGHT)
    given = tuple(x >= 0 for x in right.free_symbols)
    assert theory.prove(theory.Step("each term", given, left <= right), seconds=10).status == "proved"
"""
PAPER = r"""
displays = (rf"\[ {k} x y \le {k} (x^2 + y^2)/2 + e^{{-x}} \]" for k in range(2, SIZE + 2))
marked = "".join(f"% pacverify: check\n{display}\n" for display in displays)
with open("paper.tex", "w") as file:
    file.write("\\begin{document}\n% pacverify: given x > 0, y > 0\n" + marked + "\\end{document}\n")
"""
PARSING = "import sympy\nfor text in {}: sympy.sympify(text)"

FEATURES = {
    "reduction": Feature((5, 30, 300), "hypotheses", CHECKING + REDUCTION, CHECK),
    "Probably": Feature((10, 1000, 10_000), "draws", CHECKING + PLAIN, CHECK),
    "batched": Feature((10, 1000, 10_000), "draws", CHECKING + BATCHED, CHECK),
    "privacy": Feature((1, 30, 300), "counts", CHECKING + PRIVACY, CHECK),
    "bandits": Feature((2000, 20_000, 200_000), "rounds", CHECKING + BANDIT, CHECK),
    "means": Feature((100, 10_000, 100_000), "draws", CHECKING + MEANS, CHECK),
    "best_constant": Feature((10, 1000, 10_000), "draws", CHECKING + PLAIN + CONSTANT),
    "scaling": Feature((2, 5, 50), "hypotheses", CHECKING + REDUCTION + RATES),
    "best_possible": Feature((10, 70, 153), "examples", LAWS + BEST, peer=LAWS + LIKELIHOODS),
    "junta": Feature(
        (1000, 100_000, 1_000_000),
        "rows",
        JUNTA,
        "junta table.csv --k 2 --target y",
        peer="import pandas; pandas.read_csv('table.csv')",
        prepare=TABLE,
    ),
    "compare": Feature(
        (1, 3, 30),
        "terms",
        COMPARE,
        "compare 'FORMULA' 'n**SIZE*log(n/eps)/eps'",
        peer=PARSING.format("'FORMULA', 'n**SIZE*log(n/eps)/eps'"),
    ),
    "bound": Feature(
        (2, 10**6, 10**7),
        "members",
        BOUND,
        "bound realizable:2.3 eps=0.01 delta=0.05 H=SIZE",
        peer=PARSING.format("['8*log(2*SIZE/0.05)/0.01**2']"),
    ),
    "prove": Feature((1, 3, 30), "terms", SUMS + PROVE, peer=SUMS + PARSING.format("LEFT, RIGHT")),
    "audit": Feature(
        (1, 10, 100),
        "links",
        "",
        "audit paper.tex",
        "paper.tex",
        peer=PARSING.format("(f'{k}*x*y <= {k}*(x**2 + y**2)/2 + exp(-x)' for k in range(2, SIZE + 2))"),
        prepare=PAPER,
    ),
    "verify": Feature((1, 2, 20), "claims", CHECKING + CLAIMS, "verify --paper mine.py", "mine.py"),
}

# Every 5 ms of CPU time, notes that time if `subject` is running. Timing each call would take as long as many a call.
SAMPLER = """
import atexit, os, signal, time

def sample(_, frame, log=open(os.environ["INSIDE"], "ab", buffering=0)):
    global last
    before, last = last, time.process_time()
    while frame and (frame.f_code.co_name, frame.f_code.co_filename) != ("subject", __file__):
        frame = frame.f_back
    if frame:
        log.write(b"%f " % (last - before))

def start():
    global last
    last = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, 0.005, 0.005)

signal.signal(signal.SIGPROF, sample)
start()
os.register_at_fork(after_in_child=start)
atexit.register(signal.setitimer, signal.ITIMER_PROF, 0)
"""


class Timed(NamedTuple):
    seconds: float
    succeeded: bool


def timed(folder, *arguments):
    """Runs `python *arguments`, and counts the CPU time of every process that it starts."""
    environment = {**os.environ, "PYTHONPATH": f"{ROOT}{os.pathsep}{folder}", "OMP_NUM_THREADS": "1"}
    environment["INSIDE"] = os.path.join(folder, "inside")
    command = [sys.executable, "-c", ACCOUNTANT, *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        print(f"python {shlex.join(arguments)} failed:\n{done.stdout}{done.stderr}", file=sys.stderr)
    return Timed(float(done.stdout.split()[-2]), done.returncode == 0)


@cache
def start_up(door):
    """Of a program, or a test, that only imports numpy."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test_empty.py").write_text("import numpy\ndef test_it(): pass")
        arguments = ["-m", "pytest", "-p", "no:pacverify.plugin"] if door == "pytest" else ["-c", "import numpy"]
        return min(timed(folder, *arguments).seconds for _ in range(3))


def filled(text, size):
    if "FORMULA" in text:
        text = text.replace("FORMULA", " + ".join(f"n**{power}*log(n)/eps" for power in range(1, size + 1)))
    return text.replace("SIZE", str(size))


def cell(folder, arguments, floor):
    (inside := folder / "inside").write_text("")
    seconds, succeeded = timed(folder, *arguments)
    floor += sum(map(float, inside.read_text().split()))
    return f"{seconds / floor:.1f} ({seconds:.1f} s)" if succeeded else f"failed ({seconds:.1f} s)"


def row(name, size, folder):
    feature = Feature(*(filled(part, size) if isinstance(part, str) else part for part in FEATURES[name]))
    (folder / "mine.py").write_text(feature.source if feature.peer else feature.source + SAMPLER)
    (folder / "test_mine.py").write_text("from mine import run\ndef test_it(): run()")
    timed(folder, "-c", feature.prepare)
    doors = {
        "python": ["-c", "from mine import run; run()"] if feature.pytest == "test_mine.py" else None,
        "command": ["-m", "pacverify", *shlex.split(feature.command)] if feature.command else None,
        "pytest": ["-m", "pytest", feature.pytest],
    }
    peer = timed(folder, "-c", feature.peer).seconds - start_up("python") if feature.peer else 0
    cells = [cell(folder, arguments, start_up(door) + peer) if arguments else "" for door, arguments in doors.items()]
    return f"| {name} | {size:,} {feature.unit} | {' | '.join(cells)} |"


if __name__ == "__main__":
    if not FEATURES.keys() >= set(sys.argv[1:]):
        sys.exit(f"{__doc__}\nThe features are {', '.join(FEATURES)}.")
    print("| Feature | Input | Python | Command line | pytest |\n|---|---|---|---|---|")
    for name in sys.argv[1:] or FEATURES:
        for size in FEATURES[name].sizes:
            with tempfile.TemporaryDirectory() as folder:
                print(row(name, size, Path(folder)), flush=True)
    print(f"\nStart-up: {start_up('python'):.2f} s for numpy, and {start_up('pytest'):.2f} s for pytest with numpy.")
