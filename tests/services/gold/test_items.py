import json
from io import BytesIO

import pytest

from annotation.core.errors import Forbidden, InvalidInput, NotFound
from annotation.models import AuditEvent, GoldItem, Project, RoundItem, Solution
from annotation.queries.annotator_quality import annotator_quality
from annotation.services.access import CONSOLE
from annotation.services.datasets.importing import ImportOptions, InputFile
from annotation.services.gold.importing import GoldOptions, import_gold
from annotation.services.gold.items import gold_overview, save_gold
from annotation.services.labelling.queue import next_work
from tests.factories import import_lines, jsonl, label_next, line, make_member, make_project, make_queue
from tests.gold import RIGHT, WRONG, add_gold
from tests.shared_data import shared_file

pytestmark = pytest.mark.django_db


def save(solution, **changes):
    return save_gold(actor=CONSOLE, slug="p", solution=solution, **changes)


def gold_from(data, **gold):
    file = InputFile("gold.jsonl", BytesIO(data if isinstance(data, bytes) else jsonl(data)))
    return import_gold(actor=CONSOLE, slug="p", file=file, gold=GoldOptions(**gold), options=ImportOptions())


def bench_line(n, label, **more):
    record = line(n)
    return {
        "problem": record["problem"],
        "steps": record["steps"],
        "final_answer_correct": False,
        "label": label,
    } | more


def accepted():
    return list(GoldItem.objects.order_by("pk").values_list("accepted", flat=True))


def test_gold_starts_from_the_final_labels_and_each_change_is_recorded_once():
    make_queue(1)
    solution = label_next(make_member(), RIGHT).solution
    assert save(solution).accepted == [1]
    for _ in range(2):
        item = save(solution, accepted=[2, 1, 2], explanation="Two\r\nlines. ", practice=False)
    assert (item.accepted, item.explanation) == ([1, 2], "Two\nlines.")
    save(solution, retired=True)
    events = AuditEvent.objects.filter(action__startswith="gold").order_by("pk")
    assert [event.action for event in events] == ["gold.added", "gold.changed", "gold.retired"]
    assert events[1].detail == {"solution": solution, "accepted": [[1], [1, 2]], "explanation": ["", "Two\nlines."]}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({}, "no final labels"),
        ({"accepted": []}, "No answer is accepted"),
        ({"accepted": [3]}, "no step 3"),
        ({"accepted": [-2]}, "no step -2"),
        ({"accepted": [0], "explanation": "x" * 10_001}, "Shorten"),
    ],
)
def test_bad_gold_is_refused(changes, message):
    make_queue(1)
    with pytest.raises(InvalidInput, match=message):
        save(Solution.objects.get().digest, **changes)
    assert not GoldItem.objects.exists()


def test_only_a_reviewer_of_the_solutions_project_makes_gold():
    make_queue(1)
    make_project("other")
    call = {"solution": Solution.objects.get().digest, "accepted": [0]}
    with pytest.raises(Forbidden):
        save_gold(actor=make_member(), slug="p", **call)
    with pytest.raises(NotFound):
        save_gold(actor=make_member("rev", "other", "reviewer"), slug="other", **call)


def test_retiring_does_not_return_a_held_out_solution_to_its_round():
    make_queue(1)
    digest = Solution.objects.get().digest
    save(digest, accepted=[0])
    import_lines([line(1, split="test")])
    save(digest, retired=True)
    assert RoundItem.objects.get().withdrawn


def test_a_changed_item_judges_past_answers_again():
    make_queue(1, gold_rate=1)
    add_gold(1)
    ann = make_member()
    solution, records = label_next(ann, WRONG).solution, []
    for changes in ({}, {"accepted": [0, 1]}, {"retired": True}):
        save(solution, **changes)
        quality = annotator_quality(Project.objects.get())[ann.pk]
        records.append((quality.gold_right, quality.gold_answered))
    assert records == [(0, 1), (1, 1), (0, 0)]


