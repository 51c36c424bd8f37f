from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from annotation.core.selection import MAX_CHOSEN, PLAN_HELP
from annotation.core.vocabulary import Outcome, Role, Source, Split
from annotation.models import Project
from annotation.services.access import get_project
from annotation.services.browse.queries.search import Filter, Flag, Order
from annotation.services.browse.search import Listing, browse, send_to_round
from annotation.web.forms import bind, choices, errors_on, given
from annotation.web.pages import actor_of, project_page
from annotation.web.pagination import page_in_one_pass


def _any_of(words: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(choices=choices(words, "any"), coerce=words, required=False)


class FilterForm(forms.Form):
    text = forms.CharField(label="Text or id", required=False, max_length=1000, widget=forms.SearchInput)
    outcome = _any_of(Outcome)
    split = _any_of(Split)
    round = forms.IntegerField(required=False, min_value=0)
    annotator = forms.CharField(required=False)
    source = _any_of(Source)
    model = forms.ChoiceField(label="Scores of", required=False)
    min_score = forms.FloatField(label="Score from", required=False)
    max_score = forms.FloatField(label="Score to", required=False)
    order = forms.TypedChoiceField(choices=choices(Order), coerce=Order, required=False)
    flags = forms.TypedMultipleChoiceField(
        choices=choices(Flag), coerce=Flag, required=False, widget=forms.CheckboxSelectMultiple
    )
    problem = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, request: HttpRequest, project: Project) -> None:
        super().__init__(request.GET, label_suffix="")
        names = project.reward_models.order_by("pk").values_list("name", "name")
        self.fields["model"].choices = [("", "current model"), *names]  # type: ignore[attr-defined]


class SendForm(forms.Form):
    size = forms.IntegerField(
        label="At most", required=False, help_text=f"The first so many in the list's order, up to {MAX_CHOSEN:,}."
    )
    overlap = forms.IntegerField(initial=1, help_text=PLAN_HELP["overlap"])


@login_required
def browser(request: HttpRequest, slug: str) -> HttpResponse:
    """A POST sends what the address's filter finds to a new round."""
    actor = actor_of(request)
    project = get_project(actor=actor, slug=slug, need=Role.ADMIN if request.method == "POST" else Role.REVIEWER)
    listing = next((listing for listing in Listing if listing == request.GET.get("show")), Listing.SOLUTIONS)
    form, send = FilterForm(request, project), bind(request, SendForm)
    context: dict[str, Any] = {"form": form, "send": send, "listing": listing, "listings": list(Listing)}
    if form.is_valid():
        with errors_on(form):
            wanted = Filter(**given(form))
            if send.is_valid():
                with errors_on(send):
                    made = send_to_round(actor=actor, slug=slug, listing=listing, filter=wanted, **given(send))
                    return redirect("round", slug, made["round"])
            finds = browse(actor=actor, slug=slug, listing=listing, filter=wanted)
            with finds.searching():
                page = page_in_one_pass(request, finds.keys)
            context |= {"page": page, "rows": finds.rows(page), "model": finds.model}
    return project_page(request, project, "browse", "browse/page.html", **context)


urlpatterns = [path("p/<slug:slug>/browse/", browser, name="browse")]
