"""Text is UTF-8, unless a byte-order mark or the user names another encoding. Nothing is guessed."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import webencodings

from annotation.core.errors import InvalidInput
from annotation.formats.files.rows import Source, spooled

# The pages' menu. Elsewhere any other name of a code page is taken too.
ENCODINGS = {
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "windows-1258": "Vietnamese",
    "windows-874": "Thai",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "shift_jis": "Japanese",
    "euc-kr": "Korean",
    "iso-8859-2": "Central European",
    "iso-8859-7": "Greek",
    "koi8-r": "Cyrillic",
    "cp850": "Western European, DOS",
    "macintosh": "Western European, Mac",
    "utf-16le": "Unicode, little-endian",
    "utf-16be": "Unicode, big-endian",
}
_USUAL = ", ".join(f"{name} ({script})" for name, script in list(ENCODINGS.items())[:4])
_UTF32_MARKS = (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)
_WIDE_MARKS = (*_UTF32_MARKS, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
# A job's error is shown both on a page and over REST.
_IN_A_JOB = 'upload it again and name its encoding in the Encoding menu (over REST, in the field "encoding")'


class EncodingError(InvalidInput):
    """Each interface has its own way to name an encoding, and says so with `advising`."""

    def __init__(self, cause: str, examples: str = _USUAL, advice: str = _IN_A_JOB) -> None:
        super().__init__(f"{cause} Save the file as UTF-8, or {advice}. Usual encodings are {examples}.")
        self._cause, self._examples = cause, examples

    def advising(self, advice: str) -> "EncodingError":
        return EncodingError(self._cause, self._examples, advice)


def find_encoding(name: str) -> webencodings.Encoding:
    """By its name on the web or in Python. Python's codecs that are no character sets, such as zlib, are refused."""
    with suppress(LookupError, ValueError):
        if found := webencodings.lookup(name):
            return found
        if (codec := codecs.lookup(name)).name.startswith(("cp", "euc", "iso", "mac", "utf")):
            return webencodings.Encoding(name, codec)
    raise InvalidInput(f'There is no encoding "{name}". Usual encodings are {", ".join(ENCODINGS)}.')


@contextmanager
def as_utf8(source: Source) -> Iterator[None]:
    """Checks the whole text before any record is read, and swaps in a UTF-8 copy if it has another encoding."""
    head = source.head(4096)
    if source.encoding or head.startswith(_WIDE_MARKS):
        with spooled(text.encode(errors="surrogatepass") for text in _decoded(source, final=True)) as source.stream:
            yield
        return
    # UTF-16 without its mark can be valid UTF-8, with a NUL beside each letter.
    if len(_CONTROL.findall(head.rstrip(b"\0"))) > max(2, len(head) // 20):
        cause = f"{source.name}: this is not a text file, or it is UTF-16 without a byte-order mark."
        raise EncodingError(cause, "utf-16le and utf-16be")
    # A last character that is cut off costs only its own record.
    for _ in _decoded(source, final=False):
        pass
    yield


def _decoded(source: Source, *, final: bool) -> Iterator[str]:
    encoding = find_encoding(source.encoding or "utf-8")
    # Browsers, and so webencodings, take the mark of UTF-32 for that of UTF-16.
    decoder = (
        codecs.getincrementaldecoder("utf-32")("surrogatepass")
        if source.head(4) in _UTF32_MARKS
        else webencodings.IncrementalDecoder(encoding, "surrogatepass")
    )
    line = 1
    try:
        for block in source.blocks():
            yield (text := decoder.decode(block))
            line += text.count("\n") or text.count("\r")
        yield decoder.decode(b"", final)
    except UnicodeError as error:
        before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        place = f"{source.name}, line {line + (before.count(10) or before.count(13)):,}"
        if source.head(4).startswith((codecs.BOM_UTF8, *_WIDE_MARKS)):
            raise InvalidInput(
                f"{place}: the text is not in the encoding that its byte-order mark names, so the file is cut off, "
                "damaged or joined from several. Correct the line, or save the file again as UTF-8."
            ) from None
        raise EncodingError(f"{place}: the text is not valid {source.encoding or 'UTF-8'}.") from None
