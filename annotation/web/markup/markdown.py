"""The part of Markdown that is safe for a solution: nothing that loads, links or hides what was written."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

_LINE_BREAK = re.compile(r"\n( *)")


class _Renderer(RendererHTML):
    """markdown-it calls each public method for the token of its name."""

    def text(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        # Indentation is kept for code that comes without a fence.
        lines = _LINE_BREAK.sub(lambda match: "<br>" + "\xa0" * len(match[1]), escape(tokens[idx].content))
        return str(env["fill"](lines))

    def fence(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return f"<pre><code>{escape(env['restore'](tokens[idx].content))}</code></pre>"

    # Headings stay out of the page's outline, and at body size.
    def heading_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return '<p class="heading">'

    def heading_close(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return "</p>"

    def bullet_list_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        # The bullet may have been meant as a sign, so it keeps its shape.
        return {"-": '<ul class="minus">', "+": '<ul class="plus">'}.get(tokens[idx].markup, "<ul>")

    def list_item_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return f'<li value="{int(tokens[idx].info)}">' if tokens[idx].info else "<li>"

    def table_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return '<div class="table-scroll"><table>'

    def table_close(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return "</table></div>"


_PLAIN = MarkdownIt("zero", renderer_cls=_Renderer)
_FULL = MarkdownIt("zero", renderer_cls=_Renderer).enable(
    ["blockquote", "emphasis", "fence", "heading", "hr", "list", "table"]
)


def render_markdown(text: str, env: dict[str, Any]) -> str:
    """`env["fill"]` finishes escaped text, and `env["restore"]` the raw text of a code block."""
    tokens = [] if _has_runaway_table(text) else _FULL.parse(text)
    # Markdown drops a row's extra cells and whatever nests too deep. Plain paragraphs are better than that.
    if _count_letters(text) != sum(_count_letters(token.content + token.info) for token in tokens) or not tokens:
        tokens = _PLAIN.parse(text)
    return str(_FULL.renderer.render(tokens, _FULL.options, env))


def _count_letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _has_runaway_table(text: str) -> bool:
    """Short rows are padded to the header's width, so a small text could ask for millions of cells."""
    lines = text.split("\n")
    return max(line.count("|") for line in lines) * len(lines) > 2 * len(text)
