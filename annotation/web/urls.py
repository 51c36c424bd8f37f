from django.contrib.auth.views import LogoutView
from django.urls import include, path

from annotation.web import accounts, exports, health, imports, jobs, members, projects, reward_models, rounds

_in_project = [
    path("", projects.overview, name="project"),
    path("label/", include("annotation.web.label_urls")),
    path("import/", imports.upload, name="import"),
    path("import/<int:upload_id>/", imports.preview, name="preview"),
    path("rounds/", rounds.rounds, name="rounds"),
    path("rounds/<int:number>/", rounds.round_detail, name="round"),
    path("models/", reward_models.models, name="models"),
    path("models/current/", reward_models.make_current, name="make-current"),
    path("models/score/", reward_models.score, name="score"),
    path("export/", exports.export, name="export"),
    path("people/", members.people, name="people"),
    path("settings/", projects.settings, name="settings"),
]

urlpatterns = [
    path("", projects.home, name="home"),
    path("healthz", health.healthz, name="healthz"),
    path("sign-in/", accounts.SignInView.as_view(), name="sign-in"),
    path("sign-in/link/<str:secret>/", accounts.sign_in_link, name="sign-in-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/", accounts.account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("jobs/<int:job_id>/", jobs.job, name="job"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel, name="cancel-job"),
    path("p/<slug:slug>/", include(_in_project)),
]
