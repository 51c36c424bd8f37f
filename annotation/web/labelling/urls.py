from django.urls import path

from annotation.web.labelling import history, page, texts

urlpatterns = [
    path("", page.page, name="label"),
    path("next/", page.next_solution, name="label-next"),
    path("acknowledge/<int:version>/", page.acknowledge, name="label-acknowledge"),
    path("preview/", texts.preview, name="label-preview"),
    path("history/", history.history, name="history"),
    path("<int:id>/", page.reopened, name="label-reopen"),
    path("<int:id>/submit/", page.submit_and_go_on, name="label-submit"),
    path("<int:id>/offers/", texts.offers, name="label-offers"),
    path("<int:id>/resume/", history.resume, name="label-resume"),
]
