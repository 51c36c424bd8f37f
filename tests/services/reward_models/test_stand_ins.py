"""Training with `reweight`, when rounds have picked mostly wrong answers."""

import pytest

from annotation.core.training import Recipe
from annotation.core.vocabulary import ModelKind, SourceFilter
from annotation.models import Project, Review
from annotation.services.access import CONSOLE
from annotation.services.reward_models.queries import training_examples
from annotation.services.reward_models.scoring import score_pool
from annotation.services.reward_models.training import train_model
from tests.factories import import_lines, line

pytestmark = pytest.mark.django_db


def wrong(n, opening="Begin.", ratings=(1, -1)):
    return line(n, steps=[opening, f"So $\\boxed{{{-n}}}$."], reviews=[{"ratings": list(ratings)}])


def right(n, opening="Begin."):
    return line(n, steps=[opening, f"Checked twice, it is $\\boxed{{{2 * n}}}$."])


def stand_ins(**options):
    examples = training_examples(Project.objects.get(), ModelKind.PRM, SourceFilter.ALL, **options)
    return [(one.attempts.solutions[t.solution], t) for one in examples for t in one.targets if t.stand_in]


def test_unlabelled_right_answers_of_the_train_split_stand_in_when_asked():
    import_lines([wrong(1), line(2), right(3), right(4)])
    import_lines([right(5)], split="test")
    assert stand_ins() == []
    found = [(steps, target.ratings, target.weight) for steps, target in stand_ins(reweight=True)]
    assert found == [(right(n)["steps"], [1, 1], 0.5) for n in (3, 4)]


def test_a_siblings_label_on_the_same_opening_outranks_the_presumption():
    import_lines([wrong(1, "A slip.", [-1]), right(1, "A slip."), wrong(2), right(2)])
    assert [(steps, t.start) for steps, t in stand_ins(reweight=True, prefix_once=True)] == [(right(2)["steps"], 1)]


def test_stand_ins_are_learnt_from_and_never_counted_as_labels():
    import_lines([*map(wrong, range(1, 13)), *map(right, range(13, 25))])
    figures, lowest = {}, {}
    for name, reweight in (("plain", False), ("reweighted", True)):
        figures[name] = train_model(actor=CONSOLE, slug="p", name=name, recipe=Recipe(reweight=reweight))["figures"]
        score_pool(actor=CONSOLE, slug="p", name=name)
        scores = Project.objects.get().reward_models.get(name=name).scores
        lowest[name] = min(scores.filter(solution__outcome="correct").values_list("value", flat=True))
    assert lowest["plain"] < 0.5 < lowest["reweighted"]
    assert figures["reweighted"]["stand_ins"] == Review.objects.count() == 12
    assert [figures["reweighted"][name] for name in ("problems", "solutions", "labels")] == [12, 12, 24]
    # F1 needs solutions that someone found sound, and there are none.
    assert figures["reweighted"].keys() - figures["plain"].keys() == {"stand_ins"}
