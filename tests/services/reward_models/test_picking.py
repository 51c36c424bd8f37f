"""Training corrects for how the labelled solutions were picked."""

import random

import pytest

from annotation.core.orderings import Entry
from annotation.core.scores import Score
from annotation.core.selection import Pick
from annotation.core.skew import UNCORRECTED, correct_skew
from annotation.core.training import Recipe
from annotation.core.vocabulary import ModelKind, SourceFilter
from annotation.ml.builtin.backend import BuiltinBackend
from annotation.ml.experiments.replay import draws_of
from annotation.models import Project, Review, RoundItem, Solution
from annotation.services.access import CONSOLE
from annotation.services.reward_models.picking import correction_for
from annotation.services.reward_models.queries import training_examples
from annotation.services.reward_models.scoring import score_pool
from annotation.services.reward_models.training import train_model
from tests.factories import export_bytes, import_lines, line, make_round

pytestmark = pytest.mark.django_db


def wrong(n, score=0.5, opening="Begin."):
    return line(n, steps=[opening, f"So $\\boxed{{{-n}}}$."], step_scores=[score, 1])


def right(n, score=0.9, opening="Begin."):
    return line(n, steps=[opening, f"Checked twice, it is $\\boxed{{{2 * n}}}$."], step_scores=[score, 1])


def rated(record, *ratings, **review):
    return record | {"reviews": [{"ratings": list(ratings), **review}]}


def label_picks(on_right=(1, 1)):
    rated_so = {"wrong": (1, -1), "correct": on_right}
    picked = Solution.objects.filter(item__isnull=False, reviews=None)
    import_lines([rated({"problem": one.problem.text, "steps": one.steps}, *rated_so[one.outcome]) for one in picked])


def correction():
    return correction_for(Project.objects.get(), SourceFilter.HUMAN, stand_ins=True)


def stand_ins(**options):
    project = Project.objects.get()
    examples = training_examples(project, ModelKind.PRM, SourceFilter.HUMAN, correction=correction(), **options)
    return [(one.attempts.solutions[t.solution], t) for one in examples for t in one.targets if t.stand_in]


def figures_of(name, **recipe):
    return train_model(actor=CONSOLE, slug="p", name=name, recipe=Recipe(**recipe))["figures"]


def test_only_unreviewed_right_train_answers_that_score_as_high_as_a_labelled_pick_stand_in():
    judged = rated(right(5), -1, source="model")
    import_lines([wrong(1), wrong(2, 0.1), right(3), right(4, 0.5), judged, right(6, 0.4)])
    import_lines([right(7)], split="test")
    make_round(2)
    assert stand_ins() == []
    import_lines([rated(wrong(1), 1, -1)])
    found = [(steps, target.ratings, target.weight) for steps, target in stand_ins()]
    assert found == [(right(n)["steps"], [1, 1], 1) for n in (3, 4)]


def test_a_siblings_label_on_the_same_opening_outranks_the_presumption():
    slip = wrong(1, opening="A slip.")
    import_lines([slip, right(1, opening="A slip."), wrong(2), right(2)])
    make_round(2)
    import_lines([rated(slip, -1), rated(wrong(2), 1, -1)])
    assert [(steps, t.start) for steps, t in stand_ins(prefix_once=True)] == [(right(2)["steps"], 1)]


def test_by_default_stand_ins_are_learnt_from_and_never_become_labels(monkeypatch):
    import_lines([*map(wrong, range(1, 13)), *map(right, range(13, 25))])
    make_round(12)
    label_picks()
    exported = export_bytes("trl")
    figures, lowest = {"plain": figures_of("plain", reweight=False), "default": figures_of("default")}, {}
    for name in figures:
        score_pool(actor=CONSOLE, slug="p", name=name)
        scores = Project.objects.get().reward_models.get(name=name).scores
        lowest[name] = min(scores.filter(solution__outcome="correct").values_list("value", flat=True))
    assert lowest["plain"] < 0.5 < lowest["default"]
    assert figures["default"]["stand_ins"] == Review.objects.count() == 12
    assert [figures["default"][name] for name in ("problems", "solutions", "labels")] == [12, 12, 24]
    # F1 needs solutions that someone found sound, and there are none.
    assert figures["default"].keys() - figures["plain"].keys() == {"stand_ins"}
    assert export_bytes("trl") == exported
    # As for a plug-in that knows nothing of them.
    monkeypatch.delattr(BuiltinBackend, "takes_stand_ins")
    assert figures_of("unaware") == figures["plain"]


@pytest.mark.parametrize(("on_right", "count", "weights"), [((1, 1), 10, set()), ((-1,), 0, {2})])
def test_nothing_is_presumed_where_people_find_right_answers_flawed(on_right, count, weights):
    import_lines([*map(wrong, range(1, 11)), *map(right, range(11, 31))])
    make_round(20, right_share=0.5)
    label_picks(on_right)
    assert (len(correction().stand_ins), set(correction().weights.values())) == (count, weights)


def test_random_picks_are_left_as_they_are_whatever_their_mix():
    import_lines([*map(wrong, range(1, 13)), right(13)])
    make_round(13, strategy="random")
    label_picks()
    import_lines(map(right, range(14, 100)))
    assert correction() == UNCORRECTED


def test_imported_labels_get_weights_beside_a_pool_of_another_mix_and_never_stand_ins():
    import_lines([*(rated(wrong(n), -1) for n in range(1, 31)), *(rated(right(n), 1, 1) for n in range(31, 41))])
    assert correction() == UNCORRECTED
    import_lines(map(right, range(41, 91)))
    examples = training_examples(Project.objects.get(), ModelKind.PRM, SourceFilter.HUMAN, correction=correction())
    assert [target.weight for one in examples for target in one.targets] == [1] * 30 + [5] * 10


def test_a_replay_corrects_as_training_does():
    draw = random.Random(0)
    import_lines([draw.choice([wrong, right])(n, draw.random()) for n in range(1, 81)])
    rows = Solution.objects.order_by("digest").values_list("pk", "outcome", "scores__steps")
    entries = [Entry(pk, "", outcome, Score.from_steps(steps)) for pk, outcome, steps in rows]
    draws = []
    for number in (1, 2):
        make_round(10, right_share=0.2, control=0.1, seed=number)
        label_picks()
        picks = RoundItem.objects.filter(round__number=number).values_list("solution", "reason")
        draws += draws_of(entries, [Pick(*each) for each in picks])
    replayed = correct_skew(set(Review.objects.values_list("solution", flat=True)), draws, presume=True)
    assert replayed.stand_ins
    assert correction() == replayed
