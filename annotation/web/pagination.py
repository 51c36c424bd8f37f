"""Cuts a long list into pages."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Count, QuerySet, Window
from django.http import HttpRequest


def page_of(request: HttpRequest, rows: QuerySet[Any], size: int = 50, *, count: int | None = None) -> Page[Any]:
    """`count` saves counting the rows again."""
    paginator = Paginator(rows, size)
    if count is not None:
        paginator.count = count
    return paginator.get_page(request.GET.get("page"))


def page_in_one_pass(request: HttpRequest, rows: QuerySet[Any, dict[str, Any]], size: int = 50) -> Page[Any]:
    """For rows that are costly to find: the query that reads the page also counts them."""
    asked = request.GET.get("page", "")
    number = max(int(asked), 1) if asked.isdecimal() and len(asked) < 10 else 1
    found = list(rows.annotate(total=Window(Count("*")))[(number - 1) * size : number * size])
    if not found and number > 1:
        return page_of(request, rows, size)
    paginator = Paginator(rows, size)
    paginator.count = found[0]["total"] if found else 0
    return Page(found, number, paginator)
