from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from django.db.models import QuerySet

from annotation.core.errors import InvalidInput
from annotation.core.vocabulary import Role, Split
from annotation.db.planner import reading_all_text
from annotation.models import RewardModel, Solution
from annotation.services.access import Actor, get_project
from annotation.services.browse.queries.rows import Row, problem_rows, review_rows, solution_rows
from annotation.services.browse.queries.search import Filter, Search
from annotation.services.reward_models.catalogue import find_model
from annotation.services.rounds.chosen import choose_round
from annotation.services.rounds.creation import PickedRound


class Listing(StrEnum):
    SOLUTIONS = "solutions"
    PROBLEMS = "problems"
    REVIEWS = "reviews"


@dataclass(frozen=True, slots=True)
class _Queries:
    find: Callable[[Search], QuerySet[Any]]
    describe: Callable[[Sequence[int], RewardModel | None], list[Row]]
    # What the finds stand for in a round.
    solutions: Callable[[Search], QuerySet[Solution]]


_QUERIES = {
    Listing.SOLUTIONS: _Queries(Search.solutions, solution_rows, Search.solutions),
    Listing.PROBLEMS: _Queries(Search.problems, problem_rows, Search.solutions_of_problems),
    Listing.REVIEWS: _Queries(Search.reviews, review_rows, Search.reviewed_solutions),
}


@dataclass(frozen=True, slots=True)
class SearchResults:
    """Cut a page out of `keys` while `searching`, and hand that to `rows`."""

    listing: Listing
    keys: QuerySet[Any, Any]
    model: RewardModel | None
    by_text: bool

    def searching(self) -> AbstractContextManager[None]:
        return reading_all_text() if self.by_text else nullcontext()

    def rows(self, keys: Iterable[Row]) -> list[Row]:
        return _QUERIES[self.listing].describe([key["id"] for key in keys], self.model)


def browse(*, actor: Actor, slug: str, listing: Listing, filter: Filter) -> SearchResults:
    search = _search(actor, slug, filter, Role.REVIEWER)
    return SearchResults(listing, _QUERIES[listing].find(search).values("id", "place"), search.model, bool(filter.text))


def send_to_round(
    *,
    actor: Actor,
    slug: str,
    filter: Filter,
    listing: Listing = Listing.SOLUTIONS,
    size: int | None = None,
    overlap: int = 1,
) -> PickedRound:
    """Held-out problems are taken only where the filter names the test split."""
    return choose_round(
        actor=actor,
        slug=slug,
        solutions=_QUERIES[listing].solutions(_search(actor, slug, filter, Role.ADMIN)),
        size=size,
        overlap=overlap,
        split=filter.split or Split.TRAIN,
        model=filter.model,
    )


def _search(actor: Actor, slug: str, filter: Filter, need: Role) -> Search:
    project = get_project(actor=actor, slug=slug, need=need)
    model = find_model(project, filter.model) if filter.model else project.current_model
    if filter.by_score and model is None:
        raise InvalidInput("The project has no current reward model, so no scores. Name a model, or leave scores out.")
    return Search(project, filter, model)
