"""Lines of a UTF-8 stream, with any line ends."""

import codecs
import io
from collections.abc import Iterator

from annotation.core.limits import MAX_RECORD_BYTES
from annotation.formats.files.rows import Source


def text_head(source: Source) -> str:
    return source.head(256 * 1024).decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")


def unix_blocks(source: Source) -> Iterator[bytes]:
    size, done, after_return = source.size(), 0, False
    for block in source.blocks():
        is_first, done = not done, done + len(block)
        source.share_read = done / size
        block = block.removeprefix(codecs.BOM_UTF8 if is_first else b"\n" if after_return else b"")
        after_return = block.endswith(b"\r")
        yield block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block


def lines(source: Source) -> Iterator[bytes]:
    """Each with its line end, if it has one. A line over the record limit is cut short soon after the limit."""
    pending: list[bytes] = []
    length = 0
    for block in unix_blocks(source):
        for piece in io.BytesIO(block):
            if not piece.endswith(b"\n"):
                if length <= MAX_RECORD_BYTES:
                    pending.append(piece)
                    length += len(piece)
            elif pending:
                line = b"".join([*pending, piece])
                pending, length = [], 0
                yield line
            else:
                yield piece
    if pending:
        yield b"".join(pending)
