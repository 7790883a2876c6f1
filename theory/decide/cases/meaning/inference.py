"""Whether each name is a number, a vector or a matrix: from the conditions, or else from its use."""

from dataclasses import replace

from theory import ranges
from theory.decide.cases.meaning.kinds import MATRIX, MISFIT, NUMBER, ROW, VECTOR, Kinds
from theory.decide.cases.meaning.matrices import MATRIX_WORDS, as_of_matrices
from theory.decide.cases.meaning.sizes import find_sizes
from theory.decide.cases.meaning.text import Text
from theory.decide.cases.terms import (
    family_of,
    head_of,
    index_letters,
    places_of,
    references_in,
)
from theory.formulas.structure import COMPARISONS, INFINITY, ONE, ZERO, Node, name, node

_OF_NUMBERS = ("log", "exp", "floor", "ceil", "factorial", "binomial", "max", "min", "integers")
_OF_MATRICES = ("trace", "det", "eigenvalue", "eigenvalues", "singular", "singulars", "rank", "pinv", "psd", "pd")
_OF_KIND = {"vector": VECTOR, "distribution": VECTOR, "whole": NUMBER}
_OF_KIND |= dict.fromkeys(MATRIX_WORDS, MATRIX)
_MOST_ROUNDS = 30


def kinds_of(text: Text) -> Kinds:
    """Also completes the text: it gives each sum its upper limit, and marks transposes and identity matrices."""
    kinds = Kinds()
    _declare(kinds, text)
    _mark_transposes(kinds, text)
    _Inference(kinds, text).run()
    if MATRIX in kinds.ranks.values():
        text.change(
            lambda part: Node("identity", part.args) if part.kind == "name" and _is_identity(part, kinds) else part
        )
    for subject, value in text.equations() * 2:  # its value's kind may have become clear only after a first guess
        if family_of(subject) not in kinds.declared and _is_misfit(node("=", subject, value), kinds):
            kinds.ranks[family_of(subject)] = max(kinds.rank(value), NUMBER)
    if MATRIX in kinds.ranks.values():
        text.change(lambda part: as_of_matrices(part, kinds, text))
    if any(_is_misfit(part, kinds) for part in text.parts("add", *COMPARISONS)):  # so bars may be meant entry by entry
        text.change(
            lambda x: replace(x, kind="entrywise") if x.kind == "abs" and kinds.rank(x.args[0]) == VECTOR else x
        )
    if any(_is_misfit(part, kinds) for part in text.parts("add", *COMPARISONS)):
        raise ValueError(MISFIT)
    find_sizes(kinds, text)
    return kinds


def _is_misfit(part: Node, kinds: Kinds) -> bool:
    """Does it add or compare things of two kinds? Only a written 0 is of every kind."""
    return len({kinds.rank(one) for one in part.args if one != ZERO and one.kind != "law"}) > 1


def _is_identity(reference: Node, kinds: Kinds) -> bool:
    return reference.label == "I" and kinds.ranks.get(family_of(reference)) == MATRIX and len(reference.args) <= 1


def _declare(kinds: Kinds, text: Text) -> None:
    for fact in text.parts("in", "is"):
        subject, domain = fact.args[0], fact.args[-1]
        if subject.kind not in ("name", "call"):
            continue
        family = family_of(subject)
        if fact.kind == "is":
            rank = _OF_KIND.get(fact.label)
        elif domain.kind in ("power", "simplex"):
            kinds.sizes.setdefault(family, domain.args[1:] if domain.kind == "power" else domain.args)
            rank = len(domain.args) - 1 if domain.kind == "power" else VECTOR
        else:
            rank = NUMBER
        if rank is not None:
            kinds.declared.add(family)
            if kinds.ranks.setdefault(family, rank) != rank:
                raise ValueError(f"the conditions give {head_of(subject).spelling} two different kinds")
    parameters = (one for subject, _ in text.equations() if subject.kind == "call" for one in subject.args[1:])
    for one in (one for one in parameters if one.is_letter and one.label in text.tabled):  # f(x) = x(1) + x(2)
        kinds.ranks.setdefault(family_of(one), VECTOR)
    for one in (one for one in text.parts("name") if one.label in text.tabled and len(one.args) == 2):
        if name(one.label) in text.parts("name") and not any(
            x.label == one.label and len(x.args) == 1 for x in text.parts("name")
        ):
            kinds.ranks.setdefault((one.label, 0), MATRIX)  # Q, beside Q(s, a)
    for family in sorted(text.bold):
        if (family[0], family[1] - 1) not in text.bold or family[0][0].isupper() or ranges.is_vector(family[0]):
            kinds.ranks.setdefault(family, MATRIX if family[0][0].isupper() else VECTOR)


