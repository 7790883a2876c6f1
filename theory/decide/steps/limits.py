"""A term's value at a point, or its limit there."""

from theory.decide.steps.context import Context
from theory.decide.steps.facts import SignFact, defining
from theory.decide.steps.isolation import grouped
from theory.formulas.algebra.calculus import is_smooth
from theory.formulas.algebra.factoring import factored, multiplied
from theory.formulas.algebra.functions import inverse, rebuilt
from theory.formulas.algebra.terms import ZERO, Atom, Monomial, Term, Unsupported, fresh, product, total


def needed_at(term: Term, variable: Atom, value: Term) -> list[SignFact]:
    """What makes the term defined, and so continuous, where the variable has this value."""
    moving = (fact for fact in defining(term) if variable in fact.term.variables)
    return [SignFact(rebuilt(fact.term, {variable: value}), fact.sign) for fact in moving]


def limit(term: Term, variable: Atom, end: Term | None, side: int, near: Context, rest: Context) -> Term:
    """As the variable tends to `end` from above (side 1) or below (-1). No end is infinity, on the far side.

    `near` holds close to the end, and `rest` is about the other variables. Raises `Unsupported` unless it is finite.
    """
    u = fresh("u", term.variables | near.variables)
    path = {variable: inverse(u.term) * -side if end is None else end + u.term * side}
    near = Context([SignFact(u.term, ">")]).given(
        *(SignFact(rebuilt(f.term, path), f.sign) for f in near.facts), *rest.facts
    )
    if not is_smooth(term, variable):
        raise Unsupported("no limit was found")
    expanded = near.tidy(term, path)
    try:
        return _at_zero(expanded, u, rest)
    except Unsupported:  # infinite parts may cancel
        return _at_zero(multiplied(*factored(expanded)), u, rest)


def _at_zero(term: Term, u: Atom, rest: Context) -> Term:
    return total(weight * _product_at_zero(core, u, rest) for core, weight in grouped(term, u).items())


def _product_at_zero(core: Monomial, u: Atom, rest: Context) -> Term:
    """Of u^a log(u)^b exp(c) times a continuous part. exp(c) outweighs the power, and the power the logarithm."""
    log_u = Atom("log", u.term)
    powers = dict(core)
    degree, logs = Term({(): powers.pop(u, 0)}), powers.pop(log_u, 0)
    steep: dict[int, Term] = {}  # the weight in c of each negative power of u
    for atom in [atom for atom in powers if atom.kind == "exp"]:
        ((inner, weight),) = grouped(atom.args[0] * powers[atom], u).items()
        if inner == ((log_u, 1),):
            degree += weight
        elif len(inner) == 1 and inner[0][0] == u and isinstance(order := inner[0][1], int) and order < 0:
            steep[order] = steep.get(order, ZERO) + weight
        else:
            continue
        del powers[atom]
    continuous = product(powers.items())
    if all(map(rest.shows, needed_at(continuous, u, ZERO))):
        if rest.known(-steep[min(steep)] if steep else degree, True):
            return ZERO
        if not (steep or degree or logs):
            return rest.tidy(continuous, {u: ZERO})
    raise Unsupported("no limit was found")
