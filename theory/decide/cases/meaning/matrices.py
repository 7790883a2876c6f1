"""The notation of linear algebra that has a usual meaning: rows, parts of vectors, spectra and norms of matrices."""

from dataclasses import replace

from theory import ranges
from theory.decide.cases.meaning.kinds import MATRIX, Kinds
from theory.decide.cases.meaning.text import MATRIX_FORMS, Text, unquantified
from theory.decide.cases.terms import family_of, is_declaration, written
from theory.formulas.structure import INFINITY, ONE, TWO, Node, name, node

MATRIX_WORDS = ("matrix", "symmetric", "definite", "semidefinite", *MATRIX_FORMS)
_MARKS = {"_dagger": r"^\dagger", "_plus": "^+"}
_ENTRY = name("#p")


def read_matrices(text: Text) -> None:
    _read_lines(text)
    _read_parts(text)
    matrices = _matrices(text)
    stated = text.defined("call") | text.defined("name")
    factors = {x.label for x in text.parts("name") if x.label in ("lambda", "sigma") and not text.only_calls(x)}

    def is_matrix(formula: Node) -> bool:
        return bool(formula.labels & matrices) and formula.kind not in ("inner", "norm", "trace", "det")

    def read(part: Node) -> Node:
        if part.kind == "either":
            return part.args[0] if part.args[2].kind != "call" else part
        if (
            part.kind == "call"
            and len(part.args) == 2
            and part.args[0].label not in stated | factors
            and is_matrix(part.args[1])
        ):
            return _of_a_matrix(text, part)
        mark = next((mark for mark in _MARKS if part.label.endswith(mark)), "")
        if part.kind == "name" and mark and part.label.removesuffix(mark) in matrices and part.label not in stated:
            spelling = part.spelling.removesuffix(_MARKS[mark])
            part = node(mark[1:], replace(part, label=part.label.removesuffix(mark), spelling=spelling))
        if part.kind == "dagger":
            doubt = r"ambiguous: a dagger may be a pseudo-inverse or a transpose; write ^+ or ^\top"
            return text.either(doubt, node("pinv", *part.args), node("transpose", *part.args))
        return node("pinv", *part.args) if part.kind == "plus" else part

    text.change(read)


def _matrices(text: Text) -> set[str]:
    found = text.arrays(2)
    measured = [*text.parts("trace", "det", "psd", "pd"), *(x for x in text.parts("norm") if x.label in ("F", "op"))]
    return found | text.declared(*MATRIX_WORDS) | {x for part in measured for x in part.labels if ranges.is_matrix(x)}


def _of_a_matrix(text: Text, call: Node) -> Node:
    callee, matrix = call.args
    if callee.label == "rank":
        return node("rank", matrix)
    if callee.label not in ("lambda", "sigma") or len(callee.args) != 1 or callee.args[0].label in ("min", "max"):
        return call
    falling = node("entry", node("eigenvalues" if callee.label == "lambda" else "singulars", matrix), *callee.args)
    if callee.label == "sigma" or callee.args[0].label in text.bound():
        return falling
    rising = falling.having(-node("eigenvalues", -matrix), *callee.args)
    return text.either(
        r"ambiguous: eigenvalues may fall or rise; write \lambda_{\max} or \lambda_{\min}", falling, rising
    )


