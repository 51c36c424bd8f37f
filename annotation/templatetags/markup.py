"""Filters that turn outside text into safe HTML. A page that uses them includes _katex.html."""

from django import template
from django.utils.safestring import SafeString, mark_safe

from annotation.web.markup import answer_to_html, text_to_html
from annotation.web.markup.excerpts import excerpt_to_html

register = template.Library()


@register.filter
def typeset(text: str | None) -> SafeString:
    """Markdown with formulas, as paragraphs. Put it inside an element of class "prose"."""
    return mark_safe(text_to_html(text or ""))


@register.filter
def typeset_document(text: str | None) -> SafeString:
    """As `typeset`, for text such as guidelines, whose lines run on."""
    return mark_safe(text_to_html(text or "", keep_lines=False))


@register.filter
def typeset_excerpt(text: str) -> SafeString:
    """Its opening, as inline HTML. This one needs no _katex.html."""
    return mark_safe(excerpt_to_html(text))


@register.filter
def typeset_answer(answer: str | None) -> SafeString:
    """A short answer, in bare LaTeX or plain words, as inline HTML."""
    return mark_safe(answer_to_html(answer or ""))
