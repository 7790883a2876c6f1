"""The ways to define a macro, and what a call of one becomes. This is substitution of text: nothing is run."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from theory.sources.latex.files import TexToken
from theory.sources.latex.stream import Stream, text_of, tokens_of, unbraced, unbracketed

_MOST_IN_ARGUMENT = 5_000  # tokens before a delimiter
_NO_VALUE = "-NoValue-"  # what an optional argument of the kind o is when it is left out
VALUE_TEST = re.compile(r"\\If(No)?Value(?:TF|T|F)")


@dataclass(frozen=True)
class Macro:
    """`parameters` has, for each, the tokens that end it: none, unless it is delimited."""

    body: tuple[TexToken, ...]
    parameters: tuple[tuple[str, ...], ...] = ()
    defaults: tuple[tuple[TexToken, ...] | None, ...] = ()  # of the optional parameters, by position
    prefix: tuple[str, ...] = ()  # what must follow the name, as ( must in \def\f(#1)
    starred: bool = False  # whether a star may follow the name, and changes nothing

    @property
    def meaning(self) -> tuple[object, ...]:
        return text_of(self.body), self.parameters, self.prefix

    def called(self, call: TexToken, stream: Stream) -> list[TexToken] | None:
        """What the call becomes, or None if its arguments are not there."""
        taken = [star] if self.starred and (star := stream.take("*")) else []
        if self.prefix and (stream.peek() is None or stream.until(self.prefix, len(self.prefix)) is None):
            return None
        arguments: list[list[TexToken]] = []
        for place, delimiter in enumerate(self.parameters):
            default = self.defaults[place] if place < len(self.defaults) else None
            if default is not None:
                option = stream.option()
                taken += option or []
                arguments.append(
                    unbracketed(option) if option else [TexToken(t.kind, t.text, *call[2:]) for t in default]
                )
            elif found := stream.until(delimiter, _MOST_IN_ARGUMENT) if delimiter else stream.argument():
                taken += found
                arguments.append(found[: -len(delimiter)] if delimiter else unbraced(found))
            else:
                stream.push(taken)
                return None
        end = max(call.end, taken[-1].end) if taken and taken[-1].file is call.file else call.end
        place_of_call = call.file, call.line, call.start, end, call.depth + 1
        result = [TexToken("space", "", *place_of_call)]  # so that a side begun in an argument spans the call
        for token in self.body:
            if token.kind != "parameter":
                result.append(TexToken(token.kind, token.text, *place_of_call))
            elif token.text.startswith("##"):
                result.append(TexToken(token.kind, token.text[token.text.count("#") // 2 :], *place_of_call))
            elif token.text[1:] and int(token.text[1:]) <= len(arguments):
                result += [
                    TexToken(*part[:-1], max(part.depth, call.depth + 1)) for part in arguments[int(token.text[1:]) - 1]
                ]
        return result


Definitions = list[tuple[str, Macro | None]]  # None: defined in a way that cannot be followed


def _command(stream: Stream, _: TexToken) -> Definitions:
    stream.take("*")
    name = text_of(stream.content())
    return [(name, _with_parameters(stream))]


def _with_parameters(stream: Stream) -> Macro | None:
    count, default = stream.option(), stream.option()
    digits, body = text_of(unbracketed(count)) if count else "0", tuple(stream.content())
    if not re.fullmatch("[0-9]", digits):
        return None
    return Macro(body, ((),) * int(digits), (tuple(unbracketed(default)),) if default else ())


def _environment(stream: Stream, _: TexToken) -> Definitions:
    stream.take("*")
    name = text_of(stream.content())
    return [(f"begin {name}", _with_parameters(stream)), (f"end {name}", Macro(tuple(stream.content())))]


def _def(stream: Stream, definer: TexToken) -> Definitions:
    name = text_of(stream.argument())
    pieces: list[list[str]] = [[]]
    while (token := stream.peek()) and token.kind not in ("{", "}", "paragraph"):
        if stream.single().kind == "parameter":
            pieces.append([])
        else:
            pieces[-1].append(token.text[0] if token.kind == "text" else token.text)
    body = tuple(stream.content())
    frozen = definer.text in (r"\edef", r"\xdef") and any(token.kind == "command" for token in body)
    return [(name, None if frozen else Macro(body, tuple(map(tuple, pieces[1:])), prefix=tuple(pieces[0])))]


def _operator(stream: Stream, definer: TexToken) -> Definitions:
    stream.take("*")
    name = text_of(stream.content())
    return [(name, Macro((*tokens_of(r"\operatorname{", definer), *stream.content(), *tokens_of("}", definer))))]


def _delimiters(stream: Stream, definer: TexToken) -> Definitions:
    """A star, or a size in square brackets, changes only how large the delimiters are."""
    name, general = text_of(stream.content()), definer.text.endswith("X")
    count = text_of(unbracketed(option)) if general and (option := stream.option()) else "1"
    left, right = stream.content(), stream.content()
    inside = stream.content() if general else tokens_of("#1", definer)
    if not re.fullmatch("[1-8]", count):
        return [(name, None)]
    shifted = [t._replace(text=f"#{int(t.text[1]) + 1}") if re.fullmatch("#[1-8]", t.text) else t for t in inside]
    return [(name, Macro((*left, *shifted, *right), ((),) * (int(count) + 1), ((),), starred=True))]


def _document_command(stream: Stream, definer: TexToken) -> Definitions:
    name, kinds, body = text_of(stream.content()), text_of(stream.content()), tuple(stream.content())
    parameter = re.compile(r"[\s+]*(?:m|O\{([^{}]*)\})")
    kinds = re.sub(r"o(?![^{]*\})", f"O{{{_NO_VALUE}}}", kinds)
    if parameter.sub("", kinds):
        return [(name, None)]
    defaults = tuple(None if p[1] is None else tuple(tokens_of(p[1], definer)) for p in parameter.finditer(kinds))
    return [(name, Macro(body, ((),) * len(defaults), defaults))]


def chosen_branch(test: str, stream: Stream) -> list[TexToken]:
    r"""Of \IfValueTF and its kin."""
    is_met = (text_of(stream.content()) == _NO_VALUE) == ("NoValue" in test)
    branches = {letter: stream.content() for letter in test.partition("Value")[2]}
    return branches.get("T" if is_met else "F", [])


DEFINERS: dict[str, Callable[[Stream, TexToken], Definitions]] = {
    **dict.fromkeys((r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"), _command),
    **dict.fromkeys((r"\newrobustcmd", r"\renewrobustcmd"), _command),
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), _def),
    **dict.fromkeys((r"\newenvironment", r"\renewenvironment"), _environment),
    **dict.fromkeys((r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX"), _delimiters),
    **{rf"\{verb}DocumentCommand": _document_command for verb in ("New", "Renew", "Provide", "Declare")},
    r"\DeclareMathOperator": _operator,
}
