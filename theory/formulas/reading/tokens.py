"""From text to tokens: signs, numbers, commands, and the quantities that count as one variable."""

import itertools
import re
from collections.abc import Collection
from dataclasses import replace

from theory.formulas.greek import GREEK, greek_name
from theory.formulas.hidden import wrapper_named
from theory.formulas.reading import quantities, vocabulary
from theory.formulas.reading.names import COMMAND, STYLES, Lexeme, NameReader
from theory.formulas.reading.quantities import BLANK, NORM_BAR, spelled
from theory.formulas.reading.source import Source
from theory.formulas.reading.vocabulary import FUNCTIONS

_NUMBER = re.compile(r"(?:[0-9]+(?:_[0-9]{3})*(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_DEFINED_AS = re.compile(r":=|≔|\\(?:triangleq|coloneqq|doteq)(?![A-Za-z])")
_UNEQUAL = re.compile(r"!=(?!=)|\\not\s*=|≠")
_SIGN = re.compile(r"\*\*|<=|>=|==|\\[{}]|[-+*/^_!|,()\[\]{}<>=.;]")
_SOFT_O = re.compile(r"(?:~ ?O|O~|O-?tilde|[sS]oft-?O|\\(?:tO|tildeO|Otilde|softO))(?=\s*[(\\])")
_PROPERTY = re.compile(
    r"(?:(?:is|are) +(?:an? +)?)?(?:(?P<constant>constants?|fixed)|(?P<whole>integers?|whole)"
    r"|(?P<above>(?:strictly +)?positive)|(?P<at_least>non-?negative)|(?P<below>negative)|(?P<real>reals?)"
    r"|(?P<rises>non-?decreasing|increasing|increases)|(?P<falls>non-?increasing|decreasing|decreases))\b"
)
_BINDER = re.compile(r"\\(?:sum|prod|sup)(?![A-Za-z])|[∑∏]|\\(?:max|min|inf)(?=\s*(?:\\limits\s*)?_)")
_AVERAGE = re.compile(
    r"(?:\\(?:mathbb|mathbf|mathrm|mathsf|operatorname)\s*(?:\{\s*(?:[EP]|Pr|Var)\s*\}|[EP])|\\Pr(?![A-Za-z]))"
    r"|(?:[EP]|Pr|Var)(?=\s*(?:\\left|\\[bB]igg?l?)?\[)"
)
_OPENER = re.compile(r"[(\[]|\\\{")
_DERIVATIVE = re.compile(  # by a count or by eps, it is more likely a factor d that cancels
    r"\\[dt]?frac\s*\{\s*d(?:\^\{?\d\}?)?(?![_^'])(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
    r"\s*\{\s*d\s*(?:[a-cfghp-z]|\\(?!log|ln|sqrt|exp|epsilon|varepsilon|delta)[a-z]+)(?:_\{[^{}]*\}|_\w)?\s*(?:\^\{?\d\}?)?\s*\}"
)
_ROUGHLY = re.compile(r"<<|>>|->|[≲≳≪≫≍≈∼→]|\\(?:lesssim|gtrsim|ll|gg|asymp|approx|sim|simeq|propto|to)(?![A-Za-z])")
_STATES_AND_ACTIONS = re.compile(r"\\mathrm\{SA\}")  # the sizes of a decision process, often set upright
_OLD_FONT = re.compile(r"\{\s*\\(cal|rm|sf|bf|it)\s+([A-Za-z]+)\s*\}")

_NUMBER_SETS = ("R", "RR", "reals", "Reals", "N", "NN", "Z", "ZZ")  # as most preambles define them
_SIGNS = {
    **{"cdot": "*", "times": "*", "ast": "*", "div": "/", "slash": "/", "lbrace": r"\{", "rbrace": r"\}"},
    **{"lbrack": "[", "rbrack": "]", "lt": "<", "gt": ">", "lor": "vee", "land": "wedge", "infty": "inf"},
    **dict.fromkeys(("vert", "lvert", "rvert", "mid"), "|"),
    **dict.fromkeys(("le", "leq", "leqslant"), "<="),
    **dict.fromkeys(("ne", "neq"), "!="),
    **dict.fromkeys(("ge", "geq", "geqslant"), ">="),
    **dict.fromkeys(("frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac"), "frac"),
    **dict.fromkeys(("binom", "dbinom", "tbinom"), "binom"),
    **{name: name for name in ("sqrt", "over", "choose", "vee", "wedge", "in")},
    **{name: name for name in ("lceil", "rceil", "lfloor", "rfloor")},
}


def tokenize(source: Source, declared: Collection[str]) -> list[Lexeme]:
    tokens = Lexer(source, declared).run()
    while tokens and tokens[-1].kind in (".", ",", ";"):  # the punctuation of the sentence around it
        tokens.pop()
    _require_one_reading(source, tokens)
    return [*tokens, Lexeme("end", "", len(source.text), len(source.text))]


def _require_one_reading(source: Source, tokens: list[Lexeme]) -> None:
    """Refuse letters that are one name in one place and a product in another, and an index outside its sum."""
    letters = "".join(token.text if token.kind == "name" and len(token.text) == 1 else " " for token in tokens)
    for place, token in enumerate(tokens):
        word = token.text
        if token.kind in ("name", "word") and len(word) > 1 and word not in GREEK and word in letters:
            raise source.ambiguity("*".join(word), rf"\mathrm{{{word}}} throughout", token.start)
        clause = itertools.takewhile(lambda t: t.kind not in (",", ";"), tokens[place + 1 :] if token.parts else ())
        later = (t for t in clause if t.kind in ("name", "quantity") and not t.parts)
        if stray := next((other for other in later if token.parts[0] in re.split(r"[\W_]+", other.text)), None):
            raise source.error(f"ambiguous: put brackets around all that {token.parts[0]} runs over", stray.start)


class Lexer(NameReader):
    in_bars = False

    def run(self) -> list[Lexeme]:
        tokens: list[Lexeme] = []
        while True:
            self.at = self.jumps.get(self.at, self.at)
            self.take(BLANK)
            if self.at == len(self.text):
                return tokens
            if quantity := self.quantity():
                tokens.append(quantity)
                continue
            tokens += self.next()
            self.in_bars ^= tokens[-1].kind == "|"
            if tokens[-1].kind in ("name", "word"):
                tokens[-1] = self.with_statement(self.with_suffixes(tokens[-1]))

    def next(self) -> list[Lexeme]:
        start, character = self.at, self.text[self.at]
        if self.take(_SOFT_O):
            return [Lexeme("name", "O_tilde", start, self.at)]
        if (words := _PROPERTY.match(self.text, start)) and words[0] not in self.declared:
            self.at = words.end()
            return [Lexeme(words.lastgroup or "", words[0], start, self.at)]
        if _DERIVATIVE.match(self.text, start):
            raise self.source.error("derivatives are not supported", start)
        if self.take(_STATES_AND_ACTIONS):
            return [Lexeme("name", letter, start, self.at) for letter in "SA"]
        if rough := self.take(_ROUGHLY):
            problem = f"{rough[0]} is not exact; give a bound alone, or a condition such as n <= c*d, c constant"
            raise self.source.error(problem, start)
        if old := self.take(_OLD_FONT):
            return [self.styled(old[1], old[2], start)]
        if number := self.take(_NUMBER):
            if self.source.is_latex and (euler := re.fullmatch("([2-9]e)([-+][0-9]+)", number[0])):
                raise self.source.ambiguity(f"{euler[1]} {euler[2]}", f"{euler[1][0]}*10^{{{euler[2]}}}", start)
            return [Lexeme("number", number[0], start, self.at)]
        if self.take(_DEFINED_AS):
            return [Lexeme("=", "=", start, self.at)]
        if self.take(_UNEQUAL):
            return [self.unequal(start)]
        if sign := self.take(_SIGN):
            return [Lexeme(sign[0], sign[0], start, self.at)]
        if command := self.take(COMMAND):
            return [self.command(command[1], start)]
        if character.isascii() and character.isalpha():
            return self.letters()
        self.at += 1
        if character in "√∛":
            return [Lexeme("function", "sqrt" if character == "√" else "cbrt", start, self.at)]
        if name := greek_name(character):
            if lost := re.match(r"[ε-ω]−[0-9]", self.source.quote(start, min(start + 3, len(self.text)))):
                raise self.source.ambiguity(f"{name}^-{lost[0][2]}", f"{name} - {lost[0][2]}", start)
            return [self.with_digits(Lexeme("name", name, start, self.at))]
        raise self.source.error(f"unexpected character {character!r}", start)

    def unequal(self, start: int) -> Lexeme:
        """TeX's writers type n!=6 for a factorial, and so may anyone who puts a space after it only."""
        glued = self.text[start] == "!" and not self.text[start - 1].isspace()
        if glued and (self.source.is_latex or self.text[self.at : self.at + 1].isspace()):
            raise self.source.ambiguity(r"\ne", "a space between the factorial and =", start)
        return Lexeme("!=", "!=", start, self.at)

    def command(self, name: str, start: int) -> Lexeme:
        if name in _SIGNS:
            return Lexeme(_SIGNS[name], "\\" + name, start, self.at)
        if name in STYLES:
            return self.styled(name, self.argument(), start)
        if name in GREEK and name.startswith("var") and GREEK[name] != "eps":  # \phi and \varphi may be two variables
            return replace(self.word(name, start, self.at), font="variant")
        if name in GREEK or name in FUNCTIONS or name in vocabulary.WORDS or name in vocabulary.OPERATORS:
            return self.word(name, start, self.at)
        if name in ("O", "bigO", "BigO", "bigo", "bigOh", "Oh"):
            return Lexeme("name", "O", start, self.at)
        if macro := re.fullmatch(r"(?:c|cal|mc)([A-Z])|([A-Z])cal", name):
            return Lexeme("name", macro[1] or macro[2], start, self.at, "cal")
        if name in _NUMBER_SETS:
            return Lexeme("name", name[0].upper(), start, self.at, "bb")
        with self.blaming(start):
            vocabulary.require_supported(name)
        raise self.source.error(f"unknown command \\{name[:40]}", start)

    def quantity(self) -> Lexeme | None:
        """A norm, an inner product, an expectation, or a sum or maximum over an index."""
        start = self.at
        if not (self.in_bars and self.text.startswith("|", start)) and self.take(NORM_BAR):
            inside = self.at
            with self.blaming(inside):
                closer, self.at = quantities.norm_end(self.text, inside)
            return self.with_suffixes(Lexeme("quantity", f"||{spelled(self.text[inside:closer])}||", start, self.at))
        if self.take(re.compile(r"\\norm\*?(?=\s*\{)")):
            return self.with_suffixes(Lexeme("quantity", f"||{spelled(self.argument())}||", start, self.at))
        if self.text.startswith((r"\langle", "⟨"), start):
            self.skip_bracket()
            return self.with_suffixes(Lexeme("quantity", spelled(self.text[start : self.at]), start, self.at))
        if self.take(_BINDER):
            return self.bound_term(start)
        if self.take(_AVERAGE):
            head, _ = self.text[start : self.at], self.limits()
            if _OPENER.match(self.text, self.at):
                self.skip_bracket()
                return Lexeme("quantity", spelled(self.text[start : self.at]), start, self.at)
            if "mathbb" in head or head == r"\Pr":
                raise self.source.error("put brackets around what the expectation or probability applies to", start)
            self.at = start
        return None

    def with_statement(self, name: Lexeme) -> Lexeme:
        """In KL(p || q) and P(X > t), the bracket holds no formula, so name and bracket are one quantity."""
        blank = BLANK.match(self.text, self.at)
        opener = blank.end() if blank else self.at
        called = self.text.startswith("(", opener) and not wrapper_named(name.text)
        if not called or (end := quantities.statement_end(self.text, opener)) is None:
            return name
        self.at = end
        return Lexeme("quantity", name.text + spelled(self.text[opener:end]), name.start, end)

    def skip_bracket(self) -> None:
        with self.blaming(self.at):
            self.at = quantities.bracket_end(self.text, self.at)

    def limits(self) -> dict[str, str]:
        found: dict[str, str] = {}
        self.take(BLANK)
        while script := self.take(re.compile("[_^]")):
            found[script[0]] = self.argument()
            self.take(BLANK)
        return found

    def bound_term(self, start: int) -> Lexeme:
        is_sum, limits, first = self.text[start : self.at] in (r"\sum", "∑"), self.limits(), self.at
        self.at = quantities.term_end(self.text, first, in_bars=self.in_bars)
        term = self.text[first : self.at].rstrip(". ")
        if not spelled(term):
            raise self.source.error("expected a term", first)
        index = re.match(r"\s*(?:[01]\s*(?:\\leq?|<=?)\s*)?\\?([A-Za-z]+)\s*(?:=([^,=]*)$)?", limits.get("_", ""))
        ends = (index[2], limits["^"], term) if index and index[2] and is_sum and "^" in limits else ()
        parts = (index[1], *ends) if index else ()
        name = spelled(self.text[start:first] + " " + term).replace("∑", r"\sum ").replace("∏", r"\prod ")
        return Lexeme("quantity", f"({name})", start, self.at, parts=parts)
