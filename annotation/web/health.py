from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.cache import never_cache

from annotation.services.health.checks import database_ready, readiness


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    if database_ready():
        return JsonResponse({"status": "ok"})
    return JsonResponse({"status": "The database is down or not migrated."}, status=503)


@never_cache
def readyz(request: HttpRequest) -> JsonResponse:
    parts = readiness()
    down = [name for name, state in parts.items() if state == "down"]
    return JsonResponse({"status": "down" if down else "ok", "down": down, "parts": parts}, status=503 if down else 200)


urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("readyz", readyz, name="readyz"),
]
