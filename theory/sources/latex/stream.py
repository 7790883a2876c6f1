"""The tokens still to be read, and TeX's ways of taking an argument from them."""

from collections.abc import Iterable, Sequence

from theory.sources.latex.files import File, TexToken, tokenize

_MOST_IN_OPTION = 400  # tokens between [ and ]


def text_of(tokens: Iterable[TexToken]) -> str:
    return "".join(token.text for token in tokens).strip()


def tokens_of(text: str, place: TexToken) -> list[TexToken]:
    """Text as tokens that all stand at one place."""
    return [TexToken(token.kind, token.text, *place[2:]) for token in tokenize(File(place.file.path, text))]


class Unclosed(Exception):
    """The brace in `args[0]` is never closed. It and all after it are still to be read."""


class Stream:
    def __init__(self) -> None:
        self.pending: list[TexToken] = []  # the next one is last

    def push(self, tokens: Sequence[TexToken]) -> None:
        self.pending.extend(reversed(tokens))

    def peek(self) -> TexToken | None:
        """The next token that is not a space. It is never the end of a file, past which no argument runs."""
        while self.pending and self.pending[-1].kind == "space":
            self.pending.pop()
        return self.pending[-1] if self.pending and self.pending[-1].kind != "end of file" else None

    def single(self) -> TexToken:
        """The next token, with no more than one character of text."""
        token = self.pending.pop()
        if token.kind != "text" or len(token.text) == 1:
            return token
        middle = token.start + 1 if token.end - token.start == len(token.text) else None
        rest = token.text[1:].lstrip(" \t")
        if rest:
            start = token.end - len(rest) if middle else token.start
            self.pending.append(token._replace(text=rest, start=start))
        if len(rest) < len(token.text) - 1:
            self.pending.append(
                token._replace(kind="space", text=" ", start=middle or token.start, end=middle or token.end)
            )
        return token._replace(text=token.text[0], end=middle or token.end)

    def take(self, character: str) -> TexToken | None:
        token = self.peek()
        return self.single() if token and token.kind in ("text", character) and token.text[0] == character else None

    def argument(self) -> list[TexToken]:
        """A group with its braces, or one token."""
        opener = self.peek()
        if opener is None or opener.kind in ("}", "paragraph", "directive"):
            return []
        if opener.kind != "{":
            return [self.single()]
        tokens, depth = [], 0
        while self.pending and self.pending[-1].kind != "end of file":
            tokens.append(self.pending.pop())
            depth += (tokens[-1].kind == "{") - (tokens[-1].kind == "}")
            if depth == 0:
                return tokens
        self.push(tokens)
        raise Unclosed(opener)

    def content(self) -> list[TexToken]:
        return unbraced(self.argument())

    def until(self, delimiter: Sequence[str], most: int) -> list[TexToken] | None:
        """All up to and with the delimiter, outside braces. If it does not come soon, nothing is taken."""
        tokens: list[TexToken] = []
        depth, ending = 0, list(delimiter)
        while self.pending and self.pending[-1].kind != "end of file" and depth >= 0 and len(tokens) < most:
            wanted = depth == 0 and any(piece in self.pending[-1].text for piece in ending)
            tokens.append(self.single() if wanted else self.pending.pop())
            depth += (tokens[-1].kind == "{") - (tokens[-1].kind == "}")
            if depth == 0 and [token.text for token in tokens[-len(ending) :]] == ending:
                return tokens
        self.push(tokens)
        return None

    def option(self) -> list[TexToken] | None:
        """An argument in square brackets, with them."""
        token = self.peek()
        return self.until("]", _MOST_IN_OPTION) if token and token.kind == "text" and token.text[0] == "[" else None


def unbraced(tokens: list[TexToken]) -> list[TexToken]:
    return tokens[1:-1] if tokens and tokens[0].kind == "{" else tokens


def unbracketed(option: list[TexToken]) -> list[TexToken]:
    first = option[0]._replace(text=option[0].text[1:], start=min(option[0].start + 1, option[0].end))
    return [first, *option[1:-1]] if first.text else option[1:-1]
