r"""The structure of conditions, such as `x, y \in \mathbb{R}^d`, `f convex` or `a_t > 0 for all t`."""

from dataclasses import dataclass, replace
from itertools import combinations, pairwise

from theory.formulas.reading.binders import bound, variables_in
from theory.formulas.reading.ellipses import DOTS
from theory.formulas.reading.grammar import Notation
from theory.formulas.reading.sets import members
from theory.formulas.reading.statements import Statements
from theory.formulas.reading.structures import CLOSERS, OPENERS, SIGNS, unbold
from theory.formulas.structure import DOT, INFINITY, ONE, REALS, TRUE, ZERO, Node, name, node

_WORDS = ("property", "constant", "whole", "rises", "falls", "above", "at_least", "below", "real")
_WITH_A_VALUE = ("strong", "smooth", "lipschitz", "subgaussian", "measurable")
_RELATIONS = ("in", "notin", "sim", "subset", *SIGNS)
_FACTS = ("<", "<=", "=", "!=", "in", "pd", "psd", "sim", "subset", "same", "not", "or")
_SEPARATORS = (",", ";", "and")


@dataclass(frozen=True)
class Clause:
    start: int
    end: int
    plain: str  # its text without an unrestricted "for all"
    text: str
    facts: tuple[Node, ...]


def clauses_of(text: str, notation: Notation) -> list[Clause]:
    grammar = Statements(text, notation)
    clauses: list[Clause] = []
    while not clauses or grammar.take(*_SEPARATORS):
        grammar.take("and")
        clauses.append(_clause(grammar))
    grammar.expect("end")
    return clauses


def _clause(grammar: Statements) -> Clause:
    opening, ranges = grammar.next, []
    if grammar.take("forall"):
        ranges = _ranges(grammar)
        grammar.take(",", ":")
    first, facts = grammar.next, _facts(grammar)
    plain = grammar.since(first)
    if grammar.sees(",", "forall"):
        grammar.advance()
    while grammar.take("forall"):
        ranges += _ranges(grammar)
    further = grammar.chain() if ranges and grammar.take(":") else []
    text = grammar.since(opening)
    if ranges:
        variables = list(dict.fromkeys(variable for one in ranges for variable in variables_in(one)))
        constraints = [constraint for one in (*ranges, further) for constraint in one]
        facts = [bound("all", fact, variables, constraints) for fact in facts]
        plain = plain if all(one.is_letter for one in constraints) else text
    return Clause(opening.start, grammar.last.end, plain, text, tuple(replace(fact, spelling=text) for fact in facts))


def _ranges(grammar: Statements) -> list[list[Node]]:
    r"""What follows "for all": `t`, `s, t`, `t \in [T]` or `x, y \in \mathbb{R}^d`."""
    if word := grammar.take("whole", "real", "above", "at_least"):  # for all integers k
        found = _ranges(grammar)
        domain = node("integers", -INFINITY, INFINITY) if word.kind == "whole" else REALS
        signs = [] if word.kind in ("whole", "real") else [word.kind]
        letters = [name(x) for one in found for x in variables_in(one)]
        return [
            *found,
            *([node("in", x, domain), *(y for one in signs for y in _meaning(one, x, []))] for x in letters),
        ]
    letters = []
    while grammar.sees("name", ",", "name") and _ends_a_range(grammar):
        letters.append(grammar.variable(grammar.advance()))
        grammar.advance()
    links = grammar.chain()
    if links[0].kind == "in":
        return [[links[0].having(letter, links[0].args[1])] for letter in letters] + [links]
    return [[letter] for letter in letters] + [links]


def _ends_a_range(grammar: Statements) -> bool:
    """In "for all s, t" the t is a variable, and in "for all t, c > 0" the c begins another condition."""
    steps = 2
    while grammar.ahead(steps).kind == "name" and grammar.ahead(steps + 1).kind == ",":
        steps += 2
    if grammar.ahead(steps).kind == "name" and grammar.ahead(steps + 1).kind in ("end", ";", ":"):
        return True
    is_index = grammar.ahead(2).text in "ijklst" and grammar.ahead(3).kind in ("in", ">=", "!=")
    is_point = grammar.next.text in "uvwxyz" and grammar.ahead(2).text in "uvwxyz" and grammar.ahead(3).kind == "in"
    return not grammar.ahead(2).parts and (is_index or is_point)


