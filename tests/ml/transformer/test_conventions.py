import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.core.errors import InvalidInput
from annotation.ml.transformer.conventions import Convention, encode, sign_tokens

SPECIAL = r"<s>|<end>|<extra_0>|\[SEP\]"


class Tokens:
    """Each token is its own text. Like real ones, it merges punctuation with the line breaks after it."""

    bos, cls, sep, has_chat = ["<s>"], [], [], True
    special = SPECIAL
    pattern = r" ?\w+| ?[^\s\w<]+\n*|\s|<"

    def plain(self, text):
        return re.findall(self.pattern, text)

    def whole(self, text, *, framed):
        found = list(re.finditer(f"{self.special}|{self.pattern}", text))
        frame = [("<s>", 0)] * framed
        ids, ends = zip(*frame, *((match[0], match.end()) for match in found), *frame, strict=True)
        return list(ids), list(ends)

    def chat(self, messages):
        return "".join(f"<s>{role}\n{text.strip()}<end>" for role, text in messages)

    def without_specials(self, text):
        return re.sub(self.special, " ", text)


class EncoderTokens(Tokens):
    bos, cls, sep = [], ["[CLS]"], ["[SEP]"]
    pattern = r"\w+|\S"


def shown(convention, steps, tokens=None, **options):
    """The text that the model reads, with a bar after each token whose output is a verdict."""
    ids, positions = encode(Convention(convention), tokens or Tokens(), "Why?", steps, **options)
    return "".join(token + "|" * positions.count(at) for at, token in enumerate(ids))


@pytest.mark.parametrize(
    ("convention", "text"),
    [
        ("labelapp", "<s>Why?\n\nOne.\n\n|Two\n\n|"),
        ("trl", "<s>Why?One.\n|Two\n|"),
        ("math-shepherd", "<s>Why? Step 1: One. ки|\nStep 2: Two ки|<s>"),
        ("rlhflow", "<s>user\nWhy? One.<end><s>assistant\n|+<end><s>user\nTwo<end><s>assistant\n|+<end>"),
        (
            "qwen",
            "<s>system\nPlease reason step by step, and put your final answer within \\boxed{}.<end>"
            "<s>user\nWhy?<end><s>assistant\nOne.<extra_0>|Two<extra_0>|<end>",
        ),
        ("classifier", "<s>user\nWhy?<end><s>assistant\nOne.\n\nTwo<end>"),
    ],
)
def test_each_convention_writes_what_its_models_were_trained_on(convention, text):
    assert shown(convention, ["One.", "Two"]) == text


def test_trls_verdict_is_at_the_last_token_of_the_separator():
    assert shown("trl", ["One"], separator=" so on") == "<s>Why?One so on|"


def test_an_encoder_that_drops_line_breaks_still_has_a_token_for_each_step():
    assert shown("labelapp", ["One", "", "\n"], EncoderTokens()) == "[CLS]Why?[SEP]One[SEP]|[SEP]|[SEP]|"


def test_math_shepherd_keeps_russian_words_and_numbers_a_step_once():
    assert shown("math-shepherd", ["Step 1: две точки"]) == "<s>Why? Step 1: две точки ки|<s>"


def test_signs_are_taken_as_they_stand_in_the_text():
    signs = [sign_tokens(Convention(name), Tokens()) for name in ("math-shepherd", "rlhflow", "trl")]
    assert signs == [[" -", " +"], ["-", "+"], []]


def test_the_qwen_convention_needs_its_tag():
    tokens = Tokens()
    tokens.special = "<s>|<end>"
    with pytest.raises(InvalidInput, match="no token <extra_0>"):
        shown("qwen", ["One."], tokens)


PIECES = ["a", ".", "\n", " ", "$x^2$", "+", "-", "ки", " ки", "<extra_0>", "<extra", "_0>", "<end>", "[SEP]", "\ufdd0"]
texts = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


@pytest.mark.parametrize(
    ("convention", "marker", "offset"),
    [
        ("labelapp", "\n", 0),
        ("trl", "\n", 0),
        ("qwen", "<extra_0>", 0),
        ("math-shepherd", " ки", 0),
        ("rlhflow", "+", 1),
    ],
)
@given(problem=texts, steps=st.lists(texts, min_size=1, max_size=4))
def test_whatever_the_steps_hold_each_has_one_position_at_its_own_end(convention, marker, offset, problem, steps):
    ids, positions = encode(Convention(convention), Tokens(), problem, [f"w{n} {step}" for n, step in enumerate(steps)])
    assert [ids[at + offset] for at in positions] == [marker] * len(steps)
    assert [len(re.findall(r"w\d", "".join(ids[:at]))) for at in positions] == list(range(1, len(steps) + 1))
    assert ids.count("<extra_0>") == len(steps) * (convention == "qwen")
