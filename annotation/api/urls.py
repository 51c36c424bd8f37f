from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView

from annotation.api import assignments, docs, exports, imports, jobs, projects, reward_models, rounds

app_name = "api"

_in_project = [
    path("", projects.ProjectView.as_view(), name="project"),
    path("progress/", projects.ProgressView.as_view(), name="progress"),
    path("next/", assignments.NextView.as_view(), name="next"),
    path("imports/", imports.ImportsView.as_view(), name="imports"),
    path("imports/<int:id>/rejects/", imports.RejectsView.as_view(), name="rejects"),
    path("rounds/", rounds.RoundsView.as_view(), name="rounds"),
    path("rounds/<int:number>/", rounds.RoundView.as_view(), name="round"),
    path("rounds/<int:number>/items/", rounds.ItemsView.as_view(), name="items"),
    path("models/", reward_models.ModelsView.as_view(), name="models"),
    path("scoring/", reward_models.ScoringView.as_view(), name="scoring"),
    path("current-model/", reward_models.CurrentModelView.as_view(), name="current-model"),
    path("jobs/", jobs.JobsView.as_view(), name="jobs"),
    path("exports/<slug:name>/", exports.ExportView.as_view(), name="export"),
]

urlpatterns = [
    path("assignments/<int:id>/steps/<int:index>/", assignments.StepView.as_view(), name="step"),
    path("assignments/<int:id>/draft/", assignments.DraftView.as_view(), name="draft"),
    path("assignments/<int:id>/submit/", assignments.SubmitView.as_view(), name="submit"),
    path("projects/", projects.ProjectsView.as_view(), name="projects"),
    path("projects/<slug:slug>/", include(_in_project)),
    path("jobs/<int:id>/", jobs.JobView.as_view(), name="job"),
    path("jobs/<int:id>/cancel/", jobs.CancelJobView.as_view(), name="cancel-job"),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", docs.DocsView.as_view(), name="docs"),
    re_path("", docs.UnknownRouteView.as_view(), name="unknown"),
]
