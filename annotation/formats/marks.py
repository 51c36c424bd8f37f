"""What labelapp notes on reviews and labels beyond what other tools do. Formats that can hold it use these names."""

from typing import Any

from annotation.core.labels import Label, Review
from annotation.core.vocabulary import ReportKind
from annotation.formats import fields as as_
from annotation.formats.fields import Fields

_REVIEW_FLAGS = ("late", "excluded", "outdated", "adjudicated")
REVIEW_MARKS = (*_REVIEW_FLAGS, "guidelines", "report", "comment")
LABEL_MARKS = ("carried", "error_kind", "critique")
_report = as_.word(ReportKind)


def read_review_marks(fields: Fields) -> dict[str, Any]:
    return {name: bool(fields.get(name, as_.flag)) for name in _REVIEW_FLAGS} | {
        "guidelines": fields.get("guidelines", as_.count),
        "report": fields.get("report", _report),
        "comment": fields.get("comment", as_.verbatim) or "",
    }


def read_label_marks(fields: Fields) -> dict[str, Any]:
    return {
        "carried": bool(fields.get("carried", as_.flag)),
        "error_kind": fields.get("error_kind", as_.verbatim) or "",
        "critique": fields.get("critique", as_.verbatim) or "",
    }


def marks_of(item: Review | Label) -> dict[str, Any]:
    """Those that are set."""
    names = REVIEW_MARKS if isinstance(item, Review) else LABEL_MARKS
    return {name: value for name in names if (value := getattr(item, name))}
