import pytest

from annotation.core.drafts import StaleDraft, Stamp, Stored, next_version
from annotation.core.labels import plain_labels

STORED = Stored(plain_labels([1, 0]), writer="tab-a", version=5)


@pytest.mark.parametrize(
    ("ratings", "stamp", "version"),
    [
        ([1], Stamp("tab-a", base=2, version=6), 6),
        ([1], Stamp("tab-a", base=2, version=5), None),
        ([1], Stamp("tab-a", base=2, version=3), None),
        ([1], Stamp("tab-b", base=5, version=7), 7),
        ([1, 0], Stamp("tab-b", base=1, version=2), 6),
        ([1], None, 6),
        ([1, 0], None, 5),
    ],
)
def test_version_after_a_write(ratings, stamp, version):
    assert next_version(STORED, plain_labels(ratings), stamp) == version


def test_a_tab_that_missed_a_change_cannot_overwrite_it():
    with pytest.raises(StaleDraft) as raised:
        next_version(STORED, plain_labels([1, 1]), Stamp("tab-b", base=4, version=9))
    assert raised.value.stored == STORED
