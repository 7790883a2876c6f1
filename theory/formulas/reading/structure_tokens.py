"""The tokens of a formula whose structure is wanted: a norm or a sum is no longer one token, and indices are kept."""

import re
from collections.abc import Collection
from dataclasses import replace

from theory.formulas.reading.names import MARK, Lexeme
from theory.formulas.reading.quantities import BLANK, NORM_BAR, bracket_end
from theory.formulas.reading.source import Source
from theory.formulas.reading.tokens import Lexer

_END = r"(?![A-Za-z])"
_ROMAN = r"\\(?:math(?:rm|sf|bf|bbm?|ds|it)|operatorname\*?|text(?:rm|sf|up|normal)?)\s*"
_BRACKET_NEXT = r"(?=\s*(?:\\left|\\[bB]igg?l?)?\s*(?:[(\[]|\\\{))"
_SQUARE_NEXT = r"(?=\s*(?:\\left|\\[bB]igg?l?)?\[)"
_SCRIPT_NEXT = r"(?=\s*(?:\\(?:no)?limits\s*)?_)"
_ARG, _EITHER = r"arg(?:\s|\\[,! ])*", "(?:min|max)"
_DOTS = rf"\\[lcv]?dots[bc]?{_END}|\.\.\.|…"


def _upright(words: str) -> str:
    return rf"{_ROMAN}\{{\s*(?:{words})\s*\}}|\{{\s*\\(?:rm|sf|bf)\s+(?:{words})\s*\}}"


def _operator(words: str) -> str:
    return rf"{_upright(words)}|\\(?:{words}){_END}|(?:{words}){_BRACKET_NEXT}"


def _commands(words: str, characters: str = "") -> str:
    return "|".join([rf"\\(?:{words}){_END}", *characters])


