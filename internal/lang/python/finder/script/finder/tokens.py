"""A tokenizer for code that is known to parse.

Unlike the module tokenize, it gives the same tokens in every version of Python.
"""

from __future__ import annotations

import re
import sys
from typing import Iterator, NamedTuple

_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)
      | (?P<string>(?P<prefix>[rRbBuUfFtT]{0,2})(?P<quote>'''|\"\"\"|'|"))
      | (?P<word>[\w\x80-\U0010ffff]+)
      | (?P<sign>[^\s\\])""",
    re.VERBOSE,
)
_STRING = re.compile(r"""(\w*)('''|\"\"\"|'|")(.*)\2""", re.DOTALL)


class Token(NamedTuple):
    kind: str
    start: int
    end: int
    text: str


def tokens(code: str, start: int = 0, end: int = sys.maxsize) -> Iterator[Token]:
    """Yields comments, strings, words and single signs."""
    while match := _TOKEN.search(code, start, end):
        start = match.end()
        if match["quote"]:
            nests = sys.version_info >= (3, 12) and bool(set(match["prefix"]) & set("fFtT"))
            start = _string_end(code, start, match["quote"], nests)
        yield Token(match.lastgroup or "", match.start(), start, code[match.start() : start])


def _string_end(code: str, at: int, quote: str, nests: bool) -> int:
    while at < len(code) and not code.startswith(quote, at):
        if code[at] == "\\":
            at += 1 if code.startswith("{", at + 1) else 2
        elif nests and code[at] == "{":
            at = at + 2 if code.startswith("{{", at) else _field_end(code, at + 1)
        else:
            at += 1
    return at + len(quote)


def _field_end(code: str, at: int) -> int:
    depth = 0
    for token in tokens(code, at):
        if depth == 0 and token.text in (":", "}"):
            at = token.start
            break
        depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
    while at < len(code) and code[at] != "}":  # a format spec is text, not code
        at = _field_end(code, at + 1) if code[at] == "{" else at + 1
    return at + 1


def flat(code: str) -> str:
    """Returns code with no comments, and no line breaks outside its strings."""
    if "\n" not in code:
        return code
    parts: list[str] = []
    done = 0
    for token in tokens(code):
        if token.kind != "comment":
            if parts and token.start > done and parts[-1] not in ("(", "[") and token.text not in (")", "]"):
                parts.append(" ")
            parts.append(token.text)
            done = token.end
    return "".join(parts)


def normalize(code: str) -> str:
    """Returns code without what a formatter may change: layout, comments, parentheses, commas and kinds of quotes."""
    parts: list[str] = []
    joins = False
    for token in tokens(code):
        if token.kind == "comment":
            continue
        string = _STRING.fullmatch(token.text) if token.kind == "string" else None
        if string:
            content = re.sub(r"\\?['\"]", "'", string[3])
            parts.append((parts.pop() if joins else "'") + content)
        elif token.text not in ("(", ")", ",", ";"):
            parts.append(token.text.lower() if token.text[0].isdigit() else token.text)
        joins = bool(string)
    return " ".join(parts)
