"""gzip, zstd, bzip2 and xz, known by their first bytes."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from typing import IO

import zstandard

from annotation.formats.files.rows import BLOCK_BYTES, Source

_Opener = Callable[[IO[bytes]], BufferedIOBase]
_OPENERS: dict[str, tuple[bytes, _Opener]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bzip2": (rb"BZh\d1AY&SY", bz2.open),
    "xz": (rb"\xfd7zXZ\0", lzma.open),
}


def decompressed(source: Source) -> Iterator[bytes] | None:
    """None for a file that is not compressed."""
    head = source.head(10)
    if re.match(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", head):
        return _guarded(source, "zstd", _zstd_blocks(source))
    for name, (mark, opener) in _OPENERS.items():
        if re.match(mark, head):
            return _guarded(source, name, _blocks(source, opener))
    return None


def _blocks(source: Source, opener: _Opener) -> Iterator[bytes]:
    with opener(source.stream) as file:
        yield from iter(lambda: file.read(BLOCK_BYTES), b"")


def _guarded(source: Source, name: str, blocks: Iterator[bytes]) -> Iterator[bytes]:
    size = 0
    try:
        for block in blocks:
            size += len(block)
            source.check_size(size)
            yield block
    except EOFError:
        raise source.error(f"the {name} data is cut off. Copy or download the file again.") from None
    except MemoryError:
        raise source.error(f"the {name} data takes too much memory to unpack. Pack it with gzip.") from None
    except (OSError, zlib.error, lzma.LZMAError, zstandard.ZstdError) as error:
        raise source.error(f"the {name} data is damaged ({error}). Copy or download the file again.") from None


def _zstd_blocks(source: Source) -> Iterator[bytes]:
    # The library's stream reader ends silently on a cut-off file. Small bites bound how much one of them can unfold to.
    decompressor = zstandard.ZstdDecompressor(max_window_size=2**31)
    frame = decompressor.decompressobj()
    for bite in source.blocks(512):
        while bite:
            if frame.eof:
                frame = decompressor.decompressobj()
            yield frame.decompress(bite)
            bite = frame.unused_data if frame.eof else b""
    if not frame.eof:
        raise EOFError
