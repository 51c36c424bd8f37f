import random

import pytest
from playwright.sync_api import expect

from annotation.models import Assignment, Label, Review
from tests.browser.checks import stored
from tests.browser.labelling_page import LabellingPage
from tests.factories import export_lines, import_bytes, jsonl, line, make_member, make_project, make_round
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
    tab = LabellingPage(open_browser(make_member())).open()
    page, chance, given = tab.page, random.Random(1), {}
    loads = []
    page.on("load", loads.append)

    for _ in range(20):
        tab.expect_step(0)
        problem, *steps = page.locator(".problem-text .source, .step .source").all_text_contents()
        ratings = []
        while len(ratings) < len(steps) and -1 not in ratings:
            ratings += chance.choices([1, 0, -1], [6, 2, 1])
        tab.press(*(KEYS[rating] for rating in ratings), "Enter")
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


def test_steps_come_one_at_a_time_and_stop_at_the_first_negative(tab):
    assert tab.shown() == [None]
    expect(tab.current.locator(".katex")).to_be_visible()
    expect(tab.page.locator(".answer .katex")).to_contain_text("2")
    tab.press("1", "Enter")
    expect(tab.page.get_by_text("Rate step 2 before you submit.")).to_be_visible()
    tab.press("2", "3", "1")
    assert tab.shown() == ["positive", "neutral", "negative"]
    expect(tab.current).to_have_count(0)
    tab.press("Enter", "Enter")
    tab.expect_problem(2)
    assert stored() == [[1, 0, -1]]
    assert Review.objects.get().finish_reason == "found_error"


def test_earlier_rating_is_changed_in_place_and_undone(tab):
    tab.press("1", "1", "1", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowDown", "2")
    assert tab.shown() == ["positive", "neutral", "positive", None]
    tab.expect_step(3)
    tab.step(0).click()
    tab.press("3")
    assert tab.shown() == ["negative"]
    tab.press("Backspace")
    assert tab.shown() == ["positive", "neutral", "positive", None]
    tab.expect_state("Saved")
    assert stored() == [[1, 0, 1]]

    tab.open().press("Backspace", "ArrowUp", "Escape")
    tab.expect_step(2)
    tab.expect_state("Saved")
    assert stored() == [[1, 0]]


def test_keys_go_by_position_and_not_when_held_or_typed(tab):
    def send(target="body", **event):
        tab.page.dispatch_event(target, "keydown", event)

    send(code="Digit1", key="&")  # AZERTY
    send(code="Numpad2", key="2")
    send(code="Digit1", key="1", repeat=True)
    send(code="Digit1", key="1", ctrlKey=True)
    tab.page.evaluate("document.body.append(document.createElement('textarea'))")
    send("textarea", code="Digit3", key="3")
    assert tab.shown() == ["positive", "neutral", None]
    send(code="KeyS", key="ы")
    expect(tab.current.locator(".source")).to_have_text("Thought 3 on $1 + 1$, towards 3.")
    expect(tab.current.locator(".source")).to_be_visible()
    expect(tab.current.locator(".katex")).to_be_hidden()
    send(code="Slash", key=",", shiftKey=True)  # Russian
    expect(tab.page.locator("#help")).to_be_visible()


def test_a_letter_does_what_is_printed_on_its_key(tab):
    tab.press("3", "Enter")
    tab.expect_problem(2)
    # Dvorak, whose keys O and B lie where QWERTY has S and N.
    tab.page.dispatch_event("body", "keydown", {"code": "KeyS", "key": "o"})
    expect(tab.current.locator(".katex")).to_be_visible()
    tab.page.dispatch_event("body", "keydown", {"code": "KeyN", "key": "b"})
    tab.expect_text("You submitted this review.")
    assert not Assignment.objects.filter(state="skipped").exists()


def test_guidelines_are_one_key_away_and_rest_the_other_keys(tab):
    tab.press("g", "1")
    expect(tab.page.locator("#guidelines .katex").first).to_be_visible()
    tab.press("g")
    expect(tab.current).to_be_focused()
    assert tab.shown() == [None]


def test_elapsed_time_runs_on_while_active_time_rests(open_browser, ann):
    page = open_browser(ann)
    page.clock.set_fixed_time(1_000_000)
    tab = LabellingPage(page).open()
    page.clock.set_fixed_time(1_000_005)
    tab.press("1")
    page.clock.set_fixed_time(1_000_305)
    tab.open().press("1")
    tab.expect_state("Saved")
    times = Label.objects.order_by("position").values_list("elapsed_ms", "active_ms")
    assert list(times) == [(5_000, 5_000), (300_000, 60_000)]


def test_nothing_left_finds_the_next_round(open_browser):
    import_bytes(own_pool())
    tab = LabellingPage(open_browser(make_member())).open()
    tab.press("Enter")
    expect(tab.page.get_by_text("There is nothing new yet.")).to_be_visible()
    make_round(1)
    tab.page.get_by_role("button", name="Check again").click()
    tab.expect_step(0)


def test_the_buttons_stay_inside_the_window_at_any_width(tab):
    for width in range(320, 1600, 40):
        tab.page.set_viewport_size({"width": width, "height": 800})
        assert tab.page.locator(".dock").evaluate("dock => dock.scrollWidth - dock.clientWidth") == 0, width