def test_an_item_is_doubted_when_good_annotators_miss_it_and_not_when_bad_ones_do():
    make_queue(1, gold_rate=1)
    faulty = add_gold(6)[0]

    def answer_all(name, usual):
        user = make_member(name)
        for _ in range(6):
            is_faulty = next_work(actor=user, slug="p").solution == faulty.solution.digest
            label_next(user, [1, 1, -1] if is_faulty else usual)

    for name, usual in (("bad1", WRONG), ("bad2", WRONG), ("bad3", WRONG), ("good1", RIGHT), ("good2", RIGHT)):
        answer_all(name, usual)
    assert gold_overview(actor=CONSOLE, slug="p").in_doubt == []
    answer_all("good3", RIGHT)
    overview = gold_overview(actor=CONSOLE, slug="p")
    assert (overview.in_doubt, overview.figures[faulty.pk].named_instead) == ([faulty], 2)


@pytest.mark.parametrize(("count", "warning"), [(0, "cannot start"), (2, "weaker test"), (3, "none is left"), (4, "")])
def test_too_little_gold_for_the_screening_is_warned_of(count, warning):
    make_project(screening=True, screening_items=3)
    add_gold(1, first=2001, practice=True)
    if count:
        add_gold(count)
    warnings = " ".join(gold_overview(actor=CONSOLE, slug="p").stock.warnings)
    assert warning in warnings if warning else not warnings


@pytest.mark.parametrize("hide_answer", [True, False])
def test_gold_that_its_missing_reference_answer_gives_away_is_warned_of(hide_answer):
    make_queue(1, hide_answer=hide_answer)
    gold_from([bench_line(2, 0)])
    assert ("tell them apart" in " ".join(gold_overview(actor=CONSOLE, slug="p").stock.warnings)) is not hide_answer


def test_import_takes_the_labels_unless_the_file_says_otherwise():
    records = [bench_line(1, 2), bench_line(2, -1), bench_line(3, 0, accepted=[0, 1], explanation="Either.")]
    assert gold_from(records).added == 3
    assert accepted() == [[2], [-1], [0, 1]]
    assert GoldItem.objects.get(accepted=[0, 1]).explanation == "Either."
    save(GoldItem.objects.get(accepted=[2]).solution.digest, accepted=[1])
    again = gold_from(records)
    assert (again.added, again.already_gold, accepted()[0]) == (0, 3, [1])


def test_import_of_native_records_says_what_it_left_out_and_what_a_model_labelled():
    by_model = [{"annotator": "m", "source": "model", "ratings": [-1]}]
    result = gold_from([line(1, accepted="none"), line(2), line(3, reviews=by_model), line(4, meta={"accepted": 0})])
    assert (accepted(), result.without_answer) == ([[-1], [0], [0]], 1)
    assert "1 gold item rests on labels that a model made" in result.notes[-1]


def test_a_limit_draws_from_the_whole_file_and_one_file_gives_both_kinds():
    records = [bench_line(n, 0 if n <= 20 else -1) for n in range(1, 41)]
    added = [
        gold_from(records, **gold).added for gold in ({"limit": 3, "practice": True}, {"limit": 10}, {"limit": 10})
    ]
    assert added == [3, 10, 0]
    assert {steps[0] for steps in accepted()} == {0, -1}


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([line(1)], "No solution in gold.jsonl"),
        ([bench_line(1, 0), bench_line(2, 0, accepted=7)], "solution 2.*no step 7"),
    ],
)
def test_a_refused_import_leaves_nothing(records, message):
    with pytest.raises(InvalidInput, match=message):
        gold_from(records)
    assert not Project.objects.exists()


def test_prm800k_gives_its_first_errors():
    data = shared_file("prm800k/phase2_sample.jsonl").read_bytes()
    found = [
        [len(row["label"]["steps"]) - 1]
        for row in map(json.loads, data.splitlines())
        if row["label"]["finish_reason"] == "found_error"
        and not (row["is_quality_control_question"] or row["is_initial_screening_question"])
    ]
    gold_from(data)
    assert [steps for steps in accepted() if steps != [-1]] == found != []
