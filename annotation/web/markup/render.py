"""Cuts the pieces out of a text, reads the rest as Markdown, and puts the pieces back as HTML."""

import re
from functools import partial
from html import escape

from annotation.web.markup.markdown import render_markdown
from annotation.web.markup.pieces import formula_html, is_block, piece_html
from annotation.web.markup.scan import HOLE_END, HOLE_START, Kind, Piece, find_pieces

_HOLE = re.compile(rf"{HOLE_START}(\d+){HOLE_END}")
_HOLE_WITH_BREAKS = re.compile(rf"(<br>\xa0*+)?{HOLE_START}(\d+){HOLE_END}( *+<br>\xa0*+)?")
_BLOCK_IN_PARAGRAPH = re.compile(r"<p>(?=<figure>|<div )|(?<=</figure>)</p>|(?<=</div>)</p>")
_TEX_SIGN = re.compile(r"\\[A-Za-z!,;$%{]|[\^_]")
_WORDS = re.compile(r"[^\W\d_]{3}|[^\W\d_]{2} | [^\W\d_]{2}|^[^\W\d_]+$|\d \d|[$~&{}]")


def text_to_html(text: str, *, keep_lines: bool = True) -> str:
    text = re.sub(r"\r\n?", "\n", text)
    pieces: list[Piece] = []
    parts: list[str] = []
    done = 0
    for piece in find_pieces(text):
        if piece.kind is Kind.FENCE:
            # Markdown reads fences itself, and needs only to be kept from seeing placeholders in them.
            inner = [
                Piece(Kind.LITERAL, piece.start + sign.start(), piece.start + sign.end(), sign[0])
                for sign in re.finditer(f"[{HOLE_START}{HOLE_END}]", piece.content)
            ]
        else:
            inner = [piece]
        for cut in inner:
            gap = "\n\n" if is_block(cut) else ""
            parts += [text[done : cut.start], f"{gap}{HOLE_START}{len(pieces)}{HOLE_END}{gap}"]
            pieces.append(cut)
            done = cut.end
    parts.append(text[done:])

    def source(hole: re.Match[str]) -> str:
        piece = pieces[int(hole[1])]
        return text[piece.start : piece.end]

    def html(hole: re.Match[str]) -> str:
        piece = pieces[int(hole[2])]
        markup = piece_html(piece, text[piece.start : piece.end])
        # A displayed formula already has a line of its own.
        return markup if piece.kind is Kind.DISPLAY else f"{hole[1] or ''}{markup}{hole[3] or ''}"

    fill, restore = partial(_HOLE_WITH_BREAKS.sub, html), partial(_HOLE.sub, source)
    whole = render_markdown("".join(parts), fill=fill, restore=restore, keep_lines=keep_lines)
    return _BLOCK_IN_PARAGRAPH.sub("", whole).strip()


def answer_to_html(answer: str) -> str:
    answer = answer.strip()
    formulas = [
        piece
        for piece in find_pieces(answer)
        if piece.kind in (Kind.INLINE, Kind.DISPLAY) and answer.startswith(("$", "\\(", "\\["), piece.start)
    ]
    if not formulas:
        is_formula = _TEX_SIGN.search(answer) or (answer and not _WORDS.search(answer))
        return formula_html(answer, answer) if is_formula else escape(answer)
    parts: list[str] = []
    done = 0
    for piece in formulas:
        parts += [escape(answer[done : piece.start]), formula_html(piece.content, answer[piece.start : piece.end])]
        done = piece.end
    return "".join(parts) + escape(answer[done:])
