import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.core.errors import InvalidInput
from annotation.grading.steps import SPLIT_RULES, PoorCut, poor_cuts, split_steps, split_to_count


@pytest.mark.parametrize(
    ("steps", "separator"),
    [
        (["One.\nStill one.", "Two."], "\n\n"),
        (["One.", "Two."], "\n \t\n\n\n"),
        (["He has 2+3=<<2+3=5>>5.", "It costs $5, or $6.", "#### 5"], "\n"),
        (["He has 5.", "A: 5"], "\n"),
        (["Add.", "Halve.", "# Answer\n\n4"], "\n\n"),
        (["Step 1: 3 + 4 = 7", "Step 2: 7 * 2 = 14", "Step 3: #### 14"], "\n"),
        (["## Step 1: Add\n\nOne.\n\nMore.", "## Step 2: Halve\nTwo.", "The final answer is: 4"], "\n\n"),
        (["Plan first.", "**Step 1: Add**\nOne.", "**Step 2:** Two."], "\n"),
        (["## Step 1: We add 3.", "## Step 2: We get $x = 4$."], "\n"),
        (["Step 1: Add.\nStep 3 will use it.", "Step 2: Halve."], "\n"),
        (["### Setup\n\nOne.", "**Check:**\n\nTwo.\n\n## Step 9"], "\n\n"),
        (["We expand:\n\n\\[ x^2 \\]", "The cases are:\n\n- odd\n- even", "Done."], "\n\n"),
        (["<think>\nTry 3.", "Wait, 4.\n</think>", "It is 4."], "\n\n"),
        (["<think>\nHm.\n</think>", "So 4."], "\n\n"),
        (["<think>\n\nHm.\n\n</think>", "So 4."], "\n\n"),
        (["<think>Try 3.</think>", "It is 3."], ""),
        (["<think>\n\nTry 3.", "Wait, it is"], "\n\n"),
        (["A lone $$ sign.", "Two.", "Three."], "\n\n"),
        (["Both $a$$b$ hold.", "So $c$$d$ too."], "\n\n"),
        (["A break \\\\[2pt] here.", "Then \\] there."], "\n\n"),
        (["Step 1: Unclosed $$ x", "Step 2: Closed $$ y $$", "Step 3: Done."], "\n"),
        (["Run it.", "```\ncut\n\noff"], "\n\n"),
    ],
)
def test_auto_finds_the_steps(steps, separator):
    text = separator.join(steps)
    assert split_steps(text) == steps
    assert split_steps(text.replace("\n", "\r\n")) == steps


@pytest.mark.parametrize(
    ("rule", "steps"),
    [
        ("blank-lines", ["Step 1: a\nb", "c\nStep 2: d"]),
        ("lines", ["Step 1: a", "b", "c", "Step 2: d"]),
        ("headings", ["Step 1: a\nb\n\nc", "Step 2: d"]),
        ("b", ["Step 1: a", "c\nStep 2: d"]),
        (r"\nc\n", ["Step 1: a\nb", "Step 2: d"]),
        (".*", ["Step 1: a\nb\n\nc\nStep 2: d"]),
    ],
)
def test_a_chosen_rule_or_separator_is_followed(rule, steps):
    assert split_steps("Step 1: a\nb\n\nc\nStep 2: d", rule) == steps


def test_the_think_rule_keeps_a_train_of_thought_together():
    steps = ["<think>Try 3.\n\nIt gives 9.", "Wait, we need 16.\n\nTake 4.</think>", "Square 4.", "It is 16."]
    assert split_steps("\n\n".join(steps), "think") == steps


def test_an_empty_separator_is_refused():
    with pytest.raises(InvalidInput, match="separator is empty"):
        split_steps("One.", "")


@pytest.mark.parametrize("rule", [*SPLIT_RULES, ";"])
@pytest.mark.parametrize(
    "block",
    [
        "$$\na;\n\nb\n$$",
        "\\[\na;\n\nb\n\\]",
        "\\begin{align*}\n\\begin{cases}a;\n\n\\end{cases}\n\nb\n\\end{align*}",
        "```python\na;\n\n# Step 1: b\n$$\n```",
        "````\n```\n\na;\n```\n\n````",
        "~~~\na;\n\nb\n~~~",
        "| a; | b |\n|---|---|\n| 1 | 2 |",
        "a; | b\n--- | ---\n1 | 2",
        "[asy]\ndraw(a);\n\ndraw(b);\n[/asy]",
    ],
)
def test_no_rule_cuts_inside_a_block(block, rule):
    assert any(block in step for step in split_steps(f"Before.\n{block}\nAfter.", rule))
    assert split_steps(f"Before.\n{block}\nAfter.", "lines") == ["Before.", block, "After."]


FRAGMENTS = [*"a.:| \n\n", "\n\n", "$$", "\\[", "\\]", "```", "## Step 1:", "# Answer", "<think>", "</think>", "**b**"]


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join), st.sampled_from(SPLIT_RULES))
def test_splitting_loses_nothing_and_leaves_no_blank_step(text, rule):
    steps = split_steps(text, rule)
    assert "".join("".join(steps).split()) == "".join(text.split())
    assert all(step.strip() and step in text for step in steps)
    assert split_steps(text.replace("\n", "\r\n"), rule) == steps


@pytest.mark.parametrize(
    ("text", "count", "pieces"),
    [
        ("a\nb\n\nc", 2, ["a\nb", "c"]),
        ("a\n\n b\n\n", 3, ["a", " b", ""]),
        ("a\n\nb\n\n", 2, ["a", "b"]),
        ("$$a\r\n\r\nb$$", 2, ["$$a", "b$$"]),
        ("a\nb\n\nc", 3, ["a", "b", "c"]),
        ("a\n\nb", 1, ["a\n\nb"]),
        ("a\n\nb", 5, None),
    ],
)
def test_step_scores_fix_the_plain_cut(text, count, pieces):
    assert split_to_count(text, count) == pieces


@pytest.mark.parametrize(
    ("steps", "poor"),
    [
        (["## Step 1: Add\nOne.", "## Step 2: We get 4.", ""], set()),
        (["Add.", "#### 18"], set()),
        (["Add.\n\n# Answer\n\n4"], set()),
        (["## Step 1: Add\nOne.\n## Step 2: Halve\nTwo."], {PoorCut.SEVERAL_STEPS}),
        (["## Step 1: Add", "One."], {PoorCut.LONE_HEADING}),
        (["So $$a", "b$$"], {PoorCut.INSIDE_BLOCK}),
        (["**Code:**", "```\na", "b\n```"], {PoorCut.LONE_HEADING, PoorCut.INSIDE_BLOCK}),
    ],
)
def test_poor_cuts_are_named_and_a_new_split_mends_them(steps, poor):
    assert poor_cuts(steps) == poor
    assert not poor_cuts(split_steps("\n\n".join(steps)))
