"""How hard z3 looks for a contradiction. Its work is counted in steps, which do not depend on the machine's load."""

import functools
from dataclasses import dataclass
from typing import Any

import z3

_DEEPEST = 4.0  # how many times over a premise is used on terms that came from using one
_OPTIONS = {
    "mbqi": False,
    "qi.eager_threshold": _DEEPEST,
    "qi.lazy_threshold": _DEEPEST,
    "arith.nl.nra": False,  # z3 does not count that work, and `theory.prove` does it better
}
_EXHAUSTED = ("canceled", "max. resource limit exceeded")


@dataclass(frozen=True)
class SearchEffort:
    steps: int
    seeds: int = 1
    afresh: bool = False  # a solver that is kept is far cheaper, but its search depends on earlier questions

    def refutes(self, problems: tuple[str, ...]) -> bool:
        """Whether one of the problems has no solution. Each adds premises to the one before it."""
        context = z3.Context() if self.afresh else _kept_context()
        for seed in range(self.seeds):
            for text in problems:
                problem = z3.simplify(z3.parse_smt2_string(text, ctx=context)[0], som=True)
                solver = (_new_solver if self.afresh else _kept_solver)(self.steps, seed, context)
                solver.push()
                try:
                    solver.add(problem)
                    answer, reason = solver.check(), solver.reason_unknown()
                finally:
                    solver.pop()
                if answer == z3.unsat:
                    return True
                if reason in _EXHAUSTED:
                    _kept_solver.cache_clear()  # one that was interrupted is not trusted again
                    break  # more premises would only cost more
        return False


def _new_solver(steps: int, seed: int, context: Any) -> Any:
    solver = z3.SimpleSolver(ctx=context)
    solver.set(rlimit=steps, random_seed=seed, **_OPTIONS)
    return solver


_kept_solver = functools.cache(_new_solver)
_kept_context = functools.cache(z3.Context)  # not the step prover's, whose terms would change the search

SHORT = SearchEffort(40_000)
SHORT_WITH_PRODUCTS = SearchEffort(16_000)  # `theory.prove` does the longer ones sooner
LONG = SearchEffort(320_000, seeds=4, afresh=True)  # no step is refused without it, and one seed may be unlucky