def _mark_transposes(kinds: Kinds, text: Text) -> None:
    """x^T is a power only if T stands elsewhere too, or x is known to be a number."""
    _mark_primes(kinds, text)
    raised = [part for part in text.parts("pow") if part.args[1] == name("T")]
    stands_alone = sum(part == name("T") for part in text.parts("name")) == len(raised)

    def is_transposed(base: Node) -> bool:
        labels = [head_of(one).label for one in references_in([base]) if kinds.ranks.get(family_of(one)) != NUMBER]
        looks_so = any(ranges.is_vector(label) or ranges.is_matrix(label) for label in labels)
        return bool(
            kinds.rank(base) or any(base.find("gradient")) or (looks_so and (stands_alone or base.kind == "name"))
        )

    text.change(
        lambda p: (
            node("transpose", p.args[0])
            if p.kind == "pow" and p.args[1] == name("T") and is_transposed(p.args[0])
            else p
        )
    )


def _mark_primes(kinds: Kinds, text: Text) -> None:
    """x' is a transpose if x is said to be a vector or a matrix, and x' is always followed by a factor."""
    leading = [one for part in text.parts("mul") for one in part.args[:-1] if one.kind == "name"]

    def marked(part: Node) -> Node:
        if part.kind != "name" or not part.label.endswith("_prime") or family_of(part) in kinds.declared:
            return part
        plain = replace(part, label=part.label.removesuffix("_prime"), spelling=part.spelling.removesuffix("'"))
        return node("transpose", plain) if kinds.rank(plain) and leading.count(part) == names.count(part) else part

    names = text.parts("name")
    text.change(marked)


