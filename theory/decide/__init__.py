"""The one entry: `ask(relation, given)`.

`exactly` puts an exact relation to the prover in `steps`, `orders` compares up to constants, and `cases` tries small
cases of what is left open. The first two share `question`, `region` and `smt`, and do their heavy work in the child
process of `deadline`. All take their ranges from `theory.ranges`.
"""

import functools
import math
from collections.abc import Callable, Sequence

from theory.answers import Answer
from theory.decide.cases.question import Question, question_of
from theory.decide.exactly import decide_exactly
from theory.decide.orders.question import decide_order, is_order
from theory.decide.steps.decide import UNDEFINED
from theory.formulas.conditions import Claim, Condition, Relation, formulas_of, has_only_structure
from theory.formulas.opaque import Quantity
from theory.formulas.structure import stem_of
from theory.relevance import bearing_on, bearing_on_variables, is_plain

SECONDS = 10.0


def ask(
    relation: Claim,
    given: Sequence[Condition] = (),
    *,
    seconds: float = SECONDS,
    explained: bool = True,
    cases: bool = True,
    proofs: bool = True,
    refute: bool = True,
    shown: bool = True,
) -> Answer:
    """Is the relation true for all values that meet the conditions?

    `seconds` limits each call of a solver. Unless `explained`, a proof need not be put into words, which can cost as
    much as finding it. Raises `EmptyRegion` if nothing meets the conditions, and `ValueError` for a question that has
    no one meaning. Without `cases` no small case is tried, and without `proofs` nothing else is. Without
    `refute`, the first small case that breaks the relation makes it `unknown`, which saves time. Unless `shown`,
    the step prover's answer has only its status, argument, reason and witness.
    """
    require_time_limit(seconds)
    given = bearing_on(relation, given)
    seen = bearing_on_variables(relation, given)  # what the provers can take from the conditions
    if isinstance(relation, Relation) and is_order(relation):
        if not proofs:
            return Answer("unknown", reason="small cases say nothing of a hidden constant")
        return _unless_described(decide_order(relation, seen, seconds, explained=explained), given)
    by_proof = functools.partial(decide_exactly, relation, seen, seconds, shown=shown)
    try:
        question = question_of(relation, given, refute=refute) if cases or not all(map(is_plain, given)) else None
    except ValueError as error:
        if not proofs or has_only_structure(relation) or any(map(has_only_structure, given)):
            return Answer("unknown", reason=str(error))
        question = None
    if question is None:
        return by_proof()
    names = {stem_of(x.name) for x in formulas_of([relation, *seen]).free_symbols if not isinstance(x, Quantity)}
    if not proofs or has_only_structure(relation) or names & question.beyond_numbers:
        return question.decide().answer if cases else Answer("unknown", reason="only small cases can read it")
    if not cases:
        return _unless_described(by_proof(), given)
    if any(_says_more(one, seen) for one in given):
        return _cases_first(question, by_proof)
    return _proof_first(relation, question, by_proof())


def _cases_first(question: Question, by_proof: Callable[[], Answer]) -> Answer:
    """For conditions that the prover understands only in part, so that its counterexample may break one."""
    if (trial := question.decide()).is_doubtful:
        return trial.answer
    if (proved := by_proof()).status == "holds":
        return proved
    return question.decide(proved.witness).answer if proved.witness else trial.answer


def _proof_first(relation: Claim, question: Question, proved: Answer) -> Answer:
    if proved.status != "unknown":
        return proved
    if is_plain(relation) and proved.witness:  # it is false or undefined somewhere, so testing could only mislead
        return proved
    trial = question.decide(proved.witness)
    # Small cases pass over the points where a value is undefined, so they cannot remove that doubt.
    is_open = trial.answer.status == "unknown" or (trial.answer.status == "tested" and UNDEFINED in proved.reason)
    return proved if is_open and is_plain(relation) else trial.answer


def _says_more(condition: Condition, seen: Sequence[Condition]) -> bool:
    """Than the provers take from it."""
    is_general = any(
        index.names for fact in condition.meaning for part in fact.find("name", "call") for index in part.args
    )
    return is_general or condition not in seen


def _unless_described(answer: Answer, given: Sequence[Condition]) -> Answer:
    described = [one.meaning[0].spelling for one in given if has_only_structure(one)]
    if answer.status == "fails" and described:
        return answer.doubted(f"it fails without '{described[0]}', which could not be used here")
    return answer


def require_time_limit(seconds: float) -> None:
    if not (math.isfinite(seconds) and 0 < seconds <= 86_400):
        raise ValueError(f"seconds must be positive and at most a day, not {seconds}")