# These take limits. Each pattern is tried in its order.
_WITH_LIMITS = {
    "sum": _commands("sum", "∑"),
    "prod": _commands("prod", "∏"),
    "argmin": rf"(?:\\arg\s*(?:\\[,!]\s*)?\\{_EITHER}|\\arg{_EITHER}|{_upright(_ARG + _EITHER)}){_END}",
    "sup": rf"\\sup{_END}|(?:\\max|{_upright('max|sup')}){_SCRIPT_NEXT}",
    "least": rf"\\inf{_END}|(?:\\min|{_upright('min|inf')}){_SCRIPT_NEXT}",
    "any": _commands("bigcup|bigvee", "⋃"),
    "all": _commands("bigcap|bigwedge", "⋂"),
    "integral": _commands("int", "∫"),
    "variance": _operator("[Vv]ar") + r"|\\mathbb\s*(?:\{V\}|V)",
    "mean": rf"{_upright('E|Ex')}|\\math(?:bb|bf)\s+E|E{_SQUARE_NEXT}|{_commands('E|EE|bbE|Expect')}",
    "chance": rf"{_upright('P|Pr|Prob')}|\\math(?:bb|bf)\s+P|{_commands('Pr|PP|bbP|Prob')}"
    rf"|Pr{_BRACKET_NEXT}|P{_SQUARE_NEXT}",
    "indicator": r"\\(?:math(?:bf|bb|bbm|ds)|bm|boldsymbol)\s*(?:\{\s*1\s*\}|1)|\{\\bf\s*1\}|\\[vV]ec\s*\{1\}"
    r"|\\math(?:bb|bbm|ds)\s*(?:\{I\}|I)|1(?=_|\\\{)|(?:I|\\chi)(?=_\{\s*(?:\\left)?(?:\\\{|\[))|I(?=\\\{)",
    "gradient": _commands("nabla|partial", "∇"),
    "limit": _commands("lim|limsup|liminf"),
}
_KL = rf"{_upright('KL|kl')}|KL|kl"
_TV = rf"{_upright('TV|tv')}|TV"
_PLAIN = {
    "forall": rf"\\forall{_END}|∀|for(?: +(?:all|every|each|any))?\b|and +(?:all|every|each)\b",
    "exists": _commands("exists", "∃"),
    "kl": rf"(?:(?:[Dd]|{_upright('D')})_\{{?\s*(?:\\rm\s*)?(?:{_KL})(?:\s*\}})?|{_KL}){_BRACKET_NEXT}",
    "tv": rf"(?:(?:[Dd]|{_upright('[Dd]')})_\{{?\s*(?:\\rm\s*)?(?:{_TV})(?:\s*\}})?|{_TV}){_BRACKET_NEXT}",
    "chi": r"\\chi\^(?:2|\{2\})" + _BRACKET_NEXT,
    "eigenvalue": r"\\(?:lambda|sigma)_\{?\s*(?:\\|\\(?:mathrm|text)\{|\\rm\s+)?m(?:in|ax)\}*" + _BRACKET_NEXT,
    "covariance": _operator("[Cc]ov"),
    "trace": _operator("[Tt]r|[Tt]race"),
    "det": _operator("det"),
    "sign": _operator("sign|sgn"),
    **{word: _operator(word) for word in ("cosh", "sinh", "tanh", "cos", "sin")},
    "diagonal": _operator("[Dd]iag"),
    "mod": _commands("bmod|mod") + "|" + _upright("mod"),
    "inverse_transpose": rf"\^\s*\{{\s*-\s*(?:\\top|{_ROMAN}\{{T\}})\s*\}}",
    "transpose": rf"\^\s*(?:\{{\s*(?:\\!\s*)?(?:\\top|\\intercal|{_ROMAN}\{{?T\}}?|\\(?:sf|rm) T)\s*\}}"
    rf"|\\top{_END}|\\intercal|{_ROMAN}\{{T\}}|⊤)",
    "positive": r"\^\s*(?:\+|\{\s*\+\s*\})",
    "negative": r"\^\s*(?:-(?!\s*[\w{(]|\\(?!right|le|ge|big|Big|\|))|\{\s*-\s*\})",
    "langle": _commands("langle", "⟨"),
    "rangle": _commands("rangle", "⟩"),
    "given": _commands("mid"),
    "notin": rf"\\not(?:\s*\\)?in{_END}|∉",
    "without": _commands("setminus|backslash|smallsetminus", "∖"),
    "perp": _commands("perp", "⊥"),
    "to": _commands("to|rightarrow|mapsto|downarrow|searrow", "→"),
    "count": r"\\#",
    "empty": _commands("emptyset|varnothing", "∅"),
    "bullet": _commands("bullet"),
    "cup": _commands("cup|sqcup|uplus", "∪")
    + r"|\\dot\s*\\cup|\\dot\{\\cup\}|\{\\dot\{\\cup\}\}"
    + r"|or\b|\\text\{\s*or\s*\}",
    "cap": _commands("cap", "∩") + r"|\\text\{\s*and\s*\}",
    "not": _commands("neg|lnot", "¬"),
    "subset": _commands("subset|subseteq", "⊆⊂"),
    "succeq": _commands("succeq|succcurlyeq", "⪰≽"),
    "preceq": _commands("preceq|preccurlyeq", "⪯≼"),
    "succ": _commands("succ", "≻"),
    "prec": _commands("prec", "≺"),
    "sim": _commands("sim", "∼") + r"|\\(?:overset|stackrel)\s*\{(?:[^{}]|\{[^{}]*\})*\}\s*\{?\\sim\}?",
    "infix": _commands("star|oplus|otimes|circ|sharp|diamond"),
    "dagger": r"\^\s*(?:\\dagger|\{\s*\\dagger\s*\})",
    "odot": _commands("odot", "⊙"),
    "pm": _commands("pm", "±"),
    "dots": _DOTS,
    ":": r":(?!=)|\\colon|\\(?:text|mathrm)\{\s*(?:s\.t\.|such that)\s*\}|such +that|s\.t\.|with\b",
}
_WORDS = {
    "copy": r"(?:independent|i\.i\.d\.?) +cop(?:y|ies) +of",
    "iid": r"i\.i\.d\.?|iid|independent +(?:and +identically +distributed|copies)",
    "apart": "independent +(?:of|from)",
    "pairwise": "pairwise +independent|(?:pairwise +)?uncorrelated",
    "disjoint": "(?:pairwise +|mutually +)?(?:disjoint|exclusive)",
    "independent": "(?:mutually +)?independent",
    "normal": "standard +(?:normal|Gaussian)",
    "signs": "(?:uniform +)?(?:Rademacher|(?:random +)?signs?)",
    "uniform": "uniform(?:ly +(?:distributed|random))? +(?:on|in|over)",
    "centred": "(?:with +|has +|have +)?(?:mean[- ]+zero|zero[- ]+mean)|cent(?:er|r)ed",
    "martingale": "martingale +differences?",
    "measurable": "- *measurable",
    "predictable": "predictable",
    "subgaussian": "- *sub-?[Gg]aussian",
    "random": r"random|adapted|r\.v\.s?",
    "event": "events?",
    "distribution": "(?:probability +)?(?:distributions?|densit(?:y|ies))|probability +(?:vectors?|measures?)",
    "strong": "-? *strongly[- ]+convex",
    "convex": "(?:strictly +)?convex",
    "concave": "(?:strictly +)?concave",
    "smooth": "- *smooth",
    "lipschitz": "- *Lipschitz",
    "symmetric": "symmetric",
    "definite": "positive[- ]+definite",
    "semidefinite": "positive[- ]+semi-?definite|PSD|psd",
    "diagonal": "diagonal(?: +matri(?:x|ces))?",
    "projection": "(?:orthogonal +)?project(?:ion|or)(?: +matri(?:x|ces))?",
    "orthogonal": "orthogonal(?: +matrix)?",
    "orthonormal": "orthonormal(?: +(?:basis|vectors))?",
    "on": "on|over",
    "stochastic": "(?:row[- ]+)?stochastic(?: +matri(?:x|ces))?",
    "unit": "unit +vectors?",
    "vector": "vectors?",
    "matrix": "matrix|matrices|invertible",
    "function": "functions?",
    "continuous": "(?:twice +)?(?:continuously +)?differentiable|continuous",
    "noun": "variables?|sequences?|numbers?|sets?|finite|closed|compact|non-?empty|Markov(?: +chain)?",
}


