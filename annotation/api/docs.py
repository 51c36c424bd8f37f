from functools import cache
from typing import Any

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import View
from annotation.api.errors import problem
from annotation.api.rates import RateLimitedView


class SchemaView(RateLimitedView, SpectacularAPIView):
    def _get_schema_response(self, request: Request) -> Response:
        return Response(_schema(), headers={"Content-Disposition": "inline"})


@cache
def _schema() -> Any:
    """Made once, since it takes long and anyone may ask for it."""
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


class DocsView(RateLimitedView, SpectacularSwaggerSplitView):
    """Swagger UI from our own static files, with no inline script or style."""

    url_name = "api:schema"
    template_name = "api/docs.html"


@extend_schema(exclude=True)
class UnknownRouteView(View):
    permission_classes = (AllowAny,)

    def get(self, request: Request) -> Response:
        return problem(404, "The API has no such route. Routes end in a slash, and are listed at /api/v1/docs/.")

    post = put = patch = delete = get
