r"""The structure of relations, events, sets and laws.

statement = conjunction {(cup | or) conjunction}
chain     = formula {sign formula} | formula in set | formula ~ law

Membership in a union, a difference or a set such as \{i : a_i > 0\} is spelled out as a statement about its parts.
"""

from dataclasses import replace
from fractions import Fraction

from theory.formulas.reading.cursor import BRACKETS
from theory.formulas.reading.names import Lexeme
from theory.formulas.reading.structures import SIGNS, unbold
from theory.formulas.reading.vectors import Vectors
from theory.formulas.structure import DOT, INFINITY, ONE, REALS, ZERO, Node, name, node, number, related

_OPERATIONS = {"cup": "or", "cap": "and", "without": "without"}
_LAWS = {
    **dict.fromkeys(("N", "Normal"), "normal"),
    **dict.fromkeys(("Ber", "Bern", "Bernoulli"), "bernoulli"),
    **dict.fromkeys(("Bin", "Binom", "Binomial"), "binomial"),
    **dict.fromkeys(("Poi", "Pois", "Poisson"), "poisson"),
    **dict.fromkeys(("Lap", "Laplace"), "laplace"),
    **dict.fromkeys(("U", "Unif", "Uniform", "unif"), "uniform"),
}
_WEIGHTS = ("pi", "mu", "nu", "rho", "sigma")  # with arguments, as in pi(. | s), these are no named laws
_PARAMETERS = {"normal": (2,), "bernoulli": (1,), "poisson": (1,), "binomial": (2,), "laplace": (1, 2)}
_ELEMENT = name("#e")


