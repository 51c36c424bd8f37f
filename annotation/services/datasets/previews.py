"""Shows how an upload would be split and graded, before anything is stored."""

from dataclasses import dataclass, field
from itertools import islice

from annotation.core.errors import InvalidInput
from annotation.core.limits import MAX_UPLOAD_BYTES
from annotation.core.records import Record
from annotation.core.vocabulary import GraderName
from annotation.formats import EncodingError, Reading, Reject
from annotation.grading import Grader
from annotation.grading.records import graded
from annotation.services.access import Actor
from annotation.services.datasets.importing import ImportOptions, choose_grader
from annotation.services.uploads import get_upload, open_upload

_SHOWN = 3
_CHECKED = 200


@dataclass(slots=True)
class Preview:
    format: str | None = None
    columns: list[str] = field(default_factory=list)
    mapping: dict[str, str] = field(default_factory=dict)
    grader: GraderName | None = None
    records: list[Record] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def preview_upload(*, actor: Actor, slug: str, upload_id: int, options: ImportOptions) -> Preview:
    upload = get_upload(actor=actor, slug=slug, upload_id=upload_id)
    preview = Preview()
    with open_upload(upload) as stream:
        try:
            reading = Reading(stream, upload.name, options.for_reading(MAX_UPLOAD_BYTES))
            preview.format, preview.columns, preview.mapping = reading.format, reading.columns, reading.mapping
            for item in islice(reading, _CHECKED):
                if isinstance(item, Reject):
                    preview.faults.append(item.message)
                # Different problems show more than several solutions of the first.
                elif len(preview.records) < _SHOWN and item.problem not in [r.problem for r in preview.records]:
                    preview.records.append(item)
            if preview.records:
                preview.grader = choose_grader(upload.project, options.grader, preview.records[0].grader)
        except EncodingError as error:
            preview.faults.append(str(error.advising("choose its encoding in the Encoding menu below")))
        except InvalidInput as error:
            preview.faults.insert(0, str(error))
    del preview.faults[_SHOWN:]
    name = preview.grader or GraderName(upload.project.grader)
    with Grader(name) as grader:
        preview.records = [graded(record, grader) for record in preview.records]
    return preview
