"""The structure of what binds a variable: sums, extremes, integrals, derivatives and limits."""

import itertools
import re
from collections.abc import Callable
from dataclasses import replace

from theory.formulas.reading.cursor import BRACKETS
from theory.formulas.reading.names import Lexeme
from theory.formulas.reading.sets import Sets, members
from theory.formulas.reading.structures import CLOSERS, OPENERS, SIGNS, unbold
from theory.formulas.structure import INFINITY, ONE, REALS, ZERO, Node, name, node

_BINDERS = ("sum", "prod", "sup", "least", "any", "all", "argmin")
_ENDS_A_SIDE = {*SIGNS, *CLOSERS, "end", ",", ";", ":", "in", "given", "versus", "forall", "and", "cup", "cap"}
_ANY_INDEX, _ENTRY, _NO_INDEX = re.compile("(?s).*"), re.compile(r"[ij1-9,\s]+"), re.compile("")
_MEASURES = ("mu", "nu", "P", "Q", "pi", "rho")
_WHOLE_SPACE = re.compile(r"\s*(?:\\Omega|\\Theta|X|\\math(?:cal|bb)\s*\{?[RXYZ]\}?(?:\^\w)?)?\s*")
_NATURAL = re.compile(r"\bN\}?\s*$")
_DESCRIBED = re.compile(r"\\\{((?:(?!\\[{}]).)*(?::|\\colon)(?:(?!\\[{}]).)*)\\\}")  # \{i : a_i > 0\}, as a subscript