def _facts(grammar: Statements) -> list[Node]:
    if grammar.sees("name", ":"):
        return _mapping(grammar)
    if grammar.sees("name", "to", "name", "to"):
        return _markov_chain(grammar)
    if grammar.sees("name", "perp", "name"):
        first, _, second = grammar.advance(), grammar.advance(), grammar.advance()
        pair = grammar.variable(first), grammar.variable(second)
        if grammar.take("given", "|"):
            return _as_chain([pair[0], grammar.variable(grammar.expect("name")), pair[1]])
        return [node("perp", *pair)]
    if grammar.sees("name", "cap", "name", "=", "empty"):
        first, _, second, _, _ = (grammar.advance() for _ in range(5))
        return _disjoint([grammar.variable(first), grammar.variable(second)])
    if _is_in_words(grammar):
        is_gradient = grammar.take("gradient")
        subjects = _subjects(grammar)
        centre = grammar.power() if grammar.take("-") else None  # as in X - mu sigma-subgaussian
        facts = _properties(grammar, subjects)
        if centre and {fact.label for fact in facts} != {"subgaussian"}:
            raise grammar.error("of a difference, only that it is sub-Gaussian is read")
        facts += [node("=", node("mean", subject, TRUE), centre) for subject in subjects if centre]
        if is_gradient and any(fact.label != "lipschitz" for fact in facts):
            raise grammar.error("of a gradient, only that it is Lipschitz is read")
        return [replace(fact, label="smooth") for fact in facts] if is_gradient else facts
    *others, last = _listed(grammar)
    links = grammar.chain(last)
    if links[0].kind not in _FACTS:
        raise grammar.unexpected("a relation, or a word such as random or convex")
    if any(DOTS in link.args for link in links):
        return _ordered_sequence(grammar, links)
    if _opens_a_shared_range(grammar, links):  # 0 < eps, delta < 1
        grammar.advance()
        upper = _facts(grammar)
        ends = (links[0].having(links[0].args[0], one.args[0]) for one in upper)
        return [*links, *ends, upper[0].having(links[0].args[1], upper[0].args[1]), *upper]
    own = replace(last, kind="set") if links[0].kind == "subset" else last
    if others and own not in links[0].args:
        raise grammar.error("state this of each name by itself")
    alike = (replace(one, kind="set") if links[0].kind == "subset" else one for one in others)
    shared = [links[0].having(*(one if side == own else side for side in links[0].args)) for one in alike]
    if links[0].kind == "sim" and grammar.sees(",", "property") and grammar.ahead(1).text in ("independent", "iid"):
        grammar.advance()
    return [*shared, *links, *_properties(grammar, [*others, last])]


def _ordered_sequence(grammar: Statements, links: list[Node]) -> list[Node]:
    r"""`a_1 \ge \dots \ge a_n > 0`. A bound at either end holds for every term up to the last."""
    terms = [side for link in links if DOTS in link.args for side in link.args if side != DOTS]
    is_one_sequence = all(one.kind == "name" and len(one.args) == 1 and one.label == terms[0].label for one in terms)
    is_one_way = len({link.label for link in links}) == 1 and all(link.kind in ("<", "<=") for link in links)
    has_start = any(side.args in ((ZERO,), (ONE,)) for link in links for side in link.args)
    if not (terms and is_one_sequence and is_one_way and has_start):
        raise grammar.error("dots are read between the terms of one sequence, from its first on")
    term, following = (terms[0].having(index) for index in (name("i"), node("add", name("i"), ONE)))
    inner = [link for link in links if all(side == DOTS or side.label == term.label for side in link.args)]
    sign = "<" if all(link.kind == "<" for link in inner) else "<="
    ends = (link for link in links if link not in inner)
    bounds = [link.having(*(term if side.label == term.label else side for side in link.args)) for link in ends]
    order = node(sign, following, term) if links[0].label else node(sign, term, following)
    lasts = [side.args[0] for link in inner for side in link.args if side.args and side.args[0].names][-1:]
    return [
        bound("all", fact, ["i"], [node("<" if fact is order else "<=", name("i"), last) for last in lasts])
        for fact in (order, *bounds)
    ]


