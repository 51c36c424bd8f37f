"""The HTML of each piece that the scanner finds."""

import re
from html import escape

from annotation.web.markup.latex import for_katex, needs_display, tabular_rows
from annotation.web.markup.scan import Kind, Piece


def piece_html(piece: Piece, source: str) -> str:
    match piece.kind:
        case Kind.INLINE | Kind.DISPLAY:
            if rows := tabular_rows(piece.content):
                return _table(rows)
            return formula_html(piece.content, source, display=piece.kind is Kind.DISPLAY)
        case Kind.CODE:
            return f"<code>{escape(piece.content)}</code>"
        case Kind.DIAGRAM:
            return (
                "<figure><figcaption>A diagram, shown as its Asymptote source.</figcaption>"
                f"<pre><code>{escape(piece.content.strip())}</code></pre></figure>"
            )
        case Kind.LITERAL | Kind.FENCE:
            return escape(piece.content)


def is_block(piece: Piece) -> bool:
    """Whether its HTML cannot stand inside a paragraph."""
    is_formula = piece.kind in (Kind.INLINE, Kind.DISPLAY)
    return piece.kind is Kind.DIAGRAM or (is_formula and bool(tabular_rows(piece.content)))


def formula_html(tex: str, source: str, *, display: bool = False) -> str:
    """The source shows until KaTeX replaces it, and stays if KaTeX cannot."""
    tex = for_katex(tex)
    classes = "math display" if display or needs_display(tex) else "math"
    return f'<span class="{classes}" data-tex="{escape(tex)}">{escape(source)}</span>'


def _table(rows: list[list[tuple[str, int]]]) -> str:
    body = "".join("<tr>" + "".join(_cell(text, span) for text, span in row) + "</tr>" for row in rows)
    return f'<div class="table-scroll"><table>{body}</table></div>'


def _cell(text: str, span: int) -> str:
    html = formula_html(rf"\text{{{text}}}", text) if re.search(r"[\\${]", text) else escape(text)
    return f'<td colspan="{span}">{html}</td>' if span > 1 else f"<td>{html}</td>"
