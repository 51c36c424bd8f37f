import random

import pytest
from playwright.sync_api import expect

from annotation.models import Assignment, Label, Review
from tests.browser.checks import stored
from tests.browser.desk import Desk
from tests.factories import export_lines, import_bytes, jsonl, line, make_member, make_project, make_queue, make_round
from tests.shared_data import shared_file

KEYS = {1: "1", 0: "2", -1: "3"}


def llama_pool():
    return shared_file("pools/llama_math500_n16.jsonl").read_bytes()


def own_pool():
    return jsonl(line(n, score=1 / n, step_count=1 + n % 5) for n in range(1, 25))


@pytest.mark.parametrize("pool", [own_pool, llama_pool])
def test_round_labelled_by_keyboard_is_what_prm800k_export_holds(open_browser, pool):
    make_project(grader="exact")
    import_bytes(pool())
    make_round(20, per_problem=1)
    desk = Desk(open_browser(make_member())).open()
    page, chance, given = desk.page, random.Random(1), {}
    loads = []
    page.on("load", loads.append)

    for _ in range(20):
        desk.expect_step(0)
        problem, *steps = page.locator(".problem-text .source, .step .source").all_text_contents()
        ratings = []
        while len(ratings) < len(steps) and -1 not in ratings:
            ratings += chance.choices([1, 0, -1], [6, 2, 1])
        desk.press(*(KEYS[rating] for rating in ratings), "Enter")
        given[problem.strip()] = ([step.strip() for step in steps], ratings)
    expect(page.get_by_role("heading", name="Nothing left to label")).to_be_visible()

    exported = {
        record["question"]["problem"].strip(): (
            [step.strip() for step in record["question"]["pre_generated_steps"]],
            [step["completions"][0]["rating"] for step in record["label"]["steps"]],
        )
        for record in export_lines("prm800k")
    }
    assert exported == given
    assert len(given) == Review.objects.count() == 20
    assert loads == []


def test_steps_come_one_at_a_time_and_stop_at_the_first_negative(desk):
    assert desk.shown() == [None]
    expect(desk.current.locator(".katex")).to_be_visible()
    expect(desk.page.locator(".answer .katex")).to_contain_text("2")
    desk.press("1", "Enter")
    expect(desk.page.get_by_text("Rate step 2 before you submit.")).to_be_visible()
    desk.press("2", "3", "1")
    assert desk.shown() == ["positive", "neutral", "negative"]
    expect(desk.current).to_have_count(0)
    desk.press("Enter", "Enter")
    desk.expect_problem(2)
    assert stored() == [[1, 0, -1]]
    assert Review.objects.get().finish_reason == "found_error"


def test_every_step_is_rated_where_the_project_asks(open_browser):
    make_queue(2, mode="every_step")
    desk = Desk(open_browser(make_member())).open()
    desk.press("3", "1", "3", "Enter")
    desk.expect_problem(2)
    assert stored() == [[-1, 1, -1]]


def test_earlier_rating_is_changed_in_place_and_undone(desk):
    desk.press("1", "1", "1", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowDown", "2")
    assert desk.shown() == ["positive", "neutral", "positive", None]
    desk.expect_step(3)
    desk.step(0).click()
    desk.press("3")
    assert desk.shown() == ["negative"]
    desk.press("Backspace")
    assert desk.shown() == ["positive", "neutral", "positive", None]
    desk.expect_state("Saved")
    assert stored() == [[1, 0, 1]]

    desk.open().press("Backspace", "ArrowUp", "Escape")
    desk.expect_step(2)
    desk.expect_state("Saved")
    assert stored() == [[1, 0]]


def test_keys_go_by_position_and_not_when_held_or_typed(desk):
    def send(target="body", **event):
        desk.page.dispatch_event(target, "keydown", event)

    send(code="Digit1", key="&")  # AZERTY
    send(code="Numpad2", key="2")
    send(code="Digit1", key="1", repeat=True)
    send(code="Digit1", key="1", ctrlKey=True)
    desk.page.evaluate("document.body.append(document.createElement('textarea'))")
    send("textarea", code="Digit3", key="3")
    assert desk.shown() == ["positive", "neutral", None]
    send(code="KeyS", key="ы")
    expect(desk.current.locator(".source")).to_have_text("Thought 3 on $1 + 1$, towards 3.")
    expect(desk.current.locator(".source")).to_be_visible()
    expect(desk.current.locator(".katex")).to_be_hidden()
    send(code="Slash", key=",", shiftKey=True)  # Russian
    expect(desk.page.locator("#help")).to_be_visible()


def test_a_letter_does_what_is_printed_on_its_key(desk):
    desk.press("3", "Enter")
    desk.expect_problem(2)
    # Dvorak, whose keys O and B lie where QWERTY has S and N.
    desk.page.dispatch_event("body", "keydown", {"code": "KeyS", "key": "o"})
    expect(desk.current.locator(".katex")).to_be_visible()
    desk.page.dispatch_event("body", "keydown", {"code": "KeyN", "key": "b"})
    desk.expect_text("You submitted this review.")
    assert not Assignment.objects.filter(state="skipped").exists()


def test_guidelines_are_one_key_away_and_rest_the_other_keys(desk):
    desk.press("g", "1")
    expect(desk.page.locator("#guidelines .katex").first).to_be_visible()
    desk.press("g")
    expect(desk.current).to_be_focused()
    assert desk.shown() == [None]


def test_elapsed_time_runs_on_while_active_time_rests(open_browser, ann):
    page = open_browser(ann)
    page.clock.set_fixed_time(1_000_000)
    desk = Desk(page).open()
    page.clock.set_fixed_time(1_000_005)
    desk.press("1")
    page.clock.set_fixed_time(1_000_305)
    desk.open().press("1")
    desk.expect_state("Saved")
    times = Label.objects.order_by("position").values_list("elapsed_ms", "active_ms")
    assert list(times) == [(5_000, 5_000), (300_000, 60_000)]


def test_nothing_left_finds_the_next_round(open_browser):
    import_bytes(own_pool())
    desk = Desk(open_browser(make_member())).open()
    desk.press("Enter")
    expect(desk.page.get_by_text("There is nothing new yet.")).to_be_visible()
    make_round(1)
    desk.page.get_by_role("button", name="Check again").click()
    desk.expect_step(0)


def test_the_buttons_stay_inside_the_window_at_any_width(desk):
    for width in range(320, 1600, 40):
        desk.page.set_viewport_size({"width": width, "height": 800})
        assert desk.page.locator(".dock").evaluate("dock => dock.scrollWidth - dock.clientWidth") == 0, width