def _is_in_words(grammar: Statements) -> bool:
    """Does a word come before any relation?"""
    depth = 0
    for token in grammar.tokens[grammar.index :]:
        depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
        if depth == 0 and token.kind in (*_WORDS, *_RELATIONS, ";"):
            return token.kind in _WORDS
    return False


def _mapping(grammar: Statements) -> list[Node]:
    r"""`f : X \to [0, 1]`."""
    function, _, _ = grammar.variable(grammar.advance()), grammar.advance(), grammar.set()
    grammar.expect("to")
    facts = [node("is", function, label="function"), node("is", function, grammar.set(), label="into")]
    return facts + _properties(grammar, [function])


def _markov_chain(grammar: Statements) -> list[Node]:
    chain = [grammar.variable(grammar.advance())]
    while grammar.take("to"):
        chain.append(grammar.variable(grammar.expect("name")))
    return [*_as_chain(chain), *_properties(grammar, [])]


def _as_chain(chain: list[Node]) -> list[Node]:
    links = (node("is", one, before, label="after") for before, one in pairwise(chain))
    return [*(node("is", one, label="random") for one in chain), *links]


def _disjoint(subjects: list[Node]) -> list[Node]:
    """Sets or events. Each lies outside those before it."""
    if len(subjects) == 1:
        return [node("is", subjects[0], label="disjoint")]
    sets = [replace(one, kind="set") for one in subjects]
    return [node("subset", one, node("not", node("in", name("#e"), other))) for other, one in combinations(sets, 2)]


def _listed(grammar: Statements) -> list[Node]:
    found = [grammar.side()]
    while grammar.take(",") or (DOTS in found[-1].parts and grammar.sees("name")):
        found.append(grammar.side())
    return _in_general(found)


def _in_general(subjects: list[Node]) -> list[Node]:
    r"""`x_1, \dots, x_n` is x with any index."""
    while place := next((at for at, one in enumerate(subjects) if DOTS in one.parts), 0):
        dots = subjects.pop(place)
        if dots == DOTS and place == len(subjects):
            subjects.append(subjects[-1])
        last = subjects.pop(place) if dots == DOTS else dots.args[-1]
        anywhere = last.mapped(lambda part: part.having(name("i")) if part.kind == "name" and part.args else part)
        before = [one for one in subjects[:place] if unbold(one).label != unbold(last).label]
        subjects = [*before, anywhere, *subjects[place:]]
    return subjects


def _opens_a_shared_range(grammar: Statements, links: list[Node]) -> bool:
    steps = 0
    while grammar.ahead(steps).kind == "," and grammar.ahead(steps + 1).kind == "name":
        steps += 2
    is_open = len(links) == 1 and links[0].kind[0] == "<" and not links[0].label and links[0].args[0].kind == "number"
    closes = grammar.ahead(steps).kind[0] == "<" and grammar.ahead(steps + 1).kind in ("number", "frac")
    return bool(steps) and is_open and links[0].args[1].kind == "name" and closes


def _subjects(grammar: Statements) -> list[Node]:
    r"""Names, such as `X_1, \dots, X_n`, `(a_t)`, `N(T)` or `\ell(\cdot, z)`."""
    subjects: list[Node] = []
    while not subjects or grammar.take(",", "and") or (subjects[-1] == DOTS and grammar.sees("name")):
        if grammar.take("dots"):
            subjects.append(DOTS)
        elif grammar.sees("(", "name", ",", "name", ")"):
            subjects.append(node("tuple", *grammar.arguments()))
        elif grammar.sees("(", "name", ")") or grammar.sees(r"\{", "name", r"\}"):
            subjects.append(grammar.variable(grammar.ahead(1)))
            grammar.index += 3
            grammar.take("subscript")
        else:
            subjects.append(grammar.variable(grammar.expect("name")))
            if grammar.take("^"):  # an iterate
                subjects[-1] = (plain := unbold(subjects[-1])).having(grammar.tex_argument(), *plain.args)
            after = grammar.tokens[min(grammar.closing(grammar.index) + 1, len(grammar.tokens) - 1)]
            if grammar.sees("(") and after.text not in _WITH_A_VALUE:
                role = "conditional" if grammar.mark_divider("|", "given") else ""
                call = grammar.arguments()
                subjects[-1] = node("call", subjects[-1], *call, label=role) if DOT in call else subjects[-1]
    return _in_general(subjects)