class Sets(Vectors):
    def formula(self) -> Node:
        return self._joined("or", "cup") if self.in_event else super().formula()

    def side(self) -> Node:
        return super().formula()  # type: ignore[no-any-return]

    def _joined(self, kind: str, sign: str) -> Node:
        parts: list[Node] = []
        while not parts or self.take(sign, *(["and", "without"] if kind == "and" else [])):
            is_removed = bool(parts) and self.last.kind == "without"
            part = self._joined("and", "cap") if kind == "or" else self.negated()
            parts.append(node("not", part) if is_removed else part)
        return node(kind, *parts) if parts[1:] else parts[0]

    def negated(self) -> Node:
        if self.take("not"):
            with self.nested():
                return node("not", self.negated())
        return all_of(self.chain())

    def chain(self, left: Node | None = None) -> list[Node]:
        """The links of a < b <= c, or a formula alone."""
        left, links = left or self.side(), []
        if self.sees("in", "argmin") or self.sees("in", "gradient"):  # one of them, if there are several
            self.advance()
            return [node("=", left, self.side())]
        if self.sees("in", "name") and self.ahead(1).text == "S" and self.ahead(1).font == "bb":
            return self._symmetric(left)
        if self.take("in"):
            return members(left, self.set())
        if self.take("notin"):
            return [node("not", all_of(members(left, self.set())))]
        if self.take("sim"):
            return [node("sim", left, self.law())]
        if self.take("subset"):
            return self._inclusion(left, "subset")
        if self.sees("=") and left.kind == "name" and not self.in_event and self._sees_named_event():
            return self._named_event(left)
        if self.sees("=") and left.kind == "name" and not self.in_event and self._sees_named_set():
            self.advance()
            return self._inclusion(left, "same")
        while sign := self.take(*SIGNS):
            right = self.atom() if sign.kind == "=" and self.sees("number", "dots") else self.side()
            if sign.kind == "=" and self._sees_dots():  # t = 1, ..., T
                return [node("in", left, self._counted([right]))]
            links.append(related(left, sign.kind, right))
            left = right
        return links or [left]

    def _symmetric(self, matrix: Node) -> list[Node]:
        r"""\mathbb{S}^d with one or two plus signs below. Without them it may be a sphere."""
        _, token = self.advance(), self.advance()
        word = {"+": "psd", "++": "pd"}.get("".join(token.parts))
        if not word or not self.take("^"):
            raise self.error("this set is not known", token)
        size = self.tex_argument()
        return [node(word, ZERO, matrix), node("in", matrix, node("power", REALS, size, size))]

    def _inclusion(self, left: Node, kind: str) -> list[Node]:
        if left.kind != "name":
            raise self.error("only a name is read as a subset")
        return [node(kind, replace(left, kind="set"), all_of(members(_ELEMENT, self.set())))]

    def constraints(self) -> list[Node]:
        """A subscript such as `i, j = 1`, `1 <= i <= n` or `i : a_i > 0`."""
        found: list[Node] = []
        while not found or self.take(",", ":", ";", "given"):
            listed = not found or self.last.kind == ","
            links = self.chain()
            if self.last.kind == "dots" and self.sees("name"):  # the comma after the dots is missing
                links += self.chain()
            if listed and links[0].kind in ("=", "in", "sim"):
                found = [links[0].having(one, links[0].args[1]) if one.kind == "name" else one for one in found]
            found += links
        return found

    def set(self) -> Node:
        found = self.power_set()
        while self.next.kind in _OPERATIONS or (self.next.text == r"\times" and self.ahead(1).kind != "number"):
            if self.in_event and self.next.kind in ("cup", "cap") and self._sees_another_event():
                break
            found = node(_OPERATIONS.get(self.advance().kind, "product"), found, self.power_set())
        return found

    def _sees_another_event(self) -> bool:
        """In x in A cup y in B, the cup joins events."""
        return self.next.text.strip(r"\tex{} ") in ("or", "and") or self.ahead(2).kind in ("in", "notin", *SIGNS)

    def power_set(self) -> Node:
        token = self.next
        with self.nested():
            found = self.plain_set()
        if self.take("positive"):
            return _from(found, "+")
        if not self.take("^"):
            return found
        sizes = self.tex_argument()
        if sizes.label in ("c", "C"):
            return node("not", found)
        if sizes.kind == "abs" or sizes.label.endswith("_cal"):  # one entry for each element
            sizes = size_of(sizes.args[0] if sizes.kind == "abs" else sizes)
        is_matrix = sizes.kind == "mul" and any(sign in self.since(token) for sign in (r"\times", "×", " x "))
        if is_matrix:
            sizes = sizes.having(*(one for one in sizes.args if one != name("x")))
        if is_matrix and len(sizes.args) != 2:
            raise self.error("this set is not known", token)
        return node("power", found, *(sizes.args if is_matrix else [sizes]))

    def plain_set(self) -> Node:
        token = self.next
        if self.take("empty"):
            return node("finite")
        if self.sees(r"\{") and self._is_described(self.index):
            self.mark_divider("|", "given")
            with self.bracket():
                constraints = self.constraints()
            variable = next(constraints[0].find("name"))
            return node("such", *(one for one in constraints if one != variable), label=variable.label)
        if self.take(r"\{", "{"):
            return self._listed_set(BRACKETS[token.kind])
        if self.take("[", "("):
            low = self.side()
            if token.kind == "[" and self.take("]"):
                return node("integers", ONE, low)
            if token.kind == "[" and self._sees_dots():
                counted, _ = self._counted([low]), self.expect("]")
                return counted
            _, high, closer = self.expect(","), self.side(), self.take("]", ")") or self.expect("]")
            return node("interval", low, high, label=token.kind + closer.kind)
        if not self.take("name"):
            raise self.unexpected("a set")
        if token.text == "Delta":
            return self._simplex(token)
        if token.text == "N_star":
            return node("integers", ONE, INFINITY)
        is_standard = token.font or not self.source.is_latex or (token.text == "R" and self.sees("^"))
        if token.text in ("R", "N", "Z") and (token.font != "cal" or self.sees("^")) and is_standard:
            whole = node("integers", ONE if token.text == "N" else -INFINITY, INFINITY)
            found = REALS if token.text == "R" else whole
            return _from(found, token.parts[0]) if token.parts else found
        named = unbold(self.variable(token))
        places = self.arguments() if self.sees("(") else []
        if named.kind == "pi":
            named = Node("name", (), "pi", r"\pi")
        if named.kind != "name":
            raise self.error("this set is not known", token)
        return replace(named, kind="set", args=(*named.args, *places))

    def sees_set(self, start: int) -> bool:
        """Does something begin there that can only be a set?"""
        first = self.tokens[start]
        after = self.tokens[min((self.closing(start) if first.kind in BRACKETS else start) + 1, len(self.tokens) - 1)]
        is_joined = first.kind in ("name", "[", r"\{") and after.kind in _OPERATIONS
        return is_joined or first.kind in ("any", "all") or (first.kind == r"\{" and self._is_described(start))

    def _sees_named_event(self) -> bool:
        r"""After the = of a name: \{X > t\}, or a union or an intersection of such."""
        start = self.index + 1 + (self.ahead(1).kind in ("any", "all"))
        if self.tokens[min(start, len(self.tokens) - 1)].kind != r"\{":
            return False
        kinds = {self.tokens[place].kind for place in self.outermost(start)}
        is_collection = self._is_described(start) and kinds & {":", "given", "|"}
        return bool(kinds & {*SIGNS, "in", "notin"}) and not is_collection

    def _named_event(self, event: Node) -> list[Node]:
        self.advance()
        self.in_event = True
        statement = self.formula()
        self.in_event = False
        return [node("=", event, node("indicator", statement))]

    def _sees_named_set(self) -> bool:
        r"""After the = of a name: also \{1, \dots, n\}."""
        return self.sees_set(self.index + 1) or self.sees("=", r"\{", "number", ",")

    def _is_described(self, opener: int) -> bool:
        r"""Is it a set such as \{i : a_i > 0\}, whose variable comes first?"""
        kinds = [self.tokens[place].kind for place in self.outermost(opener)]
        return kinds[:1] == ["name"] and kinds[1:2] in (["in"], [":"], ["given"], ["|"], ["<="])

    def _sees_dots(self) -> bool:
        return self.sees(",", "dots") or self.sees(",", "number", ",", "dots") or self.sees("dots")

    def _counted(self, values: list[Node]) -> Node:
        """The rest of 1, 2, ..., n."""
        while self.take(",") and not self.sees("dots"):
            values.append(self.side())
        self.expect("dots")
        self.take(",")
        steps = [Fraction(value.label) for value in values if value.kind == "number"]
        if values[len(steps) :][1:] or any(x != steps[0] + i for i, x in enumerate(steps)):
            raise self.error("the dots must stand for consecutive whole numbers")
        return node("integers", values[0], INFINITY if self.next.kind in ("end", r"\}", ";") else self.side())

    def _listed_set(self, closer: str) -> Node:
        values: list[Node] = []
        while not values or self.take(","):
            both, value = self.take("pm"), self.side()
            values += [-value, value] if both else [value]
            if self.sees(",", "dots"):
                found, _ = self._counted(values), self.expect(closer)
                return found
        self.expect(closer)
        return node("finite", *values)

    def _simplex(self, token: Lexeme) -> Node:
        sizes = [self.formula_in(script) for script in token.parts]
        if self.take("^"):
            sizes.append(self.tex_argument())
        elif self.sees("("):
            with self.bracket():
                sizes.append(self.side())
        sizes = [size_of(one) if one.label.endswith("_cal") else one for one in sizes]
        is_less_one = sizes and sizes[0].kind == "add" and sizes[0].args[1:] == (-ONE,)  # named for its dimension
        return node("simplex", *(sizes[0].args if is_less_one else sizes)[:1])

    def sees_law(self) -> bool:
        return self.next.text in _LAWS and self.ahead(1).kind in BRACKETS

    def law(self) -> Node:
        r"""A named one, the uniform one on a set, or a name such as D, p_t or P(\cdot | s)."""
        is_word = len(self.next.text) > 1 and self.next.text.isalpha() and self.next.text not in _WEIGHTS
        if is_word and not self.sees_law() and self.ahead(1).kind == "(":  # the name is then just random
            self.advance()
            self.arguments()
            return node("law", label="unknown")
        if not self.sees_law():
            found = self.set()
            if found.kind == "set" and DOT in found.args:
                return found.having(*(place for place in found.args if place != DOT))
            return found if any(found.find("set")) else node("law", found, label="uniform")
        token, is_round = self.advance(), self.sees("(")
        if (label := _LAWS[token.text]) == "uniform":
            if is_round and self.ahead(1).kind in ("[", r"\{"):
                with self.bracket():
                    return node("law", self.set(), label=label)
            return node("law", self.set(), label=label)
        if len(parameters := self.arguments()) not in _PARAMETERS[label]:
            raise self.error("this law takes other parameters", token)
        if label == "laplace" and len(parameters) == 1:
            parameters.insert(0, ZERO)
        return node("law", *parameters, label=label)


