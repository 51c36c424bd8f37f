from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.cache import never_cache

from annotation.services.health import database_ready


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    if database_ready():
        return JsonResponse({"status": "ok"})
    return JsonResponse({"status": "The database is down or not migrated."}, status=503)


urlpatterns = [
    path("healthz", healthz, name="healthz"),
]
