"""The structure of chance: events, probabilities, expectations and information. This completes the grammar."""

import re
from dataclasses import replace

from theory.formulas.reading.binders import Binders, bound, variables_in
from theory.formulas.reading.cursor import BRACKETS
from theory.formulas.reading.ellipses import DOTS
from theory.formulas.reading.names import Lexeme
from theory.formulas.reading.sets import all_of, members
from theory.formulas.reading.structures import SIGNS, in_base
from theory.formulas.structure import TRUE, TWO, Node, name, node

_AVERAGES = ("mean", "variance", "chance")
_CASE_WORDS = re.compile(
    r"\\(?:text|mbox|textrm)\s*(?:\{\s*(?:if|for|when)\s*\}|(?=\{[^{}]*\$))|\b(?:if|for|when)\b|[.,]\s*$"
)


class Statements(Binders):
    factor_starts = Binders.factor_starts | {*_AVERAGES, "covariance", "indicator", "cases"}

    def negated(self) -> Node:
        if not (quantifier := self.take("exists", "forall")):
            return super().negated()
        constraints = self.chain()
        if not self.take(":", ","):
            raise self.unexpected("a colon")
        with self.nested():
            body = self.formula()
        return bound("any" if quantifier.kind == "exists" else "all", body, variables_in(constraints), constraints)

    def atom(self) -> Node:
        token = self.next
        if self.take(*_AVERAGES):
            with self.nested():
                return self._average(token)
        if self.take("covariance"):
            with self.bracket():
                x, _, y = self.side(), self.expect(","), self.side()
            means = [node("mean", part, TRUE) for part in (node("mul", x, y), x, y)]
            return node("add", means[0], -node("mul", *means[1:]))
        if self.take("indicator"):
            return self._indicator(token)
        if self._sees_iverson():
            return node("indicator", self._event()[0])
        if self._sees_measure():
            return self._measure()
        if self.take("cases"):
            return self._cases(token)
        if self.in_divergence and self.sees_law():
            return self.law()
        return super().atom()

    def _sees_iverson(self) -> bool:
        """[a = b] is 1 or 0."""
        kinds = (self.tokens[place].kind for place in self.outermost(self.index))
        return self.sees("[") and not {*SIGNS, "in"}.isdisjoint(kinds)

    def _sees_measure(self) -> bool:
        r"""\mathcal{D}(\{x : h(x) = 1\}), or \mathcal{D}^m(A)."""
        opener = self.index + (3 if self.sees("name", "^", "name", "(") else 1)
        if (self.next.text, self.next.font) != ("D", "cal") or self.tokens[opener].kind != "(":
            return False
        inside = self.tokens[opener + 1]
        return self.sees_set(opener + 1) or (inside.text[:1].isupper() and self.closing(opener) == opener + 2)

    def _measure(self) -> Node:
        token = self.advance()
        is_sample = bool(token.parts) or bool(self.take("^") and self.advance())
        with self.bracket():
            collection = self.set()
        law = Node("set", (), "D_sample" if is_sample else "D_cal", r"\mathcal{D}^m" if is_sample else r"\mathcal{D}")
        point = name("S" if is_sample else "x")
        return node("mean", node("indicator", all_of(members(point, collection))), TRUE, node("sim", point, law))

    def _cases(self, token: Lexeme) -> Node:
        parts = []
        for row in filter(str.strip, token.text.split(r"\\")):
            value, _, when = (_CASE_WORDS.sub("", text) for text in row.partition("&"))
            is_rest = re.search(r"otherwise|else|o\.w", when)
            parts += [self.formula_in(value), TRUE if is_rest else self.inside(f"({when})", Statements._event)[0]]
        return node("cases", *parts)

    def applied_name(self, token: Lexeme) -> Node:
        kinds = {self.tokens[place].kind for place in self.outermost(self.index)}
        holds_event = kinds & {*SIGNS, "in", "notin", "cup", "cap", "without", "not", "exists", "forall", "any", "all"}
        if token.text == "P" and holds_event:
            return self._average(replace(token, kind="chance", parts=(*token.parts, "", "")[:2]))
        if token.parts and token.text.islower() and self._sees_iverson():
            return self.variable(token)
        if token.text == "I" and holds_event and not token.parts:
            return node("indicator", self._event()[0])
        if token.text in ("H", "I") and not token.parts and (self.mark_divider("|", "given") or ";" in kinds):
            return self._information(token)
        outer, self.in_event = self.in_event, False
        value = super().applied_name(token)
        self.in_event = outer
        return value

    def _information(self, token: Lexeme) -> Node:
        outer, self.in_event = self.in_event, False
        with self.bracket():
            first = self._variables_listed()
            second = self._variables_listed() if token.text == "I" and self.expect(";") else []
            self.in_event = True
            given = self._variables_listed() if self.take("given") else []
        self.in_event = outer
        whole = node("entropy", node("tuple", *first), node("tuple", *given))
        if second:
            whole = node("add", whole, -node("entropy", node("tuple", *first), node("tuple", *second, *given)))
        return in_base(whole, self.plain_base())

    def _variables_listed(self) -> list[Node]:
        listed = [part for one in self.listed() for part in (one.args if one.kind == "tuple" else [one])]
        return self.undotted(listed, "list", self.last)

    def _event(self) -> tuple[Node, Node]:
        """What a bracket holds, and what that is conditioned on."""
        self.mark_divider("|", "given")
        places = list(self.outermost(self.index))
        if sum(self.tokens[place].kind in SIGNS for place in places) > 1:  # X > 1 \vee Y > 1 is no maximum
            for place in places:
                kind = self.tokens[place].kind
                self.tokens[place] = replace(self.tokens[place], kind={"vee": "cup", "wedge": "cap"}.get(kind, kind))
        outer, self.in_event = self.in_event, True
        with self.bracket():
            parts = self.listed()
            given = node("tuple", *self._variables_listed()) if self.take("given") else TRUE
        self.in_event = outer
        return all_of(parts), given

    def _indicator(self, token: Lexeme) -> Node:
        if self.next.kind in BRACKETS and not token.parts[0]:
            return node("indicator", self._event()[0])
        if not token.parts[0] or token.parts[0] in ("d", "n", "K"):
            return name("I") if "I" in token.text else Node("ones")
        if self.sees("("):
            raise self.error("write an indicator with its event alone", token)
        event = re.sub(r"^\s*\\mathrm\s*\{(.*[<>=].*)\}\s*$", r"\1", token.parts[0])
        return node("indicator", self.inside(f"({event})", Statements._event)[0])

    def _average(self, token: Lexeme) -> Node:
        if token.parts[1].strip() == "2" and self.next.kind in BRACKETS:
            return node("pow", self._average(replace(token, parts=(token.parts[0], ""))), TWO)
        if token.parts[1]:
            raise self.error("a superscript on an expectation is not read", token)
        script = token.parts[0].strip()
        script = script[2:-2] if script.startswith(r"\{") and script.endswith(r"\}") else script
        over = [one for one in self.inside(script, Statements.constraints) if DOTS not in one.parts] if script else []
        over = [one for one in over if one.kind != "in" or one.args[1].kind != "integers"]  # i = 1, ..., n
        over = [part for one in over for part in (one.args if one.kind == "tuple" else [one])]
        is_bracketed = self.next.kind in BRACKETS
        after = self.ahead(self.closing(self.index) + 1 - self.index).kind
        goes_on = after in ("^", "transpose") or (after in self.factor_starts and after not in _AVERAGES)
        doubt = self.error("ambiguous: put square brackets around all that the expectation applies to, and no more")
        if token.kind != "chance" and (not is_bracketed or (token.kind == "mean" and self.sees("(") and goes_on)):
            first, body, given = self.next, self.product(), TRUE
            squared = body.kind == "pow" and body.args[0].kind == "add"  # E(X - m)^2
            if (is_bracketed and not squared) or (body.kind in ("mul", "div") and not _is_evident_product(body, first)):
                if not body.args:
                    raise doubt
                narrow = body.having(node(token.kind, body.args[0], TRUE, *over), *body.args[1:])
                if body.kind == "mul" and body.args[1].kind == "mean":
                    return narrow
                return self.guessed(doubt, node(token.kind, body, TRUE, *over), narrow)
        else:
            body, given = self._event()
            if token.kind == "mean" and body.kind == "add" and self.take("^"):  # E[X - m]^2
                power = self.tex_argument()
                inside = node("mean", node("pow", body, power), given, *over)
                return self.guessed(doubt, inside, node("pow", node("mean", body, given, *over), power))
        if token.kind == "chance":
            return node("mean", node("indicator", body), given, *over)
        return node(token.kind, body, given, *over)


def _is_evident_product(body: Node, first: Lexeme) -> bool:
    """In E X Y the expectation may end after X. In E X E Y that makes no difference, and nobody writes E[1/n] Y."""
    return first.kind in ("frac", "number") or all(part.kind in ("mean", "number") for part in body.args[1:])
