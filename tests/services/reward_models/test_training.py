import pytest

from annotation.core.errors import Conflict, InvalidInput
from annotation.core.records import problem_key
from annotation.core.training import Recipe
from annotation.core.vocabulary import ModelKind, SourceFilter
from annotation.models import Label, Project, Review, RewardModel, Score
from annotation.services.access import CONSOLE
from annotation.services.demo import ensure_demo
from annotation.services.reward_models.catalogue import make_current
from annotation.services.reward_models.queries import training_examples
from annotation.services.reward_models.scoring import score_pool
from annotation.services.reward_models.training import is_validation_problem, train_model, trained_problem_keys
from tests.factories import export_bytes, import_bytes, import_lines, labelled_pool, line, make_round

pytestmark = pytest.mark.django_db
P = {"actor": CONSOLE, "slug": "p"}


def test_the_next_round_comes_from_the_newer_model():
    # The imported scores prefer the solution that reads like the steps that people rated negative.
    sloppy = line(50, steps=["Guessing wildly, it might be 7.", "The answer is $\\boxed{7}$."], step_scores=[0.9, 1])
    careful = line(51, steps=["Adding carefully gives 9.", "The answer is $\\boxed{9}$."], step_scores=[0.1, 1])
    import_lines([*labelled_pool(), sloppy, careful])
    train_model(**P, name="next")
    assert Project.objects.get().current_model.name == "imported"
    make_current(**P, name="next")
    picked = make_round(1)
    assert picked["model"] == "next"
    assert Project.objects.get().solutions.get(digest=picked["items"][0]["solution"]).steps == careful["steps"]


def test_scoring_takes_only_what_is_new_and_gives_a_score_a_step():
    import_lines(labelled_pool())
    train_model(**P, name="m")
    assert [score_pool(**P, name="m")["scored"] for _ in range(2)] == [len(labelled_pool()), 0]
    import_lines([line(1, says=99, step_count=5)])
    assert score_pool(**P, name="m")["scored"] == 1
    newest = Score.objects.latest("solution")
    assert (len(newest.steps), len(newest.classes)) == (5, 5)


def test_trained_scores_survive_export_and_import():
    import_lines(labelled_pool())
    train_model(**P, name="m")
    score_pool(**P, name="m")
    import_bytes(export_bytes(), "copy")
    assert export_bytes(slug="copy") == export_bytes()
    assert import_bytes(export_bytes()).scores == 0


@pytest.mark.parametrize("kind", list(ModelKind))
def test_held_out_problems_never_reach_training(kind):
    pool = labelled_pool()
    import_lines(pool)
    import_lines([{"problem": " ".join(pool[0]["problem"])}], split="test")
    seen = {example.attempts.problem for example in training_examples(Project.objects.get(), kind, SourceFilter.ALL)}
    assert seen == {record["problem"] for record in pool} - {pool[0]["problem"]}


def test_model_made_labels_train_only_when_asked_for():
    import_lines(labelled_pool(source="model"))
    with pytest.raises(InvalidInput, match="only model-made labels"):
        train_model(**P, name="m")
    assert train_model(**P, name="m", recipe=Recipe(source=SourceFilter.ALL))["model"] == "m"


def test_training_without_labels_says_so():
    import_lines([line()])
    with pytest.raises(InvalidInput, match=r"[Ll]abel"):
        train_model(**P, name="m")


def test_a_name_is_used_once_and_imported_scores_cannot_score():
    import_lines([line(score=0.5)])
    with pytest.raises(Conflict):
        train_model(**P, name="imported")
    with pytest.raises(InvalidInput, match="imported scores"):
        score_pool(**P, name="imported")


def test_the_demo_is_model_labelled_scored_and_ready_to_label():
    ensure_demo()
    labels = Label.objects.count()
    ensure_demo()
    project = Project.objects.get(slug="demo")
    assert Label.objects.count() == labels > 100
    assert set(Review.objects.values_list("source", flat=True)) == {"model"}
    assert project.current_model.scores.count() == project.solutions.count()
    assert project.rounds.get().notes == []


def test_validation_problems_are_left_out_and_the_rest_are_on_record():
    import_lines([*labelled_pool(), line(50)])
    labelled = {problem_key(record["problem"]) for record in labelled_pool()}
    kept_back = {key for key in labelled if is_validation_problem(key, 0.3)}
    figures = train_model(**P, name="m", recipe=Recipe(validation_share=0.3))["figures"]
    assert trained_problem_keys(RewardModel.objects.get()) == labelled - kept_back
    assert figures["problems"] == 20 - len(kept_back) < 20


def test_a_larger_validation_share_only_adds_problems():
    keys = [problem_key(str(n)) for n in range(2000)]
    none, few, more = ({key for key in keys if is_validation_problem(key, share)} for share in (0, 0.1, 0.3))
    assert set() == none < few < more
    assert len(more) == pytest.approx(600, abs=60)


@pytest.mark.parametrize(("setting", "asked", "labels"), [(True, None, 3), (False, None, 4), (True, False, 4)])
def test_a_shared_opening_step_is_learnt_once(setting, asked, labels):
    ends = {"Right.": 1, "Wrong.": -1}
    import_lines([line(steps=["Begin.", end], reviews=[{"ratings": [1, rating]}]) for end, rating in ends.items()])
    Project.objects.update(reuse_prefixes=setting)
    assert train_model(**P, name="m", recipe=Recipe(prefix_once=asked))["figures"]["labels"] == labels
