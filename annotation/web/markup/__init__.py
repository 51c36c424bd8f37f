"""Outside text to safe HTML. The server finds the formulas and reads the Markdown; KaTeX typesets in the browser."""

from annotation.web.markup.render import answer_to_html, text_to_html

__all__ = ["answer_to_html", "text_to_html"]
