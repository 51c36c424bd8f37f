"""Every address that an admin can open, from the URL patterns, with the filters and parts that each one takes."""

from typing import Any

from annotation.services.adjudication.queries.queue import Cause
from annotation.services.browse.queries.search import Flag
from annotation.services.datasets.queries import OutcomeCheck
from tests.test_every_route import address_of, find_routes

# Files to download, whose time is the export's, and what signs in or out. The rest takes only a POST, or nothing.
_LEFT_OUT = """
    api:export api:snapshot api:snapshot-file api:rejects api:evaluation-report
    sign-in sign-in-link sign-out invitation admin:login admin:logout
    revoke-invitation close-report webhook-resend label-acknowledge api:unknown api:step-supply
    admin:None admin:autocomplete admin:view_on_site admin:app_list
    admin:annotation_user_add admin:annotation_user_delete admin:annotation_project_add admin:annotation_project_delete
"""
_FILTERS = (
    "order=highest_score",
    "order=lowest_score&outcome=wrong",
    "outcome=wrong&min_score=0.05",
    "split=test",
    "round={rounds}",
    "annotator=generated-3",
    "source=model",
    "text=nowhere",
    "text=the+answer+is",
    "text=Problem+0-1234",
    *(f"flags={flag}" for flag in Flag),
)
_LISTINGS = ("solutions", "problems", "reviews")
_LAST_PAGE = "page=1000000"
_QUERIES = {
    "browse": [f"show={listing}&{query}" for listing in _LISTINGS for query in (_LAST_PAGE, *_FILTERS)],
    **{f"api:browse-{listing}": _FILTERS for listing in _LISTINGS},
    "dashboard": ["part=plots", "part=plots&source=model", "part=people"],
    "own-figures": ["part=plots"],
    "adjudication": [_LAST_PAGE, *(f"cause={cause}" for cause in Cause)],
    "round": [_LAST_PAGE],
    **{name: [f"case={case}" for case in OutcomeCheck] for name in ("outcomes", "api:outcomes")},
}


def addresses(objects: dict[str, Any]) -> list[str]:
    found = []
    for route in find_routes():
        if route.method == "GET" and route.rule != "owner" and route.name not in _LEFT_OUT.split():
            address = address_of(route, objects)
            found += [address, *(f"{address}?{query.format(**objects)}" for query in _QUERIES.get(route.name, ()))]
    return found
