from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("annotation.web.urls")),
    path("api/v1/", include("annotation.api.urls")),
    path("admin/", admin.site.urls),
]