class Binders(Sets):
    factor_starts = Sets.factor_starts | {*_BINDERS, "integral", "derivative", "gradient", "limit", "count"}

    def atom(self) -> Node:
        readers = {"integral": self._integral, "derivative": self._derivative, "gradient": self._gradient}
        readers |= {"limit": self._limit, "count": self._count, **dict.fromkeys(_BINDERS, self._binder)}
        if self.sees("|") and self.sees_set(self.index + 1):
            readers["|"] = self._count
        if self.next.text in ("max", "min") and self._has_colon(self.index + 1):
            readers["function"] = self._binder
        if self.next.kind not in readers:
            return super().atom()
        with self.nested():
            return readers[self.next.kind](self.advance())

    def plain_set(self) -> Node:
        if not (token := self.take("any", "all")):
            return super().plain_set()
        constraints = self._constraints_of(token)
        return bound(token.kind, self.power_set(), variables_in(constraints), constraints)

    def _has_colon(self, opener: int) -> bool:
        kinds = (self.tokens[place].kind for place in self.outermost(opener))
        return self.tokens[opener].kind == r"\{" and not {":", "given"}.isdisjoint(kinds)

    def _count(self, token: Lexeme) -> Node:
        collection = self.set()
        if token.kind == "|":
            self.expect("|")
        variable = collection.label if collection.kind == "such" else "#e"
        return node("sum", ONE, *members(name(variable), collection), label=variable)

    def _binder(self, token: Lexeme) -> Node:
        if not (token.parts and token.parts[0].strip()):
            return self._without_subscript(token)
        constraints = self._constraints_of(token)
        plain = _with_plain_variable(constraints[0], self.scope)
        constraints = [one.mapped(plain) for one in constraints]
        variables = variables_in(constraints) or self._unnamed_variables(constraints[0], token)
        if [one.label for one in constraints[0].names] == ["i", "j"] and "j" not in self.scope:
            variables = ["i", "j"]  # a sum over pairs
        first, outer, self.scope = self.next, self.scope, (*self.scope, *variables)
        body = self._term(token, variables).mapped(plain)
        self.scope = outer
        if variables == ["i", "j"] and "j" not in body.labels:
            variables = ["i"]
        if not variables:
            raise self.error("say what this runs over", token)
        if token.kind == "argmin" and "max" in token.text:
            body = -body
        if token.kind == "prod" and (body.kind == "mul" or (body.kind == "div" and first.kind != "frac")):
            return self._product(token, body, variables, constraints)
        return bound(token.kind, body, variables, constraints)

    def _unnamed_variables(self, constraint: Node, token: Lexeme) -> list[str]:
        """A sum over y_i = 1 runs over i, and a maximum over y_1 + y_2 = 1 over y."""
        indexed = [one for one in constraint.names if one.args]
        indices = {index.label for one in indexed for index in one.args if index.is_letter} & {*"ijt"} - {*self.scope}
        found = indices if token.kind in ("sum", "prod") else {one.label for one in indexed}
        return [*found] if len(found) == 1 else []

    def sum(self, first: Node) -> Node:
        """A bar with limits, as in F(t) |_0^1, evaluates all the terms before it."""
        value = super().sum(first)
        while token := self.take("evaluated"):
            value = super().sum(self._evaluated(value, token))
        return value  # type: ignore[no-any-return]

    def _evaluated(self, body: Node, token: Lexeme) -> Node:
        ends = [self.inside(text, Sets.chain)[0] for text in token.parts if text]
        named = {one.args[0].label for one in ends if one.kind == "="} or body.labels & {*"stuxy"}
        if len(named) != 1:
            raise self.error("say for which name this is evaluated, as in |_{t=0}", token)
        variable, points = min(named), [one.args[1] if one.kind == "=" else one for one in ends]
        low, *high = (
            node("limit", body, x, label=variable) if x == INFINITY else body.replaced({variable: x}) for x in points
        )
        return node("add", *high, -low) if high else low

    def _product(self, token: Lexeme, body: Node, variables: list[str], constraints: list[Node]) -> Node:
        """The last factors, if they do not depend on its index, may stand outside it."""
        count = max((place + 1 for place, one in enumerate(body.args) if one.labels & {*variables}), default=0)
        if count in (0, len(body.args)) and (count or body.args[-1].kind != "prod"):
            return bound("prod", body, variables, constraints)
        count = count or len(body.args) - 1
        whole = body.having(bound("prod", node("mul", *body.args[:count]), variables, constraints), *body.args[count:])
        if body.args[count].kind == "prod":
            return whole
        doubt = self.error("ambiguous: put brackets around all that the product runs over", token)
        return self.guessed(doubt, whole, bound("prod", body, variables, constraints))

    def _constraints_of(self, token: Lexeme) -> list[Node]:
        scope = self.scope
        if letter := re.match(r"\s*\\?(e|pi)\s*(?:$|\\in)", token.parts[0]):  # an edge or a policy, and no constant
            self.scope = (*scope, letter[1])
        described = _DESCRIBED.fullmatch(token.parts[0].strip())
        constraints = self.inside(described[1] if described else token.parts[0], Sets.constraints)
        self.scope = scope
        if not token.parts[1]:
            return [self._perhaps_from_zero(one, token) for one in constraints]
        last = self.formula_in(token.parts[1])
        if not any(one.kind == "=" or one.is_letter for one in constraints):
            return [node("in", name(x), node("integers", ONE, last)) for x in variables_in(constraints)] + constraints
        spans = (node("=", one, ONE) if one.is_letter else one for one in constraints)
        return [
            node("in", one.args[0], node("integers", one.args[1], last)) if one.kind == "=" else one for one in spans
        ]

    def _perhaps_from_zero(self, constraint: Node, token: Lexeme) -> Node:
        """For many authors, the natural numbers begin with 0."""
        if not (_NATURAL.search(token.parts[0]) and constraint.args[1:] == (node("integers", ONE, INFINITY),)):
            return constraint
        first = self.guessed(self.error("ambiguous: say whether the natural numbers begin with 0", token), ONE, ZERO)
        return constraint.having(constraint.args[0], node("integers", first, INFINITY))

    def _without_subscript(self, token: Lexeme) -> Node:
        r"""\max\{a_i : i \le n\}, or a sum whose terms have one index."""
        if self._has_colon(self.index):
            with self.bracket():
                body, _, constraints = self.side(), self.advance(), self.constraints()
            kind = {"max": "sup", "min": "least"}.get(token.text, token.kind)
            return bound(kind, body, [body.label] if body.is_letter else variables_in(constraints), constraints)
        body = self.product()
        indices = {index.label for one in body.names for index in one.args if index.is_letter} - {*self.scope}
        if token.kind != "sum" or len(indices) != 1 or token.parts[1]:
            raise self.error("say what this runs over", token)
        return node("sum", body, label=indices.pop())

    def _term(self, token: Lexeme, variables: list[str]) -> Node:
        """One product, and the further terms that would otherwise leave the variable unbound."""
        terms = [self.product()]
        is_subtracted = self.tokens[self.tokens.index(token) - 1].kind == "-"
        has_whole = not {*map(name, variables)}.isdisjoint(terms[0].parts)
        ahead = self._terms_ahead(variables, _ANY_INDEX if not has_whole else _NO_INDEX if is_subtracted else _ENTRY)
        count = max((place + 1 for place, speaks in enumerate(ahead) if speaks), default=0)
        if count and token.kind in ("sum", "prod", "derivative") and not all(ahead):
            raise self.error(f"ambiguous: put brackets around all that {variables[0]} runs over", token)
        for _ in range(count):
            terms.append(self.product() if self.advance().kind == "+" else -self.product())
        return node("add", *terms) if count else terms[0]

    def _terms_ahead(self, variables: list[str], own: re.Pattern[str]) -> list[bool]:
        """Whether each of the coming terms speaks of one of the variables, up to a term that binds it anew.

        Beside a variable w, a name w_i is an entry of it if its index is one of its `own`. An iterate w_t is not.
        """
        found: list[bool] = []
        if self.next.kind not in ("+", "-"):
            return found
        depth, bars = 0, {"|": False, "||": False}
        for token in self.tokens[self.index :]:
            outside = depth == 0 and not any(bars.values())
            if outside and (token.kind in _ENDS_A_SIDE or token.kind == self._closer):
                break
            depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
            if token.kind in bars:
                bars[token.kind] = not bars[token.kind]
            if outside and token.kind in ("+", "-"):
                found.append(False)
            if token.kind in (*_BINDERS, "derivative") and not found[-1] and self._names(token.parts[0], variables):
                return found[:-1]
            is_namesake = token.kind == "name" and not all(map(own.fullmatch, token.parts))
            found[-1] |= self._speaks_of(replace(token, text="") if is_namesake else token, variables)
        return found

    def _speaks_of(self, token: Lexeme, variables: list[str]) -> bool:
        scripts = [token.text] if token.kind == "subscript" else token.parts
        return (token.kind == "name" and token.text in variables) or any(self._names(one, variables) for one in scripts)

    def _names(self, script: str, variables: list[str]) -> bool:
        """Whether a subscript or a limit has one of them. A prime or a hat makes another name."""
        if not any(character.isalpha() for character in script):
            return False
        try:
            tokens = type(self)(f"${script}$", self.notation).tokens
        except ValueError:  # words
            return False
        return any(self._speaks_of(one, variables) for one in tokens if script not in one.parts)

    def _integral(self, token: Lexeme) -> Node:
        body = ONE if self.sees("differential") else self.side()
        variable, measure = (self.formula_in(text) if text else None for text in self.expect("differential").parts)
        assert variable is not None
        if all(token.parts) and not measure:
            limits = (part.rpartition("=")[2] for part in token.parts)  # also written as those of a sum are
            return node("integral", body, *map(self.formula_in, limits), label=variable.label)
        if token.parts[1]:
            raise self.error("an integral needs both of its limits, and no measure beside them", token)
        calls = body.mapped(lambda part: part.args[2] if part.kind == "either" else part)
        is_point = any(variable in call.args[1:] for call in calls.find("call"))
        if variable.label in _MEASURES and not (measure or is_point) and _is_region(token.parts[0], body, variable):
            return node("against", body, variable, *self._region(token.parts[0]), label="#e")
        domain = self.inside(token.parts[0], Sets.set) if token.parts[0] else REALS
        only_called = calls.parts.count(variable) == sum(call.args[1:].count(variable) for call in calls.find("call"))
        if only_called and (domain.kind == "set" or domain == REALS):
            # Functions that are constant on a few cells of size 1 are among those that it speaks of.
            inside = members(variable, domain) if domain.kind == "set" else []
            if measure:
                return node("mean", body, node("and"), node("sim", variable, replace(measure, kind="set")))
            return node("sum", body, *inside, label=variable.label)
        if measure or domain.kind != "interval" or not (token.parts[0] or any(body.find("exp", "call"))):
            raise self.error("an integral needs both of its limits", token)
        return node("integral", body, *domain.args, label=variable.label)

    def _region(self, script: str) -> list[Node]:
        r"""The whole space, a named part of it, or a statement such as p > q."""
        if _WHOLE_SPACE.fullmatch(script):
            return []
        if re.search(r"[<>]|\\[lg]e", script):
            return self.inside(re.sub(r"^\s*\\\{(.*)\\\}\s*$", r"\1", script), Sets.constraints)
        return members(name("#e"), self.inside(script, Sets.set))

    def _limit(self, token: Lexeme) -> Node:
        def approach(grammar: Binders) -> tuple[Node, Node]:
            variable, _, point = grammar.side(), grammar.expect("to"), grammar.side()
            return variable, point

        variable, point = self.inside(re.sub(r"\^\{?\+\}?\s*$", "", token.parts[0]), approach)
        if not variable.is_letter or point not in (INFINITY, ZERO):
            raise self.error("a limit is read only at 0 or at infinity", token)
        return node("limit", self._term(token, [variable.label]), point, label=variable.label)

    def _derivative(self, token: Lexeme) -> Node:
        variable = unbold(self.formula_in(token.parts[0]))
        body = unbold(self.formula_in(token.parts[1])) if token.parts[1] else self.product()
        if variable.kind != "name":
            raise self.error("a derivative is taken by a name", token)
        if body.kind == "name" and token.parts[1] and self.sees("("):  # df/dx (x)
            body = node("call", body, *self.arguments(), label="function")
            if len(body.args) == 2 and variable.is_letter:
                return node("gradient", body, label=token.text)
            if variable.label not in {unbold(point).label for point in body.args[1:]}:
                raise self.error("it is unclear by which argument this derivative is taken", token)
        for _ in range(int(token.text)):
            body = node("slope", body, variable)
        return body

    def _gradient(self, token: Lexeme) -> Node:
        below, above = token.parts
        if above not in ("", "2"):
            raise self.error("only a gradient and a Hessian are read", token)
        is_wrapped = self.sees("{", "name", "}", "(")
        if is_wrapped or self.sees("name", "("):
            self.take("{")
            callee, _, at = unbold(self.variable(self.advance())), self.take("}"), self.arguments()
            call = node("call", callee, *at, label="function")
            gradient = node("gradient", call, label=above or "1")
            variable = unbold(self.formula_in(below)) if below else None
            if variable is None or (variable.label in ("x", "w", "theta") and variable not in map(unbold, at[1:])):
                return gradient
            if variable.label in ("i", "j", "k") and not above:
                return node("entry", gradient, variable)
            if variable.is_letter and variable.label in call.labels and not above:
                return node("derivative", call, variable, label=variable.label)
        elif below and not above and self.next.kind in ("name", "||", "function", "langle", *BRACKETS):
            variable, body = self.formula_in(below), self.power()
            if variable.is_letter and variable.label in body.labels:
                return node("derivative", body, variable, label=variable.label)
        elif not (below or above) and self.sees("function"):  # of log f(x), by the one argument in it
            body = self.power()
            if (
                len(points := {unbold(x) for call in body.find("call") for x in call.args[1:]}) == 1
                and min(points, key=str).is_letter
            ):
                return node("derivative", body, *points, label=min(points, key=str).label)
        elif not (below or above) and self.sees("name") and "nabla" in token.text:  # at a point that is understood
            function = unbold(self.variable(self.advance()))
            return Node("name", function.args, f"nabla_{function.label}", rf"\nabla {function.spelling}")
        elif below and not above:  # a name, as the gradient of round t is
            return Node("name", tuple(self.indices(below)), "nabla", r"\nabla")
        raise self.error("write a gradient with its function and its point", token)


