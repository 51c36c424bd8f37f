from django.template import Context, Template

from annotation.core.nouns import counted


def test_a_noun_agrees_with_its_number():
    assert [counted(n, "solution") for n in (0, 1, 1200)] == ["0 solutions", "1 solution", "1,200 solutions"]
    assert [counted(n, "item is", "items are") for n in (1, 2)] == ["1 item is", "2 items are"]


def test_a_page_counts_in_the_same_way():
    template = Template('{% load nouns %}{{ 1|counted:"step" }}, {{ 2000|counted:"person,people" }}')
    assert template.render(Context()) == "1 step, 2,000 people"