class _Inference:
    def __init__(self, kinds: Kinds, text: Text) -> None:
        self.kinds, self.ranks, self.rank = kinds, kinds.ranks, kinds.rank
        self.parts = list(dict.fromkeys(part for formula in text.formulas for part in formula.parts))
        self.may_guess = False
        self.numbers = {(letter, 0) for letter in index_letters(text.formulas) - text.arguments}
        for part in self.parts:
            operands = part.args if part.kind in _OF_NUMBERS else part.args[1:] if part.kind in ("div", "pow") else ()
            if part.kind in ("<", "<=") and any(one.kind in ("number", "norm", "abs") for one in part.args):
                operands = part.args
            self.numbers |= {family_of(one) for one in operands if one.kind == "name"}

    def run(self) -> None:
        """What follows for certain is settled before each guess."""
        for _ in range(_MOST_ROUNDS):
            before = dict(self.ranks)
            for part in self.parts:
                self._visit(part)
            if self.ranks == before and self.may_guess:
                return
            self.may_guess = self.ranks == before

    def _visit(self, part: Node) -> None:
        kind, args = part.kind, part.args
        if kind in ("add", "hadamard", "inner", "kl", "tv", "renyi", *COMPARISONS):
            for product in (one for one in args if one.kind == "mul"):
                self._apply(product.args)
            ranks = [self._settled_rank(one) for one in args[: 2 if kind == "renyi" else None]]
            is_law = kind in ("kl", "tv", "renyi") and not part.label and all(map(self._is_open, args[:2]))
            wanted = next(
                filter(None, ranks), VECTOR if is_law or (kind in ("inner", "hadamard") and self.may_guess) else NUMBER
            )
            for one in args[: len(ranks)] if wanted else ():
                self._expect(one, wanted)
        elif kind in _OF_MATRICES or (kind == "norm" and part.label in ("F", "op", "nuclear", "entries")):
            for one in args[: 1 if kind == "norm" else None]:
                is_form = one.kind == "mul" and one.args[0].kind == "transpose" and ranges.is_vector(one.args[-1].label)
                if not (kind == "trace" and is_form):  # x^T A x is a number
                    self._expect(one, MATRIX)
        elif kind == "law" and part.label == "normal" and any(map(ranges.is_matrix, args[1].labels)):
            self._expect(args[1], MATRIX)
        elif kind == "copies":
            self._expect(args[0], VECTOR)
        elif kind == "diagonal" and self.may_guess:
            self._expect(args[0], self._usual(args[0]))
        elif kind == "norm":
            if args[1:] and not ranges.is_order(args[1].label) and args[1].labels - {"p", "q"}:
                self._expect(args[1], MATRIX)
            if self.may_guess and not self.rank(args[0]):
                self._expect(args[0], VECTOR if args[1:] in ((ONE,), (INFINITY,)) else self._usual(args[0]))
        elif kind in ("transpose", "entry") and self.may_guess and not self.rank(args[0]):
            self._expect(args[0], self._usual(args[0]) if kind == "transpose" else len(args) - 1)
        elif kind == "mul":
            self._close(part.args)
        elif kind == "call":
            for other in self.parts:
                if other.kind == "call" and family_of(other) == family_of(part):
                    for ours, theirs in zip(places_of(part), places_of(other), strict=True):
                        if rank := self.rank(theirs):
                            self._expect(ours, rank)

    def _settled_rank(self, formula: Node) -> int:
        """A b is a matrix only for as long as b may yet turn out to be a vector."""
        product = formula.args[0] if formula.kind == "neg" else formula
        if product.kind == "mul" and self.rank(product) == MATRIX and not self.may_guess:
            names = references_in([product.args[-1]])
            if any(self._is_open(one) and not ranges.is_matrix(head_of(one).label) for one in names):
                return NUMBER
        return self.rank(formula)

    def _usual(self, formula: Node) -> int:
        """A matrix if all its terms are named as matrices are, and otherwise a vector."""
        named = [one for one in references_in([formula]) if self._is_open(one) and not ranges.is_coefficient(one.label)]
        return MATRIX if named and all(ranges.is_matrix(head_of(one).label) for one in named) else VECTOR

    def _is_open(self, formula: Node) -> bool:
        """May it yet turn out to be a vector or a matrix?"""
        if formula.kind in ("name", "call"):
            return family_of(formula) not in self.ranks and family_of(formula) not in self.numbers
        if formula.kind == "add":
            return all(map(self._is_open, formula.args))
        if formula.kind == "gradient":
            return self._is_open(formula.args[0].args[1])
        if formula.kind in ("neg", "div", "sum", "mean", "transpose") or _may_be_matrix_power(formula):
            return self._is_open(formula.args[0])
        return formula.kind == "mul" and not self.rank(formula) and any(map(self._is_open, formula.args))

    def _expect(self, formula: Node, rank: int) -> None:
        kind, args = formula.kind, formula.args
        if kind in ("name", "call"):
            if self._is_open(formula) and rank != ROW:
                self.ranks[family_of(formula)] = rank
        elif kind in ("add", "neg", "div", "sum", "mean", "integral") or (
            kind in ("pow", "prod", "exp") and rank == MATRIX
        ):
            for one in args if kind == "add" else args[:1]:
                self._expect(one, rank)
        elif kind == "transpose":
            self._expect(args[0], {VECTOR: ROW, ROW: VECTOR}.get(rank, rank))
        elif kind == "gradient":
            self._expect(args[0].args[1], VECTOR)
        elif kind == "mul" and self.rank(formula) != rank and self.may_guess:
            self._choose(args, rank)

    def _choose(self, factors: tuple[Node, ...], rank: int) -> None:
        """Which factor makes the product a vector or a matrix?"""
        if any(one.kind == "transpose" and not self.rank(one) for one in factors):
            return
        candidates = [one for one in factors if self._is_open(one)]
        likely = [one for one in candidates if not (one.kind == "name" and ranges.is_coefficient(one.label))]
        if not (candidates := likely or candidates):
            return
        matrices = [one for one in candidates if self._usual(one) == MATRIX]
        if rank == VECTOR:
            chosen = next((one for one in reversed(candidates) if one not in matrices), candidates[-1])
            self._expect(chosen, VECTOR)
            matrices = [one for one in matrices if one is not chosen]
        for one in matrices or (candidates[-1:] if rank == MATRIX else []):
            self._expect(one, MATRIX)
        unsettled = (one for one in candidates if self._is_open(one) and one.kind == "name")
        if not likely or any(not ranges.is_label(one.label) for one in unsettled):
            doubt = "it is unclear which factors are vectors or matrices; give their kinds, as in x \\in \\mathbb{R}^d"
            self.kinds.guesses[doubt] = Node("flat")
        self.may_guess = False

    def _apply(self, factors: tuple[Node, ...]) -> None:
        """The b of A b is a vector."""
        last = factors[-1]
        if last.kind == "name" and ranges.is_vector(last.label) and MATRIX in map(self.rank, factors[-2:-1]):
            self._expect(last, VECTOR)

    def _close(self, factors: tuple[Node, ...]) -> None:
        """A row asks for a vector after it, as in x^T A y, or before it, as in x y^T. A matrix asks for one after."""
        self._apply(factors)
        ranks = [self.rank(one) for one in factors]
        for place, rank in enumerate(ranks if self.may_guess else ()):
            after = [one for one in factors[place + 1 :] if self.rank(one) or self._is_open(one)]
            if rank == ROW and not after and VECTOR not in ranks:
                self._choose(factors[:place], VECTOR)
            elif rank == ROW and after:
                for one in after:
                    if self.rank(one) == VECTOR:
                        break
                    self._expect(one, usual := self._usual(one))
                    if usual == VECTOR and self.rank(one) == VECTOR:
                        break
            elif rank == MATRIX and after and not self.rank(after[0]):
                usual = self._usual(after[0])
                if usual == MATRIX or any(ranges.is_vector(label) for label in after[0].labels):
                    self._expect(after[0], usual)


def _may_be_matrix_power(formula: Node) -> bool:
    if formula.kind != "pow" or formula.args[1].kind != "number":
        return False
    return formula.args[1].label in ("-1", "1/2", "-1/2") or formula.args[0].label in ("A", "Sigma", "Lambda")