def _any_of(patterns: dict[str, str]) -> str:
    return "|".join(f"(?P<g{place}>{pattern})" for place, pattern in enumerate(patterns.values()))


_OPERATORS = _WITH_LIMITS | _PLAIN
_OPERATOR = re.compile(_any_of(_OPERATORS))
_WORD = re.compile(rf"(?:{_any_of(_WORDS)}){_END}")
_INNER = re.compile(r"\\(?:inner|innerprod|innerproduct|iprod|ip|dotp)\*?(?=\s*\{)")  # as most packages define them
_OUTER_COMMA = re.compile(r",(?![^({\[]*[)}\]])")
_UNDERSET = re.compile(r"\\underset(?![A-Za-z])")
_ZERO = re.compile(r"\\(?:mathbf|bm|boldsymbol|vec)\s*(?:\{0\}|0)|\{\\bf 0\}")
_CASES = re.compile(r"\\begin\{d?cases\*?\}(.*?)\\end\{d?cases\*?\}", re.DOTALL)
_MATRIX = re.compile(r"\\begin\{([bp]?matrix|smallmatrix)\}(.*?)\\end\{\1\}", re.DOTALL)
_EVALUATED = re.compile(r"(?:\||\\r?vert)\s*(?=_\s*(?:\{[^{}=]*=|(?:\{[^{}]*\}|\w)\s*\^))")
_IN_WORDS = re.compile(r"\\text(?:rm|sf|it)?\{([A-Za-z]+(?:[- ][A-Za-z]+)+)\}(?=\s*(?:[\])|]|\\(?:\}|mid|right)))")
_IN_BARE_WORDS = re.compile(r"([A-Z][a-z]{2,}(?: +[A-Za-z][a-z]{2,})+)(?=\s*[\])|])")
_EUCLIDEAN = re.compile(r"(?:w\.r\.t\.?|with respect to|in) *(?:the norm *)?\\\|\s*\\cdot\s*\\\|(?:_2)?(?!_)")
_COPULA = re.compile(r"(?:is|are)\b(?: +an?\b)?")
_D = r"(?:\\partial|\\mathrm\s*\{d\}|\\mathrm d|\{\\rm d\}|d)"
_VARIABLE = r"(?:\\(?!log|ln|sqrt|frac|exp|cdot|left|min|max)[a-z]+|[A-Za-z])"
GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"  # braces, four deep
_DERIVATIVE = re.compile(
    rf"\\[dt]?frac\s*\{{\s*{_D}\s*(\^\{{?2\}}?)?((?:[^{{}}]|{GROUP})*)\}}"
    rf"\s*\{{\s*{_D}\s*({_VARIABLE}(?:_(?:\w|{GROUP}))?)\s*(\^\{{?2\}}?)?\s*\}}"
)
_DIFFERENTIAL = re.compile(
    rf"{_D}\s*(?:({_VARIABLE})\s*\(({_VARIABLE})\)|(\{{)?({_VARIABLE}){_END}(?(3)\}})(?!\s*[_^(]))"
)
_RAISED_INDEX = re.compile(r"\^\s*(?:\{\s*\(([^(){}]*)\)\s*\}|(0)(?![0-9.])|\{(0)\})")
_RAISED_FIRST = re.compile(r"\^(?:[0-9A-Za-z]|\\[a-z]+|\{[^{}]*\})\s*(?=_)")
_SCRIPT = r"(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|[^\s\\{])"
_RAISED_MARK = re.compile(r"\^\s*(?:\{\s*(\+|-|\\dagger)\s*\}|(\+|-(?![\d{(])|\\dagger))")
_RAISED_WORD = re.compile(r"\^\s*\{\s*(\\(?:math|text)(?:rm|sf|it)?\s*\{[A-Za-z-]{2,}\}|[A-Z]{3,})\s*\}")
_RAISED_POLICY = re.compile(
    r"\^\s*(\\pi(?![a-z])|\{\s*(?:\\(?:hat|tilde|bar)\s*\{?)?\\pi(?![a-z])\}?(?:[_^](?:\{[^{}]*\}|\\[a-z]+|[\w*])|')*\s*\})"
)
_POLICY_OF_A_ROUND = re.compile(r"^\s*\\pi\s*[_^]\s*\{?\(?([ijknt](?:\s*[-+]\s*1)?)\)?\}?\s*$")
_RAISED_INITIALS = re.compile(r"\^\s*\{\s*([A-Z]{2})\s*\}")
_RAISED_BEFORE_CALL = re.compile(rf"\^\s*({_SCRIPT})(?=\s*(?:_\s*{_SCRIPT})?\s*(?:\\left|\\[bB]igg?l?)?(\())")
_ONE_NAME = re.compile(
    rf"(?:\\right|\s|\\[bB]igg?r?)*(?:\\[a-z]+\s*)?{_SCRIPT}(?:[_^]{_SCRIPT}|')*\s*(?:\\right|\\[bB]igg?r?)?"
)
_MARKS = {"+": "_plus", "-": "_minus", r"\dagger": "_dagger"}
_HAS_POWERS = ("e", "alpha", "beta", "gamma", "eta", "lambda", "rho")
_PRIMES = re.compile(r"\^\s*\{(?:\s*\\prime){2,3}\s*\}")
_STAR = re.compile(r"\*|\\star|\\ast")


