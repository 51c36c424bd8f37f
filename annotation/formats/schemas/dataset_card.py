"""The README of a Hugging Face dataset folder."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from annotation.core.vocabulary import MIXED, RATINGS, Source, Split
from annotation.formats.options import WriteOptions
from annotation.formats.writer import RatedPath

_NEUTRAL = {
    "positive": "A neutral step counts as true.",
    "negative": "A neutral step counts as false.",
    "drop": "Neutral steps are left out of every column.",
}
_METHOD = (
    "Each solution was read step by step. A step is positive if it is correct and makes progress, "
    "neutral if it is correct and makes none, and negative otherwise."
)


@dataclass(slots=True)
class Tally:
    """Counts of one split."""

    ratings: Counter[int] = field(default_factory=Counter)
    solutions: Counter[str] = field(default_factory=Counter)
    annotators: set[tuple[str, str]] = field(default_factory=set)
    binary: int = 0

    def add(self, paths: Iterable[RatedPath]) -> None:
        for path in paths:
            self.ratings.update(path.ratings)
            self.solutions[path.source] += 1
            self.annotators.add((path.source, path.review.annotator))
            self.binary += path.review.binary


def data_file(split: Split) -> str:
    return f"data/{split}-00000-of-00001.parquet"


def write_card(tallies: dict[Split, Tally], options: WriteOptions) -> str:
    title = " ".join(options.title.split())
    heading = re.sub(r"([\\`*_\[\]<>&#])", r"\\\1", title)
    # A JSON string is valid YAML, whatever the title holds.
    front = [f"pretty_name: {json.dumps(title, ensure_ascii=False)}", "tags:", "- process-supervision", "- trl"]
    if tallies:
        front += ["configs:", "- config_name: default", "  default: true", "  data_files:"]
        front += [f"  - split: {split}\n    path: {data_file(split)}" for split in tallies]
    counts = [
        _table_row(split, tally.solutions.total(), tally.ratings.total(), *(tally.ratings[r] for r in RATINGS))
        for split, tally in tallies.items()
    ]
    annotators = Counter(source for source, _ in set().union(*(tally.annotators for tally in tallies.values())))
    sources = [
        _table_row(source, sum(tally.solutions[source] for tally in tallies.values()), annotators[source])
        for source in (*Source, *({MIXED} & annotators.keys()))
    ]
    binary = sum(tally.binary for tally in tallies.values())
    lines = [
        *("---", *front, "---", "", f"# {heading}", ""),
        *("Model-written solutions with a label for each step, to train and evaluate process reward models.", ""),
        *("## Counts", "", "| split | solutions | labelled steps | positive | neutral | negative |"),
        *("|---|--:|--:|--:|--:|--:|", *counts, ""),
        *("## Label sources", "", "| source | solutions | annotator names |", "|---|--:|--:|", *sources, ""),
        *("## Method", "", options.method.strip() or _METHOD, ""),
        *(("## Certificate", "", "\n\n".join(options.certificate), "") if options.certificate else ()),
        *("## Columns", "", "| column | meaning |", "|---|---|"),
        "| `prompt`, `answer` | The problem and its reference answer. |",
        "| `completions` | The labelled steps, in order. Steps that nobody labelled are left out. |",
        f"| `labels` | True for a good step. {_NEUTRAL[options.neutral]} |",
        "| `ratings` | 1 positive, 0 neutral, -1 negative. |",
        f"| `binary` | The source only told correct from wrong, so 1 is positive or neutral ({binary:,} rows). |",
        "| `source` | Whether a `human` or a `model` made the labels, or each made some: `mixed`. |",
        "| `finish_reason` | `solution`, `found_error` or `give_up`. |",
        "| `generator` | The model that wrote the solution. |",
        "| `split`, `id` | The split, and the solution's id in labelapp. |",
    ]
    return "\n".join(lines) + "\n"


def _table_row(name: str, *counts: int) -> str:
    return f"| {name} | " + " | ".join(f"{count:,}" for count in counts) + " |"
