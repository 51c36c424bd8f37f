"""Parquet files, a few rows at a time."""

from collections.abc import Iterator

from annotation.core.formats.containers.rows import BLOCK_BYTES, Row, Source, cleaned_row

_BATCH_ROWS = 64


def read_rows(source: Source) -> Iterator[Row]:
    import pyarrow
    import pyarrow.parquet

    number = size = 0
    try:
        file = pyarrow.parquet.ParquetFile(source.stream, buffer_size=BLOCK_BYTES, pre_buffer=False)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        source.check_size(sum(group.total_byte_size for group in groups))
        for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
            # A repeated value is stored once, so the stated sizes can be far too low.
            size += batch.nbytes
            source.check_size(size)
            for cells in batch.to_pylist():
                number += 1
                source.share_read = number / file.metadata.num_rows
                yield cleaned_row(f"row {number}", cells)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = ascii(str(error).strip())[1:-1]
        raise source.error(f"the Parquet file is cut off or damaged ({cause}). Copy or download it again.") from None
