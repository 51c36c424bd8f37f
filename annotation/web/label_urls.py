from django.urls import path

from annotation.web import label, label_history, label_texts

urlpatterns = [
    path("", label.page, name="label"),
    path("next/", label.next_solution, name="label-next"),
    path("acknowledge/<int:version>/", label.acknowledge, name="label-acknowledge"),
    path("preview/", label_texts.preview, name="label-preview"),
    path("history/", label_history.history, name="history"),
    path("<int:id>/", label.reopened, name="label-reopen"),
    path("<int:id>/submit/", label.submit_and_go_on, name="label-submit"),
    path("<int:id>/offers/", label_texts.offers, name="label-offers"),
    path("<int:id>/resume/", label_history.resume, name="label-resume"),
]
