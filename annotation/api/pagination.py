from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError
from django.db.models import QuerySet
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request


class Pages(CursorPagination):
    page_size = 100
    page_size_query_param = "limit"
    max_page_size = 1000
    invalid_cursor_message = 'The cursor is not one of this list. Follow "next" from its first page.'

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any] | None:
        try:
            return super().paginate_queryset(queryset, request, view)
        except (DataError, ValidationError, ValueError) as error:
            # A cursor holds a value of its own list's first column, which another list may be unable to compare.
            if self.cursor_query_param in request.query_params:
                raise NotFound(self.invalid_cursor_message) from error
            raise

    def get_ordering(self, request: Request, queryset: QuerySet[Any], view: Any) -> tuple[str, ...]:
        # The service has already said in which order its list runs.
        return tuple(map(str, queryset.query.order_by))
