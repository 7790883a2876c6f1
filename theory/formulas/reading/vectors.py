"""The structure of linear algebra: norms, inner products and matrices, and the functions that need no brackets."""

import re
from contextlib import suppress
from dataclasses import replace

from theory.formulas.reading.cursor import BRACKETS
from theory.formulas.reading.names import Lexeme
from theory.formulas.reading.quantities import spelled
from theory.formulas.reading.structures import FONT_WORDS, Structures
from theory.formulas.structure import INFINITY, ONE, Node, node

_OF_ONE_FACTOR = ("trace", "det", "sign", "cosh", "sinh", "tanh", "cos", "sin", "diagonal")
_NAMED_NORMS = {"F": "F", "op": "op", "TV": "TV", "tv": "TV", "*": "dual", "star": "dual", "ast": "dual"}
_NAMED_NORMS |= dict.fromkeys(("nuc", "tr"), "nuclear") | {"Fro": "F", "fro": "F", "2to2": "op"}
_OF_MATRICES = {"1to1": ("op", ONE), "inftytoinfty": ("op", INFINITY), "max": ("entries", INFINITY)}
_NAMES_A_NORM = re.compile(r"\\(?:psi|text|math(?:rm|sf)|operatorname)|L[_^]")
_HILBERT = re.compile("(?:math)?(?:cal|scr|bb)H")


class Vectors(Structures):
    factor_starts = Structures.factor_starts | {
        "||",
        "norm",
        "langle",
        "inner",
        "eigenvalue",
        "matrix",
        *_OF_ONE_FACTOR,
    }

    def atom(self) -> Node:
        token = self.next
        if self.take("||"):
            return self._norm(self.enclosed("||")[0])
        if self.take("norm"):
            return self._norm(self.tex_argument())
        if self.take("inner"):
            return node("inner", *(self.formula_in(text) for text in token.parts))
        if self.sees("langle"):
            self._part_at_bars()
            self.advance()
            values = self.enclosed("rangle", commas=True)
            if len(values) == 3 and "|" in self.since(token):  # <x|A|y>
                values[1:] = [node("mul", *values[1:])]
            if len(values) != 2:
                raise self.error("an inner product takes two vectors", token)
            weight = self._weight(self.take("subscript"))
            return node("inner", values[0], node("mul", weight, values[1]) if weight else values[1])
        if self.take(*_OF_ONE_FACTOR):
            return self._of_one_factor(token)
        if self.take("matrix"):
            return self._matrix(token)
        if self.take("eigenvalue"):
            matrix, which = self.atom(), "min" if "min" in token.text else "max"
            if "sigma" in token.text:
                return node("singular", matrix, label=which)
            return node("eigenvalue", matrix, label=which)
        return super().atom()

    def _part_at_bars(self) -> None:
        places = list(self.outermost(self.index))
        if all(self.tokens[place].kind != "," for place in places):
            for place in (place for place in places if self.tokens[place].kind in ("|", "given")):
                self.tokens[place] = replace(self.tokens[place], kind=",")

    def _of_one_factor(self, token: Lexeme) -> Node:
        power = self.tex_argument() if self.take("^") else None  # cos^2 x
        if power and not power.label.isdigit():
            raise self.error("an inverse function is not read", token)

        def applied(operand: Node) -> Node:
            value = node(token.kind, operand)
            if token.kind == "cos" and operand.kind == "tuple" and len(operand.args) == 2:  # of the angle between them
                value = node("div", node("inner", *operand.args), node("mul", *(node("norm", x) for x in operand.args)))
            return node("pow", value, power) if power else value

        def unbracketed(operand: Node) -> Node:
            if operand.kind != "call" or [one.kind for one in operand.args[1:]] != ["add"]:
                return applied(operand)
            doubt = ValueError(f"ambiguous: put the argument of {token.text} in brackets")  # as in det V (1 + x)
            return self.guessed(doubt, node("mul", applied(operand.args[0]), operand.args[1]), applied(operand))

        if self.next.kind in BRACKETS:
            return applied(self.atom())
        return self.without_brackets(token, token.text, unbracketed)  # type: ignore[no-any-return]

    def _matrix(self, token: Lexeme) -> Node:
        """One column is a vector, and so is one row with commas, as a tuple is."""
        lines = filter(str.strip, token.text.split(r"\\"))
        rows = [self.inside(line.replace("&", ","), Structures.listed) for line in lines]
        if all(len(row) == 1 for row in rows):
            return node("vector", *self.undotted([row[0] for row in rows], "list", token))
        if rows[1:]:
            return node("matrix", *(node("vector", *row) for row in rows))
        entries = self.undotted(rows[0], "list", token)
        return node("transpose", node("vector", *entries)) if "&" in token.text else node("tuple", *entries)

    def _norm(self, inside: Node) -> Node:
        power = self.suffixed(ONE, self.advance()) if self._is_raised_first() else None
        script = self.take("subscript")
        word = FONT_WORDS.sub("", script.text) if script else ""
        if not script or word in _NAMED_NORMS or _HILBERT.fullmatch(word):
            norm = node("norm", inside, label=_NAMED_NORMS.get(word, ""))
        elif word in _OF_MATRICES:
            norm = node("norm", inside, _OF_MATRICES[word][1], label=_OF_MATRICES[word][0])
        else:
            norm = self._other_norm(inside, script.text)
        return power.having(norm, power.args[1]) if power else norm

    def _other_norm(self, inside: Node, script: str) -> Node:
        """Its subscript is an order or a matrix. Any other makes it a function, which a condition may define."""
        with suppress(ValueError):
            order = self.formula_in(re.sub(r"^\\ell_", "", script))
            if not _NAMES_A_NORM.search(script):
                return node("norm", inside, order)
        label = "norm_" + FONT_WORDS.sub("", spelled(script))
        return node("call", Node("name", (), label, rf"\|\cdot\|_{{{script}}}"), inside, label="function")

    def _weight(self, script: Lexeme | None) -> Node | None:
        """The matrix in the subscript of an inner product, unless that only names the space."""
        word = FONT_WORDS.sub("", script.text) if script else ""
        if not script or word in ("F", "2") or _HILBERT.fullmatch(word):
            return None
        return self.formula_in(script.text)

    def _is_raised_first(self) -> bool:
        after = self.closing(self.index + 1) + 1 - self.index if self.sees("^") else 0
        return bool(after) and self.ahead(after).kind == "subscript"
