"""A question's formulas, while their meaning is settled step by step."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from theory.decide.cases.terms import Family, Guess, head_of, is_declaration, parts_of
from theory.formulas.structure import BINDERS, Node

ANY_SIZE = Node("size")  # the upper limit of a sum that states none
SHAPES = ("convex", "concave", "strong", "smooth", "lipschitz", "steady", "rises", "falls")  # steady: in its Hessian
MATRIX_FORMS = frozenset({"orthogonal", "stochastic", "diagonal", "projection"})  # each is drawn in its own way
RANDOM = frozenset({"random", "independent", "iid", "signs", "event"})


@dataclass
class Text:
    """The claim, then the conditions."""

    formulas: list[Node]
    unlikely: tuple[str, ...] = ()  # the ambiguities of which the second reading is taken
    base: Node = field(default=Node("e"))  # of the logarithm in an entropy
    bold: set[Family] = field(default_factory=set)
    arguments: set[str] = field(default_factory=set)  # those that have become indices of their function
    tabled: set[str] = field(default_factory=set)  # the names whose arguments were read as indices, as in p(i)
    assumed: list[str] = field(default_factory=list)  # what the answer must say was taken for granted
    guesses: list[list[Guess]] = field(default_factory=list)  # the alternatives for each open point
    confined: list[tuple[Node, Node]] = field(default_factory=list)  # each member of a set that nothing describes
    projected: list[tuple[Node, Node]] = field(default_factory=list)  # each convex set, with its radius
    unmet: list[Node] = field(default_factory=list)  # the conditions that cases meet only in part, or not at all
    doubts: list[str] = field(default_factory=list)  # why a counterexample may be none
    ambiguities: list[str] = field(default_factory=list)  # why it may be one to another formula

    @property
    def claim(self) -> Node:
        return self.formulas[0]

    @property
    def facts(self) -> list[Node]:
        return self.formulas[1:]

    def change(self, change: Callable[[Node], Node]) -> None:
        """Each part of each formula, inner ones first."""
        count = len(self.formulas)
        self.formulas[:count] = [_spelled(one.mapped(change), one.spelling) for one in self.formulas[:count]]

    def restate(self, change: Callable[[Node], list[Node]]) -> None:
        """Each condition, as none or several."""
        count = len(self.formulas)
        self.formulas[1:count] = [_spelled(new, fact.spelling) for fact in self.facts for new in change(fact)]

    def imply(self, *facts: Node) -> None:
        """Conditions that the notation itself brings."""
        self.formulas += [fact for fact in dict.fromkeys(facts) if fact not in self.formulas]

    def either(self, ambiguity: str, likely: Node, other: Node) -> Node:
        self.ambiguities.append(ambiguity)
        return other if ambiguity in self.unlikely else likely

    def parts(self, *kinds: str) -> list[Node]:
        return parts_of(self.formulas, *kinds)

    def declared(self, *words: str) -> set[str]:
        return {head_of(fact.args[0]).label for fact in self.parts("is") if fact.label in words}

    def arrays(self, *axes: int) -> set[str]:
        """The names that a condition puts into a space with one of these numbers of axes, or else with any."""
        spaces = (fact.args for fact in self.facts if is_declaration(fact))
        return {subject.label for subject, space in spaces if not axes or len(space.args) - 1 in axes}

    def only_calls(self, callee: Node) -> bool:
        """Does a bracket follow it wherever it stands?"""
        calls = [call for call in self.parts("call") if call.args[0] == callee]
        products = [x for x in self.parts("either") if x.args[2].kind == "call" and x.args[2].args[0] == callee]
        return self.parts("name").count(callee) == len(calls) + len(products)

    def bound(self) -> set[str]:
        return {part.label for part in self.parts(*BINDERS)}

    def equations(self) -> list[tuple[Node, Node]]:
        """Each name or call that a condition equates with something, and that formula."""
        pairs = (fact.args for fact in map(unquantified, self.facts) if fact.kind == "=")
        return [(subject, value) for subject, value in pairs if subject.kind in ("name", "call")]

    def reached(self, formula: Node) -> set[str]:
        """Its names, with those of their definitions."""
        found = {*formula.labels}
        for subject, value in self.equations() * 2:
            found |= value.labels if head_of(subject).label in found else set()
        return found

    def defined(self, kind: str) -> set[str]:
        return {head_of(subject).label for subject, _ in self.equations() if subject.kind == kind}


def _spelled(formula: Node, spelling: str) -> Node:
    return formula if formula.spelling == spelling else replace(formula, spelling=spelling)


def unquantified(fact: Node) -> Node:
    return unquantified(fact.args[0]) if fact.kind in ("all", "each") else fact


def hidden(label: str, spelling: str = "") -> Node:
    """A name that the author did not write. Without a spelling, no answer shows it."""
    return Node("name", (), label if spelling else f"#{label}", spelling)
