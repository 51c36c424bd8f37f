from django.urls import path

from annotation.web import label

urlpatterns = [
    path("", label.page, name="label"),
    path("next/", label.next_solution, name="label-next"),
]
