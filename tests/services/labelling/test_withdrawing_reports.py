import pytest

from annotation.core.errors import Conflict
from annotation.core.vocabulary import ReportKind
from annotation.services.adjudication.reports import close_report
from annotation.services.labelling.queue import next_work
from annotation.services.labelling.reports import report_fault, withdraw_report
from tests.factories import make_member, make_queue

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(("upheld", "state"), [(False, "closed"), (True, "upheld")])
def test_a_report_that_was_decided_on_is_withdrawn_only_once_it_is_reopened(upheld, state):
    make_queue(1)
    ann, rita = make_member("ann"), make_member("rita", role="reviewer")
    own = {"actor": ann, "assignment_id": next_work(actor=ann, slug="p").id}
    report, _ = report_fault(**own, report=ReportKind.BAD_PROBLEM, comment="Garbled.")
    close_report(actor=rita, slug="p", report_id=report.pk, upheld=upheld)

    with pytest.raises(Conflict, match="already decided"):
        withdraw_report(**own, report_id=report.pk)
    report.refresh_from_db()
    assert (report.state, report.decided_by) == (state, "rita")

    close_report(actor=rita, slug="p", report_id=report.pk, closed=False)
    withdraw_report(**own, report_id=report.pk)
    report.refresh_from_db()
    assert (report.state, report.decided_by) == ("withdrawn", "ann")
