import pytest

from annotation.core.drafts import StaleDraft, StoredDraft, WriteId, next_version
from annotation.core.labels import plain_labels

STORED = StoredDraft(plain_labels([1, 0]), writer="tab-a", version=5)


@pytest.mark.parametrize(
    ("ratings", "write_id", "version"),
    [
        ([1], WriteId("tab-a", base=2, version=6), 6),
        ([1], WriteId("tab-a", base=2, version=5), None),
        ([1], WriteId("tab-a", base=2, version=3), None),
        ([1], WriteId("tab-b", base=5, version=7), 7),
        ([1, 0], WriteId("tab-b", base=1, version=2), 6),
        ([1], None, 6),
        ([1, 0], None, 5),
    ],
)
def test_version_after_a_write(ratings, write_id, version):
    assert next_version(STORED, plain_labels(ratings), write_id) == version


def test_a_tab_that_missed_a_change_cannot_overwrite_it():
    with pytest.raises(StaleDraft) as raised:
        next_version(STORED, plain_labels([1, 1]), WriteId("tab-b", base=4, version=9))
    assert raised.value.stored == STORED
