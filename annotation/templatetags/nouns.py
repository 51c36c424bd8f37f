from django import template

from annotation.core import nouns

register = template.Library()


@register.filter
def counted(count: int | None, noun: str) -> str:
    """`{{ 3|counted:"step" }}`, or with both forms, `{{ 3|counted:"person,people" }}`."""
    return nouns.counted(count or 0, *noun.split(","))
