import json

import pytest

from annotation.core.errors import InvalidInput
from annotation.core.labels import Label
from annotation.models import Problem, Review
from annotation.services.labelling.candidate_steps import list_candidates, shortlist, store_candidates
from annotation.services.labelling.queue import next_work
from annotation.services.labelling.reviews import submit_review
from tests.factories import export_lines, import_bytes, import_lines, line, make_member, make_project, make_queue
from tests.shared_data import shared_file

pytestmark = pytest.mark.django_db
OWN = line()["steps"]


@pytest.fixture
def take():
    def take(**settings):
        make_queue(1, **settings)
        ann = make_member()
        return {"actor": ann, "assignment_id": next_work(actor=ann, slug="p").id}

    return take


@pytest.mark.parametrize(
    ("settings", "text"),
    [({"correction": "required"}, None), ({"correction": "optional"}, None), ({"mode": "candidates"}, OWN[0])],
)
def test_a_correction_is_not_the_negative_step_unchanged(take, settings, text):
    own, negative = take(**settings), Label(0, -1, text=text)
    respaced = OWN[0].replace("1 + 1", "1+1") + "\n"
    with pytest.raises(InvalidInput, match="Step 0 has a written step that is the negative one unchanged"):
        submit_review(**own, labels=[negative, Label(0, None, 1, respaced, written=True)])
    submit_review(**own, labels=[negative, Label(0, None, 1, OWN[0].replace("3", "2"), written=True)])
    assert Review.objects.get().finish_reason


def test_dead_ends_make_room_for_steps_that_go_on_or_finish(take):
    own = take(mode="candidates")
    problem = Problem.objects.get().pk
    store_candidates(problem, [], [*(f"Dead end {n}." for n in range(40)), "Proposed.", "So $\\boxed{2}$."], "test")
    store_candidates(problem, ["Proposed."], ["More."], "test")
    import_lines([line(steps=["A sibling's.", "More."])])
    offered = list_candidates(**own, path=[])
    assert (len(offered), offered[0]) == (5, OWN[0])
    assert {"Proposed.", "A sibling's.", "So $\\boxed{2}$."} < set(offered)


def test_the_way_on_of_each_phase_1_record_is_on_offer():
    data = shared_file("prm800k/phase1_test.jsonl").read_bytes()
    make_project(mode="candidates", grader="exact")
    import_bytes(data, no_labels=True)
    problems, hidden, crowded = dict(Problem.objects.values_list("text", "pk")), 0, 0
    for record in map(json.loads, data.splitlines()):
        path = []
        for step in record["label"]["steps"][:-1]:
            if step["chosen_completion"] is None:
                break
            way = step["completions"][step["chosen_completion"]]["text"]
            if len(step["completions"]) > 5:
                crowded += 1
                hidden += way not in shortlist(problems[record["question"]["problem"]], path, without=[])
            path.append(way)
    assert (hidden, crowded > 20) == (0, True)


@pytest.mark.parametrize(
    ("labels", "is_the_solution"),
    [
        ([Label(0, -1, text=OWN[0]), Label(0, None, 1, "So $\\boxed{2}$.", written=True)], False),
        ([Label(0, 1, text=OWN[0], chosen=True)], False),
        ([Label(0, 1, text=OWN[0], chosen=True), Label(1, -1, text=OWN[1])], True),
        ([Label(position, 1, text=text, chosen=True) for position, text in enumerate(OWN)], True),
    ],
)
def test_a_path_is_exported_beside_no_other_solutions_steps_and_answer(take, labels, is_the_solution):
    submit_review(**take(mode="candidates"), labels=labels)
    [question] = [record["question"] for record in export_lines("prm800k")]
    if is_the_solution:
        assert (question["pre_generated_steps"], question["pre_generated_answer"]) == (OWN, "3")
    else:
        assert question == {"problem": line()["problem"], "ground_truth_answer": "2"}
