"""Brings a text file to plain UTF-8."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

from annotation.formats.files.rows import Source

# UTF-32's marks come first, because one of them starts with one of UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_ENCODED_SURROGATE = re.compile(rb"\xed[\xa0-\xbf][\x80-\xbf]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_REMEDY = 'Save the file with the encoding UTF-8 (in Excel, as "CSV UTF-8").'


def transcoded(source: Source) -> Iterator[bytes] | None:
    """None for a file that is UTF-8 already."""
    head = source.head(4096)
    encoding = next((name for mark, name in _MARKS.items() if head.startswith(mark)), None) or _unmarked_utf16(head)
    if not encoding and len(_CONTROL.findall(head)) > max(2, len(head) // 20):
        raise source.error("this is not a text file. Save the records as JSON, JSON Lines, CSV, xlsx or Parquet.")
    if not encoding and not head.startswith(codecs.BOM_UTF8):
        encoding = _code_page(source)
    return _transcode(source, encoding) if encoding else None


def _unmarked_utf16(head: bytes) -> str | None:
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 20 and min(even, odd) < max(even, odd) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _code_page(source: Source) -> str | None:
    """None where the file is UTF-8, if only in the main: then its few broken records are refused one by one."""
    with suppress(UnicodeDecodeError):
        strict = codecs.getincrementaldecoder("utf-8")()
        for block in source.blocks():
            strict.decode(block)
        return None
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    good = bad = 0
    runs: list[bytes] = []
    for block in source.blocks():
        text = decoder.decode(block)
        replaced = text.count("\ufffd")
        good += len(text) - len(text.encode("ascii", "ignore")) - replaced
        if replaced:
            bad += replaced - block.count("\ufffd".encode()) - 3 * len(_ENCODED_SURROGATE.findall(block))
            runs += _HIGH_RUN.findall(block) if len(runs) < 10_000 else []
    if bad <= good:
        return None
    high = b"".join(runs)
    # Western text has accents among plain letters. Other scripts have whole words of high bytes.
    if sum(len(run) for run in runs if len(run) > 3) < len(high) / 3:
        page, script = "1252", "Western"
    elif sum(byte >= 0xE0 for byte in high) > len(high) * 0.7:
        page, script = "1251", "Cyrillic"
    else:
        raise source.error(f"the text is not UTF-8, and its encoding cannot be told. {_REMEDY}")
    source.notes.append(
        f"The file is not UTF-8, so its encoding was guessed: Windows-{page} ({script}). "
        "If letters look wrong, save it as UTF-8 and import it again."
    )
    return f"cp{page}"


def _transcode(source: Source, encoding: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)("surrogatepass" if encoding.startswith("utf") else "strict")
    try:
        for block in source.blocks():
            yield decoder.decode(block).encode(errors="surrogatepass")
    except UnicodeDecodeError:
        raise source.error(f"the text is neither UTF-8 nor valid in the encoding {encoding}. {_REMEDY}") from None
    if decoder.getstate()[0]:
        raise source.error("the file is cut off in the middle of a character. Copy or download it again.")