def structure_tokens(source: Source, declared: Collection[str]) -> list[Lexeme]:
    tokens = _StructureLexer(source, declared).run()
    while tokens and tokens[-1].kind in (".", ",", ";"):
        tokens.pop()
    return [*tokens, Lexeme("end", "", len(source.text), len(source.text))]


class _StructureLexer(Lexer):
    open_integrals = 0
    after_logarithm = False

    def quantity(self) -> Lexeme | None:
        """Whatever the provers' lexer would swallow whole, or refuse."""
        start = self.at
        if self.take(_COPULA):
            self.take(BLANK)
            return Lexeme("is", "is", start, self.at)
        if self.take(_ZERO):
            return Lexeme("number", "0", start, self.at)
        if self.take(_EUCLIDEAN):
            return Lexeme("property", "noun", start, self.at)
        if found := self.take(_CASES):
            return Lexeme("cases", found[1], start, self.at)
        if found := self.take(_MATRIX):
            return Lexeme("matrix", found[2], start, self.at)
        if not self.in_bars and self.take(_EVALUATED):
            ends = self.limits()
            return Lexeme("evaluated", "|", start, self.at, parts=(ends["_"], ends.get("^", "")))
        if found := self.take(_IN_WORDS) or self.take(_IN_BARE_WORDS):  # an event, as in Pr[it fails]
            return Lexeme("name", found[1], start, self.at)
        if not (self.in_bars and self.text.startswith("|", start)) and self.take(NORM_BAR):
            return Lexeme("||", "||", start, self.at)
        if self.take(re.compile(r"\\norm\*?(?=\s*\{)")):
            return Lexeme("norm", "norm", start, self.at)
        if self.take(_INNER):
            first, *others = _OUTER_COMMA.split(self.argument())
            return Lexeme("inner", "inner", start, self.at, parts=(first, ",".join(others) or self.argument()))
        if self.open_integrals and (found := self.take(_DIFFERENTIAL)):
            self.open_integrals -= 1
            return Lexeme("differential", found[0], start, self.at, parts=(found[2] or found[4], found[1] or ""))
        if (found := _DERIVATIVE.match(self.text, start)) and bool(found[1]) == bool(found[4]):
            self.at = found.end()
            return Lexeme("derivative", "2" if found[1] else "1", start, self.at, parts=(found[3], found[2].strip()))
        if (found := _WORD.match(self.text, start)) and found[0] not in self.declared:
            self.at = found.end()
            return Lexeme("property", list(_WORDS)[int(str(found.lastgroup)[1:])], start, self.at)
        if self.take(_UNDERSET):
            below, found = self.argument(), _OPERATOR.match(f"{self.argument().strip()}_")
            if not found or (kind := list(_OPERATORS)[int(str(found.lastgroup)[1:])]) not in _WITH_LIMITS:
                raise self.source.error(r"\underset is read only on a sum, a supremum or an expectation", start)
            return Lexeme(kind, found[0], start, self.at, parts=(below, ""))
        if found := self.take(_OPERATOR):
            kind = list(_OPERATORS)[int(str(found.lastgroup)[1:])]
            self.open_integrals += kind == "integral"
            is_row_of_ones = kind == "indicator" and self.text.startswith("^", self.at)
            limits = self.limits() if kind in _WITH_LIMITS and not is_row_of_ones else {}
            if kind in ("any", "all") and not limits:
                kind = "cup" if kind == "any" else "cap"
            return Lexeme(kind, found[0], start, self.at, parts=(limits.get("_", ""), limits.get("^", "")))
        if not self.after_logarithm and self.take(re.compile("_")):
            return Lexeme("subscript", self.argument().strip(), start, self.at)
        return None

    def limits(self) -> dict[str, str]:
        found = super().limits()
        if stacked := re.fullmatch(r"\s*\\substack\s*\{(.*)\}\s*", found.get("_", ""), re.DOTALL):
            found["_"] = stacked[1].replace(r"\\", ",")
        return found

    def next(self) -> list[Lexeme]:
        tokens = super().next()
        self.after_logarithm = tokens[-1].kind == "function"
        return tokens

    def word(self, word: str, start: int, end: int) -> Lexeme:
        """A word with a capital, and an index or an argument, is no prose."""
        token = super().word(word, start, end)
        is_name = token.kind == "word" and self.text[end : end + 1] in ("_", "(") and word[0].isupper()
        return replace(token, kind="name") if is_name else token

    def with_statement(self, name: Lexeme) -> Lexeme:
        return name

    def with_suffixes(self, name: Lexeme) -> Lexeme:
        """Marks join the name. Subscripts are kept as text, since they may be indices."""
        text, scripts = name.text, []
        while True:
            self.skip_to_script()
            if primes := self.take(_PRIMES):
                text += "_prime" * primes[0].count("prime")
            elif mark := self.take(MARK):
                text += "_prime" if mark[0] == "'" or "prime" in mark[0] else "_star"
            elif text not in ("R", "Z", "N", "e") and (mark := self.take(_RAISED_MARK)):
                text += _MARKS[mark[1] or mark[2]]
            elif self.text.startswith("_", self.at):
                scripts.append(self._script())
            elif text != "e" and (index := self.take(_RAISED_INDEX)):
                scripts.insert(0, index[index.lastindex or 0])
            elif label := self._raised_label(text, has_subscript=bool(scripts)):
                script = label[1][1:-1] if label[1].startswith("{") else label[1]
                scripts.insert(0, _POLICY_OF_A_ROUND.sub(r"\\mathrm{pi}, \1", script))
            else:
                break
        end = self.at
        if self.take(_RAISED_FIRST):
            after_power = self.at
            scripts.append(self._script())
            self.jumps[after_power], self.at = self.at, end
        text += "_star" * sum(bool(_STAR.fullmatch(script)) for script in scripts)
        return replace(name, text=text, end=end, parts=tuple(one for one in scripts if not _STAR.fullmatch(one)))

    def _raised_label(self, name: str, *, has_subscript: bool) -> re.Match[str] | None:
        if has_subscript and name[0].isupper() and (initials := self.take(_RAISED_INITIALS)):
            return initials
        if (word := self.take(_RAISED_WORD)) or name in _HAS_POWERS:
            return word
        return self.take(_RAISED_POLICY) or self._raised_before_call(name)

    def _raised_before_call(self, name: str) -> re.Match[str] | None:
        r"""The superscript of V^\pi(s) or Q^k(s, a) is no power."""
        found = _RAISED_BEFORE_CALL.match(self.text, self.at)
        if not found or re.search(r"^\{?(?:[-\d]|T\}?$)|\\(?:top|intercal|frac)|/|\{T\}", found[1]):
            return None
        with self.blaming(found.start(2)):
            inside = self.text[found.end(2) : bracket_end(self.text, found.start(2)) - 1]
        outermost = re.sub(r"\{[^{}]*\}|\([^()]*\)", "", inside)
        is_listed = re.search(r",|\\mid", outermost) or outermost.count("|") == 1
        is_round = name[0].isupper() and re.fullmatch(r"\s*[st]\s*[-+]\s*1\s*", inside)
        is_call = is_listed or is_round or _ONE_NAME.fullmatch(inside)
        return self.take(_RAISED_BEFORE_CALL) if is_call else None

    def _script(self) -> str:
        start = self.at
        self.subscript()
        script = self.text[start + 1 : self.at].strip()
        return script[1:-1].strip() if script.startswith("{") else script
