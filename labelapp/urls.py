from django.contrib import admin
from django.urls import include, path

handler500 = "annotation.web.outages.server_error"

urlpatterns = [
    # Routes are tried in order, and a prefix rules all of these out at once.
    path("api/v1/", include("annotation.api.urls")),
    path("", include("annotation.web.urls")),
    path("admin/", admin.site.urls),
]
