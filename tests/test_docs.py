"""The docs' code runs, their links lead somewhere, and they name everything that is public."""

import importlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = {str(path.relative_to(ROOT)): path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]}
PUBLIC = ["theory", "properties", "properties.strategies"]  # tests/core/test_surface.py holds impl to its own pages


def text(page):
    return PAGES[page].read_text(encoding="utf-8")


def code(page):
    return re.findall(r"^```python\n(.*?)^```", text(page), re.DOTALL | re.MULTILINE)


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if code(page)])
def test_the_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "page"}
    for block in code(page):
        exec(compile(block, page, "exec", dont_inherit=True), names)
    for name, test in list(names.items()):
        if name.startswith("test_") and not test.__code__.co_argcount:
            test()


@pytest.mark.parametrize("page", PAGES)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text(page), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), f"{target}#{anchor}"


@pytest.mark.parametrize("package", PUBLIC)
def test_every_public_name_is_documented(package):
    words = set(re.findall(r"\w+", " ".join(map(text, PAGES))))
    assert not set(importlib.import_module(package).__all__) - words
