"""The closed vocabularies that files, tables, pages and the API share."""

from enum import StrEnum

POSITIVE = 1
NEUTRAL = 0
NEGATIVE = -1
RATINGS = (POSITIVE, NEUTRAL, NEGATIVE)
# The annotator of an imported review whose file names nobody.
UNNAMED = "imported"


class Split(StrEnum):
    TRAIN = "train"
    TEST = "test"


class Outcome(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    NO_ANSWER = "no_answer"
    UNKNOWN = "unknown"


class Source(StrEnum):
    HUMAN = "human"
    MODEL = "model"


# What a file with one source a row says of a person's review that holds labels of the panel.
MIXED = "mixed"
MIXED_NOTE = (
    "Reviews in which a person rated only some steps are left out, since the panel rated the others. "
    'Choose the source "all" to have them.'
)


class SourceFilter(StrEnum):
    HUMAN = "human"
    MODEL = "model"
    ALL = "all"


class FinishReason(StrEnum):
    SOLUTION = "solution"
    FOUND_ERROR = "found_error"
    GIVE_UP = "give_up"
    BAD_PROBLEM = "bad_problem"


# The reasons that follow from the ratings.
COMPLETE = (FinishReason.SOLUTION, FinishReason.FOUND_ERROR)


class ReportKind(StrEnum):
    BAD_PROBLEM = "bad_problem"
    WRONG_REFERENCE = "wrong_reference"
    BAD_CUTS = "bad_cuts"


class ReportState(StrEnum):
    OPEN = "open"
    # A reviewer has seen to it.
    CLOSED = "closed"
    # A reviewer agrees that the problem is bad.
    UPHELD = "upheld"
    # By its author.
    WITHDRAWN = "withdrawn"


class ModelKind(StrEnum):
    PRM = "prm"
    ORM = "orm"


class Role(StrEnum):
    """In rising order: each role may do all that the ones before it may."""

    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    ADMIN = "admin"

    def covers(self, other: "Role") -> bool:
        order = list(Role)
        return order.index(self) >= order.index(other)


class GraderName(StrEnum):
    MATH = "math"
    EXACT = "exact"
    CHOICE = "choice"
    FILE = "file"
