import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from annotation.core.errors import InvalidInput
from annotation.core.options import InvalidOption, Options, option
from annotation.core.vocabulary import GraderName, Split
from annotation.formats import READERS, ReadOptions, find_encoding
from annotation.grading.steps import SPLIT_RULES

# Those that matter wherever a file is read, also where nothing is stored.
READING = ("format", "encoding", "map", "split_steps", "resplit", "skip_bad")


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportOptions(Options):
    format: str | None = option(
        "Format", "By default, detected from the content.", None, choices=tuple(READERS), blank="detect"
    )
    encoding: str | None = option(
        "Encoding", "Of a text file that is not UTF-8, such as windows-1250.", None, blank="UTF-8", main=True
    )
    map: Sequence[str] = option(
        "Columns", "FIELD=COLUMN says which column holds a field, where its name does not.", (), metavar="FIELD=COLUMN"
    )
    split_steps: str = option(
        "Cut into steps at",
        f"{', '.join(SPLIT_RULES)}, or a separator of your own.",
        "auto",
        metavar="RULE",
        strip=False,
    )
    resplit: bool = option(
        "Replace the file's cuts",
        "Cut the steps anew. A solution keeps its total score; labelled ones keep their cuts.",
        False,
    )
    split: Split | None = option(
        "Split", "The split of every problem, whatever the file says.", None, blank="as the file says, else train"
    )
    test_share: float = option(
        "Test share", "Of problems with no split, the share to hold out for evaluation.", 0.0, within=(0, 1), main=True
    )
    scores_as: str | None = option(
        "Name for the scores",
        'The model that the file\'s scores go to. By default, "imported" or "imported-orm".',
        None,
    )
    grader: GraderName | None = option(
        "Answer grader",
        "How final answers are graded, for a project with no solutions yet.",
        None,
        blank="as suits the file",
    )
    no_labels: bool = option("Ignore its labels", "Leave the file's labels out.", False)
    skip_bad: bool = option("Skip bad records", "Take the good records, and write the bad ones to a file.", False)
    dry_run: bool = option("Dry run", "Report what would be added, and store nothing.", False)

    def check(self) -> None:
        if self.encoding:
            find_encoding(self.encoding)
        for pair in self.map:
            if "=" not in pair:
                raise InvalidInput(f'The mapping "{pair}" has no "=". Write FIELD=COLUMN, such as problem=question.')
        if self.split and self.test_share:
            message = "{} leaves nothing for {} to decide. Give only one."
            raise InvalidOption(message, "split", "test_share")
        if self.scores_as is not None and not 0 < len(self.scores_as.strip()) <= 90:
            raise InvalidOption("{} is empty or too long. Give 1 to 90 characters.", "scores_as")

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