def _is_region(script: str, body: Node, letter: Node) -> bool:
    r"""In \int_{[0, 1]} \mu^2 d\mu, the letter is a number."""
    without_ratios = body.mapped(lambda part: ONE if part.kind == "slope" else part)
    return letter.label not in without_ratios.labels and not re.match(r"\s*[(\[]", script)


def _with_plain_variable(constraint: Node, scope: tuple[str, ...]) -> Callable[[Node], Node]:
    r"""The n_k of \sum_{n_k = 1}^t is one letter. In \sum_{y_i = 1}, which has no upper limit, it is i that runs."""
    subject = constraint.args[0] if constraint.kind == "in" else ONE
    is_listed = constraint.kind == "in" and constraint.args[1].kind == "set" and subject.labels & {*"ijt"} - {*scope}
    if subject.kind != "name" or not subject.args or is_listed:
        return lambda part: part
    label = "_".join(part.label or part.kind for part in subject.parts)
    letter = Node("name", (), label, f"{subject.spelling}_{{{','.join(x.spelling or x.label for x in subject.args)}}}")
    return lambda part: letter if part == subject else part


def variables_in(constraints: list[Node]) -> list[str]:
    """Those that are listed or given a set, or else the inner ones of a chain, or else the first that is named."""
    plain = [one.mapped(unbold) for one in constraints]
    subjects = [one.args[0] if one.kind in ("in", "sim") else one for one in plain]
    subjects = [part for one in subjects for part in (one.args if one.kind == "tuple" else [one])]
    if listed := [one.label for one in subjects if one.is_letter]:
        return list(dict.fromkeys(listed))
    links = [one.args[::-1] if one.label == "swapped" else one.args for one in plain]
    inner = [a[1] for a, b in itertools.pairwise(links) if len(a) == 2 and a[1:] == b[:1]]
    named = [one for side in links[0] for one in side.names][:1]
    return [one.label for one in inner or named if one.is_letter]


def bound(kind: str, body: Node, variables: list[str], constraints: list[Node]) -> Node:
    """One binder for each variable. A constraint goes to the innermost variable that it speaks of."""
    left = [one for one in constraints if one.kind not in ("name", "bold", "tuple")]
    for variable in reversed(variables):
        own = [one for one in left if variable in one.labels or variable == variables[0]]
        left = [one for one in left if one not in own]
        body = node(kind, body, *own, label=variable)
    return body
