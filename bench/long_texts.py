"""Looks for text on which one of our parsers takes time that grows faster than the text.

    python -m bench.long_texts [SECONDS FOR EACH PARSER] [SEED]

Each trial repeats a few marks between a start and an end, then does so eight times as often, and compares CPU time.
"""

import io
import json
import random
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from annotation.core.errors import InvalidInput
from annotation.core.vocabulary import GraderName
from annotation.formats import Reading, ReadOptions
from annotation.grading import find_final_answer
from annotation.grading.choices import equal_choices, equal_texts
from annotation.grading.grader import MAX_ANSWER_CHARACTERS
from annotation.grading.maths import equal_maths
from annotation.grading.steps import poor_cuts, split_steps
from annotation.web.markup import answer_to_html, text_to_html
from tests.fuzz.harness import Hang, cpu_at_most, places, replaced, value_at
from tests.fuzz.samples import records

Parser = Callable[[str], object]

MARKS = [
    *" \n\t$\\{}()[]*_#|-=.,:;`~>&^%/'\"?+1aA",
    *("\n\n", "$$", "**", "```", "--", "\\\\", "\\(", "\\)", "\\[", "\\]", "<<", "####", "\n####", "A:", "1,", "1."),
    *("\\boxed", "\\boxed{", "\\text{", "\\frac{", "\\sqrt(", "\\begin{array}", "\\end{array}", "\\begin{tabular}{l}"),
    *("\\end{tabular}", "\\multicolumn{2}", "\\cancelto", "[asy]", "<think>", "</think>", "Step 1", "Step 1:", "ки"),
    *("The answer is ", " is ", " and ", "one ", "- ", "1. ", "| a ", "|-", "{}", "[]", "//", "\ue000", "é"),
]
_GROWTH = 8
_MOST_SECONDS = 2


def _read(data: str) -> None:
    with suppress(InvalidInput):
        list(Reading(io.BytesIO(data.encode()), "file", ReadOptions()))


def _in_field(record: object, path: tuple[object, ...], text: str) -> None:
    """A text goes after the field's own. A list or an object grows with it instead."""
    own, times = value_at(record, path), len(text) // 8
    grown: object = f"{own}{text}"
    if isinstance(own, list):
        grown = own * times
    elif isinstance(own, dict):
        grown = own | {f"key {number}": 1 for number in range(times)}
    _read(json.dumps(replaced(record, path, grown)))


def _compare(text: str) -> None:
    equal_choices(text, "A")
    with suppress(RecursionError):
        equal_maths(text, "1", lambda *_: None)


def parsers() -> Iterator[tuple[str, list[tuple[str, Parser]], int]]:
    """A name, the variants, and the characters of the longer text."""
    yield "steps", [("auto", split_steps), ("cuts", lambda text: poor_cuts([text, "a"]))], 32_000
    finders = [(str(name), partial(lambda name, text: find_final_answer([text], name), name)) for name in GraderName]
    yield "final answer", finders, 32_000
    yield "comparing answers", [("math", _compare)], MAX_ANSWER_CHARACTERS
    yield "comparing texts", [("exact", lambda text: equal_texts(text, "a"))], 32_000
    yield "markup", [("text", text_to_html), ("answer", answer_to_html)], 16_000
    heads = ("", "[", '{"problem": "', "problem,solution\n", "problem,")
    yield "containers", [(repr(head), partial(lambda head, text: _read(head + text), head)) for head in heads], 32_000
    yield "names of fields", [("key", lambda text: _read(json.dumps({text: 1, "problem": "P"})))], 32_000
    fields: list[tuple[str, Parser]] = [
        (f"{name} {path}", partial(_in_field, record, path))
        for name, record in records().items()
        for path in [(), *places(record)]
    ]
    yield "fields of formats", fields, 32_000


def seconds(parser: Parser, text: str) -> float:
    began = time.process_time()
    with suppress(Hang), cpu_at_most(_MOST_SECONDS):
        parser(text)
    return time.process_time() - began


def trial(parser: Parser, size: int, chance: random.Random) -> str | None:
    """What went wrong, if anything did."""
    start, close = ("".join(chance.choices(MARKS, k=chance.randrange(3))) for _ in range(2))
    unit = "".join(chance.choices(MARKS, k=chance.choice((1, 1, 2, 3))))
    unit = chance.choice(" \n") if chance.random() < 0.15 else unit
    short, long = (start + unit * (length // len(unit)) + close for length in (size // _GROWTH, size))
    shown = f"{start!r} + {unit!r} * n + {close!r}"
    try:
        # Leaving out the longer text where the shorter one is quick makes room for more trials.
        if (base := seconds(parser, short)) < 0.002:
            return None
        allowed = min(max(3 * _GROWTH * base, 0.1), 0.95 * _MOST_SECONDS)
        # Twice, so that one hiccup does not count. The second text differs, so that no cache answers.
        is_slow = all(seconds(parser, text) > allowed for text in (long, long.replace(unit, unit * 2, 1)))
    except Exception as error:
        return f"{shown}: {error!r:.100}"
    return f"{shown}: {base:.3f} s, then over {allowed:.2f} s" if is_slow else None


def main(budget: float = 10, seed: float = 0) -> None:
    chance = random.Random(seed)
    found: list[str] = []
    print("| parser | trials | faults |\n|---|---|---|")
    for name, variants, size in parsers():
        trials, before, end = 0, len(found), time.process_time() + budget
        while time.process_time() < end:
            variant, parser = chance.choice(variants)
            trials += 1
            if fault := trial(parser, size, chance):
                found.append(f"{name}, {variant}: {fault}")
        print(f"| {name} | {trials:,} | {len(found) - before} |", flush=True)
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
