import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from annotation.core.errors import InvalidInput
from annotation.core.vocabulary import GraderName, Split
from annotation.formats import READERS, ReadOptions, find_encoding
from annotation.grading.steps import SPLIT_RULES

# Pages, commands and the API explain the options in the same words.
IMPORT_HELP = {
    "format": "By default, detected from the content.",
    "encoding": "The encoding of a text file that is not UTF-8 and has no byte-order mark, such as windows-1250.",
    "map": "FIELD=COLUMN: which column of the file holds a field, where its name does not tell.",
    "split_steps": f"Where text is cut into steps: {', '.join(SPLIT_RULES)}, or a separator of your own.",
    "resplit": "Cut the steps anew. A solution keeps its total score; labelled solutions keep their cuts.",
    "split": "The split of every problem, whatever the file says.",
    "test_share": "The share of problems to hold out, among those for which the file names no split.",
    "scores_as": 'The model that the file\'s scores go to. By default, "imported" or "imported-orm".',
    "grader": "How final answers are graded, for a project that has no solutions yet.",
    "no_labels": "Leave the file's labels out.",
    "skip_bad": "Take the good records, and write the bad ones to a file.",
    "dry_run": "Report what would be added, and store nothing.",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportOptions:
    format: str | None = None
    encoding: str | None = None
    map: Sequence[str] = ()
    split_steps: str = "auto"
    resplit: bool = False
    split: Split | None = None
    test_share: float = 0.0
    scores_as: str | None = None
    grader: GraderName | None = None
    no_labels: bool = False
    skip_bad: bool = False
    dry_run: bool = False

    def __post_init__(self) -> None:
        if self.format is not None and self.format not in READERS:
            raise InvalidInput(f'There is no format "{self.format}". Choose one of: {", ".join(READERS)}.')
        if self.encoding:
            find_encoding(self.encoding)
        for pair in self.map:
            if "=" not in pair:
                raise InvalidInput(f'The mapping "{pair}" has no "=". Write FIELD=COLUMN, such as problem=question.')
        if not 0 <= self.test_share <= 1:
            raise InvalidInput(f"The test share is {self.test_share}. Give a number from 0 to 1, such as 0.1.")
        if self.split and self.test_share:
            raise InvalidInput("A split for every problem leaves nothing for a test share to decide. Give only one.")
        if self.scores_as is not None and not 0 < len(self.scores_as.strip()) <= 90:
            raise InvalidInput("The name for the file's scores is empty or too long. Give 1 to 90 characters.")

    def for_reading(self, max_bytes: int | None = None) -> ReadOptions:
        return ReadOptions(
            format=self.format,
            mapping={name.strip(): column.strip() for name, _, column in (pair.partition("=") for pair in self.map)},
            # A shell or a text box cannot easily hold a line break, so \n stands for one, unless it begins \newline.
            split_rule=re.sub(r"\\n(?![a-z])", "\n", self.split_steps),
            resplit=self.resplit,
            encoding=self.encoding,
            max_bytes=max_bytes,
        )


@dataclass(slots=True, kw_only=True)
class ImportResult:
    # The format of each file.
    formats: list[str] = field(default_factory=list)
    # The numbers added.
    problems: int = 0
    solutions: int = 0
    occurrences: int = 0
    reviews: int = 0
    labels: int = 0
    scores: int = 0
    # The files' problems by split, and the added occurrences by outcome.
    splits: dict[str, int] = field(default_factory=dict)
    outcomes: dict[str, int] = field(default_factory=dict)
    # Solutions with an outcome that is disputed, or rests on a doubted reference answer.
    to_check: int = 0
    rejected: int = 0
    # The upload that the rejected records can be downloaded from.
    upload: int | None = None
    dry_run: bool = False
    # Of the import's time, what went into finding final answers and comparing them with the reference answers.
    grading_seconds: float = 0.0
    notes: list[str] = field(default_factory=list)
