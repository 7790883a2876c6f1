"""A relation of a manuscript, both as the provers see it and with its structure."""

from dataclasses import replace

from sympy import Expr
from sympy.core.function import AppliedUndef

from theory.formulas.conditions import Relation, Written
from theory.formulas.hidden import is_hidden
from theory.formulas.opaque import Quantity, Unread
from theory.formulas.reading.grammar import Grammar, Notation
from theory.formulas.reading.quantities import spelled
from theory.formulas.reading.source import furthest
from theory.formulas.reading.statements import Statements
from theory.formulas.reading.structures import SIGNS
from theory.formulas.structure import Node, is_scalar_text, node, related, structure_of


def read_relation(left: str, sign: str, right: str, notation: Notation, fonts: dict[str, str]) -> Relation:
    """The sides are LaTeX. One that only small cases can read is a single `Unread` variable."""
    texts = {"left": left, "right": right}
    sides: dict[str, Node] = {}
    refusals: dict[str, ValueError] = {}
    for which, text in texts.items() if sign in SIGNS else ():
        try:
            sides[which] = _structure(text, notation)
        except ValueError as error:
            refusals[which] = error
    read = []
    for which, text in texts.items():
        try:
            if sign.startswith(("succ", "prec")):
                raise ValueError("matrices are compared on small cases only")
            read.append(_formula(text, notation, fonts))
        except ValueError as error:
            if which in refusals:
                raise ValueError(f"the {which} side: {furthest(error, refusals[which])}") from None
            if sign not in SIGNS or (is_scalar_text(sides[which]) and not sign.isalpha()):
                raise ValueError(f"the {which} side: {error}") from None
            for other, refusal in refusals.items():
                raise ValueError(f"the {other} side: {refusal}") from None
            read.append((Unread(spelled(text), real=True), Written()))
    meaning: tuple[Node, ...] = ()
    if len(sides) == 2:
        spelling = f"{left} {_SPELLED.get(sign, sign)} {right}"
        meaning = (replace(related(sides["left"], sign, sides["right"]), spelling=spelling),)
    elif refusals and not all(is_hidden(part) for formula, _ in read for part in formula.atoms(Quantity, AppliedUndef)):
        unread = node("unread", *(structure_of(formula) for formula, _ in read))
        meaning = (replace(unread, spelling=str(next(iter(refusals.values())))),)
    return Relation(read[0][0], sign, read[1][0], read[0][1] + read[1][1], meaning=meaning)


_SPELLED = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", **{sign: f"\\{sign}" for sign in SIGNS if sign.isalpha()}}


def _formula(text: str, notation: Notation, fonts: dict[str, str]) -> tuple[Expr, Written]:
    grammar = Grammar(f"${text}$", notation)
    grammar.fonts = fonts
    value = grammar.formula()
    grammar.expect("end")
    return value, grammar.written()


def _structure(text: str, notation: Notation) -> Node:
    grammar = Statements(f"${text}$", notation)
    value = grammar.formula()
    grammar.expect("end")
    return value
