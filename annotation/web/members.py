from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.cache import never_cache

from annotation.core.words import Role
from annotation.services import members
from annotation.services.projects import get_project
from annotation.web.pages import actor_of, bind, choices, errors_on, project_page


class MemberForm(forms.Form):
    name = forms.CharField(max_length=150, help_text="What they sign in with: letters, digits and @ . + - _")
    role = forms.TypedChoiceField(choices=choices(Role), coerce=Role)


@never_cache
@login_required
def people(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN)
    form = bind(request, MemberForm)
    added = None
    if form.is_valid():
        with errors_on(form):
            added = members.add_member(actor=actor, slug=slug, **form.cleaned_data)
            form = MemberForm(label_suffix="")
    return project_page(
        request,
        project,
        "people",
        "members/people.html",
        form=form,
        added=added,
        link=added and request.build_absolute_uri(added.sign_in_path),
        members=members.list_members(actor=actor, slug=slug),
    )


urlpatterns = [
    path("p/<slug:slug>/people/", people, name="people"),
]
