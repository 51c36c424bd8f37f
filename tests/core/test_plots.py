import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from annotation.core.plots import Kind, Plot, Series, inline_svg, render

CURVES = Plot(
    title="Best of N",
    kind=Kind.LINES,
    x_label="N",
    y_label="Accuracy",
    x=[1, 4, 1024],
    series=[Series("prm", [0.3, 0.5, 0.7], [(0.2, 0.4), None, (0.6, 0.8)]), Series("vote", [0.3, None, 0.6])],
    log_x=True,
    shares=True,
)


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter("text")]


def test_a_plot_gives_the_same_bytes_from_any_thread():
    with ThreadPoolExecutor(4) as pool:
        svg, png, svg_again, png_again = pool.map(lambda format: render(CURVES, format), ["svg", "png"] * 2)
    assert (svg, png) == (svg_again, png_again)
    assert png.startswith(b"\x89PNG")
    assert b">Best of N<" in svg


@pytest.mark.parametrize("kind", Kind)
def test_in_a_page_every_colour_follows_the_theme_and_every_reference_resolves(kind):
    svg = inline_svg(replace(CURVES, kind=kind))
    assert "<style" not in svg
    assert "http" not in svg
    assert "var(--accent" in svg
    assert not re.findall(r"#[0-9a-f]{6}\b", re.sub(r"var\(.*?\)", "", svg))
    references = set(re.findall(r'(?:url\(|href=")#([\w-]+)', svg))
    assert references
    assert references <= set(re.findall(r' id="([\w-]+)"', svg))


def test_two_plots_of_one_page_share_no_id():
    first, second = (set(re.findall(r' id="(.*?)"', inline_svg(replace(CURVES, title=title)))) for title in "ab")
    assert first
    assert not first & second


def test_series_differ_without_colour():
    assert "stroke-dasharray" in inline_svg(CURVES)
    assert "<pattern" in inline_svg(replace(CURVES, kind=Kind.STACKED))


def test_outside_text_stays_text():
    names = [r"$\frac{$ <b>&", "_hidden #3651c4", "模型\x00"]
    svg = inline_svg(replace(CURVES, title='"><script>', series=[Series(name, [1, 2, 3]) for name in names]))
    assert {names[0], names[1], "模型 "} <= set(texts(svg))
    assert "<script" not in svg
    assert "<b>" not in svg


def test_a_log_axis_names_its_points_in_plain_numbers():
    assert {"1", "4", "1,024"} <= set(texts(inline_svg(CURVES)))


def test_the_table_holds_each_value_with_its_interval():
    assert CURVES.rows[:2] == [("1", ["30.0% (20.0% to 40.0%)", "30.0%"]), ("4", ["50.0%", ""])]


@pytest.mark.parametrize("kind", Kind)
def test_a_plot_of_nothing_still_has_its_axes(kind):
    assert "Accuracy" in texts(inline_svg(replace(CURVES, kind=kind, x=[], series=[Series("none", [])])))


def test_a_series_of_the_wrong_length_is_refused():
    with pytest.raises(ValueError, match='"short" needs 3 values'):
        replace(CURVES, series=[Series("short", [1])])


def test_matplotlib_is_not_imported_until_something_is_drawn():
    check = "import sys, annotation.core.plots; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
