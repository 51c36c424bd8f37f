import re

import pytest

from annotation.web.markup.excerpts import excerpt_to_html


def test_a_cut_falls_between_formulas_and_money_stays_text():
    html = excerpt_to_html(r"Ann pays $5 and Bo $3. Find $\sqrt{x^2 + 1}$ and then $y$.", 30)
    assert re.fullmatch(r"Ann pays \$5 and Bo \$3\. Find <math>.*</msqrt></mrow></math>…", html)
    assert excerpt_to_html("a  b\n\nc" + "d" * 99, 6) == "a b cd…"


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x> $1$",
        r"$\text{<img src=x>} \text{&lt;img&gt;}$",
        r"$\href{javascript:alert(1)}{x} \style{position:fixed}{y}$",
        r"$\def\a{\a\a}\a <img>$",
        r"$\frac{ x^^ \left( <img>$",
        "$" + "{" * 490 + "x" + "}" * 490 + "$",
    ],
)
def test_outside_text_stays_text(text):
    html = excerpt_to_html(text)
    assert html
    assert not re.search(r"<(?!/?m[a-z]+\b)|href=|style=", html)
