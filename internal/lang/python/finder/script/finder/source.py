"""A file's decoded text, and the mapping from offsets in it to offsets in the file's bytes."""

from __future__ import annotations

import ast
import bisect
import codecs
import itertools
import re

from .tokens import Token, flat, tokens

CODING = re.compile(rb"[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")


def _encoding(lines: list[bytes]) -> str:
    for line in lines[:2]:
        if declared := CODING.match(line):
            name = declared[1].decode().lower().replace("_", "-")
            return next((known for known in ("utf-8", "latin-1", "iso-8859-1") if name.startswith(known + "-")), name)
        if line.strip()[:1] not in (b"", b"#"):
            break
    return "utf-8"


class Source:
    """A decoded file. In its text, every line ends in a line feed and there is no byte order mark."""

    def __init__(self, path: str, raw: bytes) -> None:
        self.path, self.raw = path, raw
        mark = len(codecs.BOM_UTF8) if raw.startswith(codecs.BOM_UTF8) else 0
        self.raw_lines = raw[mark:].splitlines(keepends=True)
        self.encoding = _encoding(self.raw_lines)
        self.lines = [line.rstrip(b"\r\n").decode(self.encoding) for line in self.raw_lines]
        self.text = "\n".join([*self.lines, ""])
        self.starts = [0, *itertools.accumulate(len(line) + 1 for line in self.lines)]
        self._raw_starts = list(itertools.accumulate([mark, *map(len, self.raw_lines)]))
        ending = re.search(rb"\r\n?|\n", raw)
        self._newline = ending[0].decode() if ending else "\n"

    def _offset(self, line: int, column: int) -> int:
        text = self.lines[line - 1]
        return self.starts[line - 1] + (column if text.isascii() else len(text.encode()[:column].decode()))

    def start(self, node: ast.AST) -> int:
        return self._offset(node.lineno, node.col_offset)  # type: ignore[attr-defined]

    def end(self, node: ast.AST) -> int:
        return self._offset(node.end_lineno, node.end_col_offset)  # type: ignore[attr-defined]

    def code(self, node: ast.AST) -> str:
        return self.text[self.start(node) : self.end(node)]

    def flat(self, node: ast.AST) -> str:
        return flat(self.code(node))

    def edited(self, node: ast.AST, *edits: tuple[int, int, str]) -> str:
        """Returns node's code with some ranges, given in order, replaced."""
        return self.spliced(self.start(node), self.end(node), *edits)

    def spliced(self, done: int, limit: int, *edits: tuple[int, int, str]) -> str:
        code = ""
        for start, end, new in edits:
            code, done = code + self.text[done:start] + self.padded(start, end, new), end
        return code + self.text[done:limit]

    def padded(self, start: int, end: int, new: str) -> str:
        """Returns a replacement, with spaces added where it would otherwise join a neighbouring word."""
        before = " " if re.fullmatch(r"\w[\w'\"]", self.text[start - 1 : start] + new[:1]) else ""
        after = " " if re.fullmatch(r"\w[\w'\"]", new[-1:] + self.text[end : end + 1]) else ""
        return before + new + after

    def between(self, left: ast.AST, right: ast.AST) -> tuple[int, int]:
        """Returns the range of the operator between two operands."""
        found = [t for t in self.tokens(self.end(left), self.start(right)) if t.text not in ("(", ")")]
        return found[0].start, found[-1].end

    def tokens(self, start: int, end: int) -> list[Token]:
        return [token for token in tokens(self.text, start, end) if token.kind != "comment"]

    def indentation(self, node: ast.AST) -> str:
        line: str = self.lines[node.lineno - 1]  # type: ignore[attr-defined]
        return line[: len(line) - len(line.lstrip())]

    def starts_line(self, stmt: ast.stmt) -> bool:
        """Whether stmt is the first thing on its logical line."""
        if stmt.col_offset != len(self.indentation(stmt)):
            return False
        return stmt.lineno == 1 or not re.fullmatch(r"[^#]*\\", self.lines[stmt.lineno - 2])

    def on_disk(self, offset: int) -> int:
        """Turns an offset in the text into an offset in the file's bytes."""
        row = bisect.bisect_right(self.starts, offset) - 1
        return self._raw_starts[row] + len(self.text[self.starts[row] : offset].encode(self.encoding))

    def encoded(self, code: str) -> str:
        """Returns code in the file's encoding and line endings.

        Each byte is one character of the result, so that JSON can carry it.
        """
        return code.replace("\n", self._newline).encode(self.encoding).decode("latin-1")
