import pytest
from playwright.sync_api import expect

from tests.browser.checks import PHONE, serious_faults, stored
from tests.browser.labelling_page import LabellingPage
from tests.factories import import_lines, line, make_member, make_project, make_round

RICH = [
    "## A heading\n$" + r"\frac{" + " + ".join(["x^2"] * 60) + "}{2}$ is wide.",
    "|a|b|\n|-|-|\n|$1$|`two`|\n\n\\[" + " + ".join(["y"] * 90) + "\\]",
    r"Broken $\frac{1}$ but fine $x$. [asy]draw((0,0)--(1,1));[/asy]",
    "The end.",
]


@pytest.fixture
def open_record(open_browser):
    def open_record(record, project=None, **options):
        make_project(**(project or {}))
        import_lines([record])
        make_round(1, strategy="random")
        return LabellingPage(open_browser(make_member(), **options)).open()

    return open_record


def test_latex_that_katex_lacks_is_typeset(open_record):
    formulas = [
        r"\begin{eqnarray*} a &=& b \\ c &=& d \end{eqnarray*}",
        r"$5\mbox{ cm}$, $\root 3 \of {x}$, $\cancelto{2}{4}$, $\textdollar 5$, $50%$",
        r"$\begin{align} a &= b \end{align}$",
        r"\[\begin{array}{c@{}c} \multicolumn{2}{r}{12} \\ \cline{1-2} 1 & 2 \end{array}\]",
        r"\begin{tabular}{cc} \textbf{$n$} & 40\% \end{tabular}",
    ]
    tab = open_record(line(steps=["\n\n".join(formulas)]))
    expect(tab.current.locator(".katex")).to_have_count(10)
    expect(tab.current.locator(".unreadable")).to_have_count(0)


def test_formula_that_cannot_be_typeset_shows_its_source_alone(open_record):
    bad = [r"$\frac{1}$", r"$\def\a{\a\a}\a$", "$" + "{" * 9000 + "}" * 9000 + "$", r"$\href{https://example.org}{x}$"]
    tab = open_record(line(steps=[" and ".join([*bad, "$x$"])]))
    assert tab.current.locator(".unreadable").all_text_contents() == bad
    expect(tab.current.locator(".katex")).to_have_count(1)


def test_markup_in_any_field_shows_as_text(open_record):
    markup = '</script></pre><img src="/x" onerror="alert(1)"> [a](/b)'
    record = line(problem=markup, answer=markup, steps=[markup])
    page = open_record(record, project={"name": markup, "guidelines": markup}).page
    for place in (".brand-project", ".problem-text .prose", ".answer .prose", ".step .prose", "#guidelines .prose"):
        expect(page.locator(place)).to_have_text(markup)
    expect(page.locator('img[src="/x"], a[href="/b"]')).to_have_count(0)


def test_long_trace_keeps_the_step_and_the_problem_in_view(open_record):
    tab = open_record(line(step_count=500))
    tab.page.evaluate("for (let i = 0; i < 450; i++) document.querySelector('.rate.positive').click()")
    tab.expect_state("Saved")
    for _ in ("as rated", "after a reload"):
        tab.expect_step(450)
        expect(tab.current.locator(".katex")).to_be_in_viewport(ratio=1)
        expect(tab.page.locator(".problem")).to_be_in_viewport(ratio=1)
        tab.open()


def test_phone_labels_by_touch_without_scrolling_sideways(open_record):
    tab = open_record(line(steps=RICH), **PHONE)
    page = tab.page
    for name in ("Positive", "Neutral", "Neutral", "Undo"):
        page.get_by_role("button", name=name).tap()
        step, problem, dock = (
            page.locator(part).bounding_box() for part in ("[aria-current=step]", ".problem", ".dock")
        )
        assert problem["y"] + problem["height"] <= step["y"] < step["y"] + step["height"] <= dock["y"]
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert serious_faults(page) == []
    for name in ("Negative", "Submit"):
        page.get_by_role("button", name=name).tap()
    expect(page.get_by_text("Nothing left to label")).to_be_visible()
    assert stored() == [[1, 0, -1]]


def test_phone_hides_nothing_without_a_sign(open_record, expected_errors):
    expected_errors.append("net::ERR_INTERNET_DISCONNECTED")
    tab = open_record(line(steps=RICH), **PHONE)
    page = tab.page
    sign = "box => getComputedStyle(box, '::after').content"
    assert "Scroll sideways" in tab.current.locator(".prose").evaluate(sign)
    page.context.set_offline(True)
    tab.tap("Positive")
    # A sum goes on in the next line.
    assert tab.current.locator(".display").evaluate("box => box.scrollWidth - box.clientWidth") == 0
    expect(tab.current.locator(".too-wide")).to_have_count(0)
    tab.tap("Positive")
    tab.expect_text("The server cannot be reached.")
    page.wait_for_function(
        """() => ['.problem', '[aria-current=step]', '.alerts', '.dock']
            .map(part => document.querySelector(part).getBoundingClientRect())
            .every((box, index, all) => !index || all[index - 1].bottom <= box.top)"""
    )
    tab.tap("Help")
    tab.expect_text("Tap a step")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_serious_fault(open_record, expected_errors, theme):
    tab = open_record(line(steps=RICH), color_scheme=theme)
    expected_errors.append("net::ERR_INTERNET_DISCONNECTED")
    page = tab.page
    tab.press("1", "2", "3", "g", "Escape")
    page.evaluate("document.fonts.ready")
    page.context.set_offline(True)
    tab.press("ArrowUp", "3", "ArrowUp", "ArrowUp")
    tab.expect_state("Not sent yet")
    assert serious_faults(page) == []
    page.context.set_offline(False)
    for key in "?g":
        tab.press(key)
        assert serious_faults(page) == []
        tab.press("Escape")
    tab.press("Enter")
    expect(page.get_by_text("Nothing left to label")).to_be_visible()
    assert serious_faults(page) == []


def test_scripts_and_styles_are_under_150_kb_compressed(tab, client):
    urls = tab.page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    # Through the product's own middleware: the live server of tests serves static files itself, uncompressed.
    replies = [client.get(url, headers={"Accept-Encoding": "gzip"}) for url in urls if url.endswith((".js", ".css"))]
    assert {reply.status_code for reply in replies} == {200}
    assert 70_000 < sum(len(reply.getvalue()) for reply in replies) < 150_000  # KaTeX alone is above the lower bound.
