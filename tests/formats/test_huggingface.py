import io
import zipfile

import pyarrow.parquet

from annotation.core.vocabulary import Source, Split
from tests.formats.helpers import review, solution, write

TRAIN = [solution(["a", "b"], review([0, -1])), solution(["c"], review([1], annotator="judge", source=Source.MODEL))]


def folder(records, **options):
    return zipfile.ZipFile(io.BytesIO(write("huggingface", records, **options)))


def test_each_split_with_rows_has_a_file_that_the_card_names():
    archive = folder([solution(["d"], review([1]), split=Split.TEST), *TRAIN])
    card, train, test = archive.namelist()
    assert all(f"path: {name}" in archive.read(card).decode() for name in (train, test))
    rows = pyarrow.parquet.read_table(io.BytesIO(archive.read(train))).to_pylist()
    assert [(row["labels"], row["ratings"], row["source"]) for row in rows] == [
        ([True, False], [0, -1], "human"),
        ([True], [1], "model"),
    ]
    assert "split: test" not in folder(TRAIN).read("README.md").decode()


def test_card_states_counts_sources_and_method():
    card = folder(TRAIN, title='Mine: "x"\n---', method="Two rounds.").read("README.md").decode()
    assert card.startswith('---\npretty_name: "Mine: \\"x\\" ---"\n')
    assert all(line in card for line in ("| train | 2 | 3 | 1 | 1 | 1 |", "| model | 1 | 1 |", "Two rounds."))