def _read_lines(text: Text) -> None:
    """A matrix with one column is a vector, and one with one row is a transposed vector."""
    rows = set()

    def declared(fact: Node) -> list[Node]:
        if not is_declaration(one := unquantified(fact)) or len(sides := one.args[1].args[1:]) != 2 or ONE not in sides:
            return [fact]
        rows.update([family_of(one.args[0])] if sides[1] != ONE else [])
        return [one.having(one.args[0], one.args[1].having(one.args[1].args[0], sides[sides[0] == ONE]))]

    def turned(part: Node) -> Node:
        is_turned = part.args and part.args[0].kind == "transpose"
        if is_turned and (part.kind == "transpose" or is_declaration(part)):
            return part.args[0].args[0] if part.kind == "transpose" else part.having(*part.args[0].args, part.args[1])
        if is_turned and part.kind == "=" and part.args[0].args[0].kind == "name":
            return part.having(*part.args[0].args, node("transpose", part.args[1]))
        return node("transpose", part) if part.kind == "name" and family_of(part) in rows else part

    text.restate(declared)
    matrices = text.arrays(2) | text.declared(*MATRIX_FORMS)
    for defined, product in (x.args for x in text.facts if x.kind == "=" and x.args[0].kind == "name"):
        first, *others = product.args if product.kind == "mul" else [defined]
        if first.kind == "name" and family_of(first) in rows and all(x.labels <= matrices for x in others):
            rows.add(family_of(defined))
    if rows:
        text.change(turned)


def _read_parts(text: Text) -> None:
    """x_S has the entries of x in S, and 0 elsewhere, if a condition places S among the indices."""
    sets = {fact.args[0].label for fact in text.parts("subset", "same")}
    vectors = text.arrays(1)

    def inside(script: Node) -> Node | None:
        if script.kind == "pow" and script.args[1].label in ("c", "C"):
            return (found := inside(script.args[0])) and node("not", found)
        if script.kind == "name" and script.label.removesuffix("_bar") in sets - {script.label}:
            return inside(node("pow", replace(script, label=script.label.removesuffix("_bar")), name("c")))
        return (
            node("in", _ENTRY, replace(script, kind="set")) if script.kind == "name" and script.label in sets else None
        )

    def parted(part: Node) -> Node:
        is_vector = part.kind == "name" and (part.label in vectors or ranges.is_vector(part.label))
        if not ((is_vector or part.kind == "entry") and part.args and (chosen := inside(part.args[-1]))):
            return part
        if is_vector:
            text.imply(node("is", part.having(*part.args[:-1]), label="vector"))
        entry = node("mul", part.having(*part.args[:-1], _ENTRY), node("indicator", chosen))
        return node("vector", node("list", entry, label=_ENTRY.label))

    if sets:
        text.change(parted)
        text.restate(lambda fact: [] if is_declaration(fact) and fact.args[0].kind == "vector" else [fact])


def as_of_matrices(part: Node, kinds: Kinds, text: Text) -> Node:
    """Once the kinds are known: what a sign or a norm means for a matrix."""
    if not part.args or MATRIX not in map(kinds.rank, part.args[: 1 if part.kind == "norm" else 2]):
        return part
    if part.kind in ("<", "<="):
        return replace(part, kind="pd" if part.kind == "<" else "psd")
    if part.label in ("lowered", "softmax"):
        raise ValueError("a positive part or a softmax of a matrix has several meanings; define it by its entries")
    if part.kind == "positive" and part.label == "raised":
        return node("pinv", *part.args)
    if part.kind == "exp" and not part.label and not part.labels & text.declared("symmetric"):
        doubt = "ambiguous: the exponential of a matrix may be taken entry by entry"
        return text.either(doubt, part, replace(part, label="entries"))
    if part.kind != "norm" or part.args[1:] == (TWO,):
        return part
    if part.label in ("dual", "nuclear"):
        return replace(part, label="nuclear")
    if part.args[1:] not in ((ONE,), (INFINITY,)) or part.label == "op":
        return part
    of_entries = part.having(node("vector", part.args[0]), part.args[1])
    if part.label == "entries" or part.labels & text.tabled:  # as the maximum norm of Q(s, a) is
        return of_entries
    readings = (part, of_entries) if text.declared("stochastic") or any(part.find("pow")) else (of_entries, part)
    order = written(part.args[1]).replace("...", r"\infty")
    as_operator = rf"\|A\|_{{{order} \to {order}}}"
    return text.either(
        f"ambiguous: the {order}-norm of a matrix may be of its entries, or as an operator: {as_operator}", *readings
    )