def _properties(grammar: Statements, subjects: list[Node]) -> list[Node]:
    """As in `f convex and L-smooth`, or `X, Y independent random variables`."""
    facts: list[Node] = []
    grammar.take("is")
    while _word_follows(grammar, after_word=bool(facts)):
        grammar.take(*_SEPARATORS)
        values = [] if grammar.next.kind in _WORDS else [grammar.side()]
        word = grammar.advance()
        label = word.text if word.kind == "property" else word.kind
        if bool(values) != (label in _WITH_A_VALUE):
            raise grammar.error("give its constant, as in L-smooth", word)
        if label == "apart":
            subjects, label = [*subjects, grammar.variable(grammar.expect("name"))], "independent"
        elif label == "copy":
            values = [grammar.variable(grammar.expect("name"))]
            subjects, label = [*subjects, *values], "iid"
        elif label == "disjoint":
            facts += _disjoint(subjects)
            continue
        elif label == "uniform":
            values = [grammar.set()]
        elif label == "on":
            _require_whole_space(grammar)
            continue
        elif label == "iid":  # all have the law of the first
            values = subjects[:1]
        facts += [fact for subject in dict.fromkeys(subjects) for fact in _meaning(label, subject, values)]
        if label in ("iid", "independent") and (grammar.sees_law() or grammar.take("sim")):  # i.i.d. Bernoulli(p)
            law = grammar.law()
            facts += [node("sim", subject, law) for subject in subjects]
    return facts


def _require_whole_space(grammar: Statements) -> None:
    """A property on an unspecified set is taken for one everywhere. On an interval, that would say more."""
    token, domain = grammar.next, grammar.set()
    if domain.kind != "set" and domain != REALS and domain.args[:1] != (REALS,) and domain.kind != "integers":
        raise grammar.error("a property on a part of the numbers is not read", token)


def _word_follows(grammar: Statements, *, after_word: bool) -> bool:
    """Perhaps after its constant. In `f convex, g L-smooth`, the second word has a subject of its own."""
    place = grammar.index + (after_word and grammar.next.kind in (",", "and"))
    is_joined, start = place > grammar.index, place
    while grammar.tokens[place].kind not in (*_WORDS, *_SEPARATORS, *_RELATIONS, "is", "end", "forall"):
        place = min(
            (grammar.closing(place) if grammar.tokens[place].kind in OPENERS else place) + 1, len(grammar.tokens) - 1
        )
    first, word = grammar.tokens[start], grammar.tokens[place]
    if word.kind not in _WORDS or place == start:
        return word.kind in _WORDS
    return word.text in _WITH_A_VALUE and not (is_joined and first.kind == "name" and place - start > 1)


def _meaning(word: str, subject: Node, values: list[Node]) -> list[Node]:
    """Of a word that only abbreviates relations, those relations."""
    if subject.kind == "tuple":
        if word != "iid":
            return [fact for one in subject.args for fact in _meaning(word, one, values)]
        return [node("sim", subject, Node("set", (), "D_pairs"))]
    match word:
        case "above" | "at_least":
            return [node("<" if word == "above" else "<=", ZERO, subject, label="swapped")]
        case "below":
            return [node("<", subject, ZERO)]
        case "real":
            return members(subject, REALS)
        case "unit":
            return [node("is", subject, label="vector"), node("=", node("norm", subject), ONE)]
        case "orthonormal" if len(unbold(subject).args) == 1:  # the rows of one orthogonal matrix
            rows = Node("name", (), f"#rows_{unbold(subject).label}")
            return [
                node("is", rows, label="orthogonal"),
                node("=", subject, node("entry", rows, *unbold(subject).args)),
            ]
        case "orthonormal":
            raise ValueError("orthonormal is read of a sequence of vectors, as in 'v_i orthonormal'")
        case "continuous":
            return [node("is", subject, label=one) for one in ("function", word)]
        case "uniform":
            return [node("sim", subject, node("law", *values, label="uniform"))]
        case "normal":
            return [node("sim", subject, node("law", ZERO, ONE, label="normal"))]
        case "centred":
            return [node("is", subject, label="random"), node("=", node("mean", subject, TRUE), ZERO)]
    return [node("is", subject, *values, label=word)]
