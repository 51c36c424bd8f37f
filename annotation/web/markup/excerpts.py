"""The opening of a text on one line, with its formulas as MathML, which needs neither a script nor a font."""

import re
from collections.abc import Iterator
from html import escape, unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

from annotation.web.markup.latex import for_katex
from annotation.web.markup.scan import Kind, find_pieces

# Attributes that only shape a formula. Others could link, or cover the page.
_SHAPE = {"accent", "columnalign", "fence", "form", "linethickness", "mathvariant", "notation", "stretchy"}
# A macro can grow beyond any bound.
_DEFINES = re.compile(r"\\(?:def|newcommand|newenvironment|DeclareMathOperator)")


def excerpt_to_html(text: str, length: int = 90) -> str:
    """A formula that begins within the first `length` characters is kept whole."""
    parts: list[str] = []
    room = length
    for words, html in _parts(text):
        if room <= 0 or (html is None and len(words) > room):
            return "".join(parts) + escape(words[: max(room, 0)]).rstrip() + "…"
        parts.append(html or escape(words))
        room -= len(words)
    return "".join(parts)


def _parts(text: str) -> Iterator[tuple[str, str | None]]:
    """Each stretch of the text, with its HTML if it is a formula."""
    done = 0
    for piece in find_pieces(text):
        yield re.sub(r"\s+", " ", text[done : piece.start]), None
        if piece.kind in (Kind.INLINE, Kind.DISPLAY):
            yield piece.content, _mathml(piece.content)
        else:
            yield "(diagram)" if piece.kind is Kind.DIAGRAM else piece.content, None
        done = piece.end
    if rest := text[done:].rstrip():
        yield re.sub(r"\s+", " ", rest), None


def _mathml(tex: str) -> str | None:
    if _DEFINES.search(tex):
        return None
    try:
        formula = convert_to_element(for_katex(tex))
    except Exception:
        # Its errors have no common base, and include Python's own.
        return None
    for element in formula.iter():
        element.attrib = {name: value for name, value in element.attrib.items() if name in _SHAPE}
        # It leaves character references in the text.
        element.text = element.text and unescape(element.text)
    return tostring(formula, encoding="unicode", method="html")
