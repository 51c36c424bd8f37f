"""Finds the pieces of a text that Markdown must not read: formulas, code, diagrams and arithmetic signs.

One pass lists every delimiter. A closer is then looked up rather than searched for, so time stays linear
however many delimiters are left open.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from annotation.web.markup.money import encloses_formula


class Kind(Enum):
    INLINE = auto()
    DISPLAY = auto()
    CODE = auto()
    FENCE = auto()
    DIAGRAM = auto()
    LITERAL = auto()


@dataclass(frozen=True, slots=True)
class Piece:
    kind: Kind
    start: int
    end: int
    # Without its delimiters.
    content: str


# The renderer brackets its placeholders with these, so any that the text itself holds are pieces too.
HOLE_START, HOLE_END = "\ue000", "\ue001"

_OPERAND = r"A-Za-z0-9\u0370-\u03ff$"
_MARK = re.compile(
    rf"""
      (?P<fence>^[ \t]{{0,12}}(?:`{{3,}}(?=[^`\n]*$)|~{{3,}}))
    | (?P<line>^(?=[^\n\\]*+\\[A-Za-z]{{2}}))
    | (?P<blank>\n(?=[ \t]*\n))
    | \\(?P<edge>begin|end)[ ]?\{{(?P<environment>[A-Za-z]{{1,20}}\*?)\}}
    | (?P<command>\\(?:boxed|fbox|[dt]?frac|binom|sqrt|text|textbf|textit|emph|underline|overline)(?=\{{))
    | \\[()\[\]] | \[/?asy\] | `+ | [$\{{\}}]
    | (?P<escape>\\[$%&\#*_])
    | \\[\\{{}}]
    | (?P<literal>
          _+ | [{HOLE_START}{HOLE_END}]
        | (?<=[{_OPERAND})\]}}!%])\*{{1,2}}(?=[{_OPERAND}(\[{{\\]|[-.]\d)  # 2*3*4 and 2**3
        | (?<!\*)\*(?=\d)
        | ^>(?![ ](?:[A-Za-z]{{2}}|[AI][ ]|\*)|$)  # a line that goes on with "> 5" is no quotation
      )
    """,
    re.VERBOSE | re.MULTILINE,
)
_NOT_MATH = {"itemize", "enumerate", "center", "document", "proof", "quote", "verbatim", "tikzpicture", "table"}
_OPEN_TEXT_GROUP = re.compile(r"\\(?:text[a-z]{0,3}|mbox|hbox|boxed)\{[^{}]*$")
_NOT_BARE_LATEX = re.compile(
    r"[$`*|#&]|\\[()\[\]\\]|\\(?:begin|end)|(?<![\\A-Za-z])[A-Za-z]{2}|[^\x00-\x7f]|^\s*+(?:[-+>]|\d++[.)]) |^\w:\\"
)
_MAX_NESTED_DOLLARS = 8


def find_pieces(text: str) -> Iterator[Piece]:
    """In order, and never overlapping."""
    scanner = _Scanner(text)
    done = 0
    for mark in scanner.marks:
        if mark.start() >= done and (piece := scanner.piece_at(mark)):
            done = piece.end
            yield piece


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.marks = list(_MARK.finditer(text))
        self.starts: dict[str, list[int]] = defaultdict(list)
        # From the start of a brace or a \begin to the end of its partner.
        self.ends: dict[int, int] = {}
        unclosed: dict[str, list[int]] = defaultdict(list)
        for mark in self.marks:
            self.starts[self._name(mark)].append(mark.start())
            stack = unclosed[mark["environment"] or "{"]
            if mark[0] == "{" or mark["edge"] == "begin":
                stack.append(mark.start())
            elif stack and (mark[0] == "}" or mark["edge"] == "end"):
                self.ends[stack.pop()] = mark.end()

    @staticmethod
    def _name(mark: re.Match[str]) -> str:
        if mark["fence"]:
            return "fence" + mark[0].strip()
        return "blank" if mark["blank"] else mark[0]

    def _next(self, name: str, start: int) -> int:
        """Where the next such mark starts, or else the end of the text."""
        starts = self.starts[name]
        index = bisect_left(starts, start)
        return starts[index] if index < len(starts) else len(self.text)

    def piece_at(self, mark: re.Match[str]) -> Piece | None:
        start, end = mark.span()
        if mark["literal"] or mark["escape"]:
            return Piece(Kind.LITERAL, start, end, mark[0].removeprefix("\\"))
        if mark["line"] is not None:
            return self._bare_line(start)
        if mark["fence"]:
            line_end = self.text.find("\n", self._next(self._name(mark), end))
            return self._whole(Kind.FENCE, start, line_end if line_end >= 0 else len(self.text))
        if mark["edge"] == "begin" and start in self.ends and mark["environment"] not in _NOT_MATH:
            return self._whole(Kind.DISPLAY, start, self.ends[start])
        if mark["command"] and end in self.ends:
            while end in self.ends and self.text[end] == "{":
                end = self.ends[end]
            return self._whole(Kind.INLINE, start, end)
        match mark[0]:
            case "$":
                return self._display_dollars(start) if self.text.startswith("$$", start) else self._dollars(start)
            case "\\(":
                return self._between(Kind.INLINE, mark, "\\)", before=min(self._next("\\(", end), self._blank(end)))
            case "\\[":
                return self._between(Kind.DISPLAY, mark, "\\]", before=self._next("\\[", end))
            case "[asy]":
                return self._between(Kind.DIAGRAM, mark, "[/asy]", before=len(self.text))
            case "`" | "``" | "```":
                code = self._between(Kind.CODE, mark, mark[0], before=self._blank(end))
                # LaTeX opens ``quotations'' with backticks.
                return None if code and mark[0] == "``" and "''" in code.content else code
        return None

    def _blank(self, start: int) -> int:
        return self._next("blank", start)

    def _whole(self, kind: Kind, start: int, end: int) -> Piece:
        return Piece(kind, start, end, self.text[start:end])

    def _between(self, kind: Kind, opener: re.Match[str], closer: str, *, before: int) -> Piece | None:
        close = self._next(closer, opener.end())
        if close >= before:
            return None
        return Piece(kind, opener.start(), close + len(closer), self.text[opener.end() : close])

    def _bare_line(self, start: int) -> Piece | None:
        r"""A line such as [3, \infty), which is LaTeX without delimiters and nothing else."""
        end = self.text.find("\n", start)
        line = self._whole(Kind.INLINE, start, end if end >= 0 else len(self.text))
        return None if _NOT_BARE_LATEX.search(line.content) else line

    def _display_dollars(self, start: int) -> Piece:
        close = self._next("$", start + 2)
        while close < len(self.text) and not self.text.startswith("$$", close):
            close = self._next("$", close + 1)
        content = self.text[start + 2 : close]
        if close == len(self.text) or not content.strip():
            return self._whole(Kind.LITERAL, start, start + 2)
        return Piece(Kind.DISPLAY, start, close + 2, content)

    def _dollars(self, start: int) -> Piece | None:
        limit = self._blank(start)
        close = self._next("$", start + 1)
        if close < limit and (group := _OPEN_TEXT_GROUP.search(self.text, start, close)):
            close = self._past_text_group(group, close)
        if close >= limit or not encloses_formula(self.text, start, close):
            return None
        return Piece(Kind.INLINE, start, close + 1, self.text[start + 1 : close])

    def _past_text_group(self, group: re.Match[str], close: int) -> int:
        r"""In $a \text{ if $b$}$ the inner dollar signs close nothing."""
        group_end = self.ends.get(self.text.index("{", group.start()), 0)
        later = close
        for _ in range(_MAX_NESTED_DOLLARS):
            later = self._next("$", later + 1)
            if later >= group_end > close:
                return later
        return close
