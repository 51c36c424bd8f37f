from django import template
from django.utils.html import format_html

from annotation.core.shares import enough

register = template.Library()


@register.simple_tag
def share(count: int, total: int) -> str:
    """A percentage with its total, or only the counts where they are too few for one."""
    if not enough(total):
        return f"{count} of {total}"
    return format_html('{} <small class="muted">of {}</small>', f"{count / total:.0%}", f"{total:,}")
