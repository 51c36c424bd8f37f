"""Reads and compares answers that are words or the letters of a multiple-choice question."""

import re

from annotation.grading.notation import tidy

_LETTER = r"(?:\( ?[A-Za-z] ?\)|\[[A-Z]\]|[A-Za-z]\)?)"
_LETTERS = re.compile(rf"(?i:(?:option|choice|answer)s? )?({_LETTER}(?:(?:,? and |,? or |, ?){_LETTER})*)")
_LETTER_AND_TEXT = re.compile(r"(?i:(?:option|choice) )?(?:\( ?([A-Z]) ?\)|([A-Z])[).:]) ?(?![-+^(])\S.*")


def read_choices(text: str) -> frozenset[str] | None:
    """The letters that tidy text picks: `B`, `(b)`, `B) 12`, `A and C`."""
    if match := _LETTERS.fullmatch(text):
        return frozenset(re.findall(r"\b[A-Z]\b", match[1].upper()))
    if match := _LETTER_AND_TEXT.fullmatch(text):
        return frozenset([match[1] or match[2], *re.findall(r"\(([A-Z])\)", text)])
    return None


def equal_choices(answer: str, reference: str) -> bool | None:
    picked, right = read_choices(tidy(answer)), read_choices(tidy(reference))
    if picked and right:
        return picked == right
    # A letter against an option's text can't be settled without the question.
    return None if picked or right else equal_texts(answer, reference)


def equal_texts(answer: str, reference: str) -> bool | None:
    """Ignores case, spacing and quotes. Undecided when the answer may say the reference in more words."""
    answer, reference = _plain(answer), _plain(reference)
    if answer.replace(" ", "") == reference.replace(" ", ""):
        return True
    if answer in (f"not {reference}", f"non {reference}"):
        return False
    holds_it = f" {reference} " in f" {re.sub('[,;:()]', ' ', answer)} "
    is_sentence = answer.count(" ") >= reference.count(" ") + 4
    return None if holds_it or is_sentence else False


def _plain(text: str) -> str:
    text = re.sub(r"\\(?:text\w*|mathrm)\{([^{}]*)\}", r"\1", text)
    words = " ".join(text.casefold().split())
    return words.strip(" \"'“”‘’`*$").rstrip(" .!\"'“”‘’`*$") or words
