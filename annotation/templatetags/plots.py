from django import template
from django.utils.safestring import SafeString, mark_safe

from annotation.core.plots import Plot, inline_svg

register = template.Library()


@register.filter
def drawn(plot: Plot) -> SafeString:
    return mark_safe(inline_svg(plot))
