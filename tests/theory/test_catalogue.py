import importlib
import pkgutil

import theory
from theory.catalogue import papers


def test_the_indices_list_each_statement_of_each_module_once():
    declared = []
    for paper in papers():
        folder = importlib.import_module(f"theory.{paper.name}")
        for module in pkgutil.iter_modules(folder.__path__, f"{folder.__name__}."):
            values = vars(importlib.import_module(module.name)).values()
            declared += [value.id for value in values if isinstance(value, theory.Statement)]
    assert sorted(declared) == sorted(statement.id for statement in theory.statements())