def size_of(collection: Node) -> Node:
    return Node("name", (), f"|{collection.label}|", f"|{collection.spelling}|")


def all_of(parts: list[Node]) -> Node:
    return node("and", *parts) if len(parts) != 1 else parts[0]


def members(element: Node, collection: Node) -> list[Node]:
    """What it means to lie in the set."""
    match collection.kind, collection.args:
        case "and", (first, second):
            return [*members(element, first), *members(element, second)]
        case "or", (first, second):
            return [node("or", all_of(members(element, first)), all_of(members(element, second)))]
        case "without", (first, second):
            return [*members(element, first), node("not", all_of(members(element, second)))]
        case "not", (other,):
            return [node("not", all_of(members(element, other)))]
        case "any" | "all", (each, *constraints):
            return [collection.having(all_of(members(element, each)), *constraints)]
        case "such", constraints:
            return [one.replaced({collection.label: element}) for one in constraints]
        case "product", (first, second) if element.kind == "tuple" and len(element.args) > 1:
            *rest, last = element.args
            return [*members(element.having(*rest) if rest[1:] else rest[0], first), *members(last, second)]
        case "power", (each, size) if element.kind == "tuple" and size == number(len(element.args)):
            return [fact for one in element.args for fact in members(one, each)]
        case "product", _:
            raise ValueError("a product of sets is read only after a tuple of names")
    return [node("in", element, collection)]


def _from(numbers: Node, script: str) -> Node:
    """The part of a set of numbers that a subscript such as + or >= 0 leaves."""
    script = "".join(script.split())
    is_closed = script in ("0", r"\ge0", r"\geq0")
    if not (is_closed or script in ("+", "++", ">0")) or numbers.kind not in ("integers", "interval"):
        raise ValueError("this set is not known")
    if numbers.kind == "integers":
        return numbers.having(number(0 if is_closed else 1), INFINITY)
    return node("interval", ZERO, INFINITY, label="[)" if is_closed else "()")
