"""Installs the committed tree as users do, with no extras, and uses it from an unrelated folder. Prints Markdown.

    python benchmarks/install.py [PYTHON ...]

Each interpreter gets a wheel in one clean environment and a local git URL in another. Needs a Unix.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
USERS_TEST = """
import impl
from properties import Agnostic, check

def test_it():
    check(impl.agnostic, Agnostic(), profile="quick")
"""


def run(*command, folder=None):
    clean = {"PATH": "/usr/bin:/bin"} if folder else None
    return subprocess.run(list(map(str, command)), cwd=folder, env=clean, capture_output=True, text=True)


def succeed(*command, folder=None):
    result = run(*command, folder=folder)
    assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
    return result.stdout


def try_out(python, source, scratch):
    programs, folder = scratch / "environment" / "bin", scratch / "elsewhere"
    succeed(python, "-m", "venv", programs.parent)
    succeed(programs / "pip", "install", "--quiet", source)
    folder.mkdir()
    (folder / "test_mine.py").write_text(USERS_TEST)
    folder.chmod(0o555)
    pacverify = programs / "pacverify"
    succeed(pacverify, "verify", "realizable:2.1", "juntas:corollary-2", "--profile", "quick", folder=folder)
    # Root may write anywhere, so also look at what was left behind.
    assert [path.name for path in folder.iterdir()] == ["test_mine.py"]
    assert "passed: agnostic" in succeed(programs / "pytest", "-p", "no:cacheprovider", folder=folder)
    assert ".[report]" in run(pacverify, "verify", "--html", scratch / "report.html", folder=folder).stderr
    times = []
    for _ in range(5):
        start = time.perf_counter()
        succeed(pacverify, "--help", folder=folder)
        times.append(time.perf_counter() - start)
    folder.chmod(0o755)
    return succeed(programs / "python", "--version").strip(), min(times)


if __name__ == "__main__":
    print("| Interpreter | Installed from | `--help`, seconds |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as wheels:
        url = f"git+{ROOT.as_uri()}"
        succeed(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", wheels, url)
        for interpreter in sys.argv[1:] or [sys.executable]:
            for kind, source in {"wheel": next(Path(wheels).glob("*.whl")), "git URL": url}.items():
                with tempfile.TemporaryDirectory() as scratch:
                    version, seconds = try_out(interpreter, source, Path(scratch))
                print(f"| {version} | {kind} | {seconds:.2f} |", flush=True)
