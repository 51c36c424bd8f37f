"""The files that commands read and write."""

import os
import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO
from zipfile import ZipFile

from annotation.core.errors import InvalidInput
from annotation.core.vocabulary import SourceFilter
from annotation.formats import NEUTRAL_RULES, SPLIT_CHOICES, EncodingError, Writer
from annotation.management.base import add_word
from annotation.services.datasets.exports import EXPORT_HELP
from annotation.services.datasets.importing import IMPORT_HELP


def add_reading_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--format", help=IMPORT_HELP["format"])
    parser.add_argument("--encoding", metavar="NAME", help=IMPORT_HELP["encoding"])
    parser.add_argument("--map", action="append", metavar="FIELD=COLUMN", help=IMPORT_HELP["map"])
    parser.add_argument("--split-steps", metavar="RULE", help=IMPORT_HELP["split_steps"])
    parser.add_argument("--resplit", action="store_true", help=IMPORT_HELP["resplit"])
    parser.add_argument("--skip-bad", action="store_true", help=IMPORT_HELP["skip_bad"])
    parser.add_argument("--rejects", type=Path, metavar="PATH", help="That file. By default, NAME.rejects.txt here.")


def add_export_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--split", choices=SPLIT_CHOICES, help=EXPORT_HELP["split"])
    add_word(parser, "--source", SourceFilter, EXPORT_HELP["source"])
    parser.add_argument("--round", type=int, metavar="N", help=EXPORT_HELP["round"])
    parser.add_argument("--annotator", metavar="NAME", help=EXPORT_HELP["annotator"])
    parser.add_argument("--since", type=date.fromisoformat, metavar="YYYY-MM-DD", help=EXPORT_HELP["since"])
    parser.add_argument("--until", type=date.fromisoformat, metavar="YYYY-MM-DD", help=EXPORT_HELP["until"])
    parser.add_argument("--guidelines", type=int, metavar="N", help=EXPORT_HELP["guidelines"])
    for name in ("unfinished", "set_aside", "pseudonyms", "prefix_once"):
        parser.add_argument(f"--{name.replace('_', '-')}", action="store_true", help=EXPORT_HELP[name])
    parser.add_argument("--neutral", choices=NEUTRAL_RULES, help=EXPORT_HELP["neutral"])


def check_one_output(options: Mapping[str, Any]) -> None:
    if options["json"] and not options["output"]:
        raise InvalidInput("The file and the --json result would both go to standard output. Add --output PATH.")


@contextmanager
def open_input(name: str) -> Iterator[BinaryIO]:
    """A path, `-` for standard input, or an address. Readers seek, so what cannot is copied to a temporary file."""
    with ExitStack() as stack:
        if name.startswith(("https://", "http://", "hf://")):
            from annotation.management.downloads import download

            stream: BinaryIO = stack.enter_context(TemporaryFile())
            download(name, stream)
        else:
            try:
                stream = sys.stdin.buffer if name == "-" else stack.enter_context(open(name, "rb"))
            except OSError as error:
                raise InvalidInput(f"{name} cannot be read: {error.strerror}. Give the path of a file.") from error
        if not stream.seekable():
            pipe, stream = stream, stack.enter_context(TemporaryFile())
            shutil.copyfileobj(pipe, stream)
        stream.seek(0)
        try:
            yield stream
        except EncodingError as error:
            raise error.advising("name its encoding with --encoding NAME") from None


def shown_name(name: str) -> str:
    """For messages, without the query of an address, which may hold a key."""
    return "standard input" if name == "-" else name.partition("?")[0] if "://" in name else name


def save_rejects(rejects: IO[bytes], path: Path | None, first_input: str) -> str:
    """Returns a note that says where they are."""
    path = path or Path(f"{Path(shown_name(first_input)).name}.rejects.txt")
    rejects.seek(0)
    try:
        write_file(rejects, path)
    except InvalidInput as error:
        return f"The skipped records were not saved. {error}"
    return f"The skipped records are in {path}."


def write_output(chunks: Iterable[bytes], path: Path | None, writer: Writer) -> None:
    if path is None:
        if writer.extension in ("xlsx", "zip") and sys.stdout.isatty():
            raise InvalidInput(f'"{writer.name}" is not text, so a terminal cannot show it. Add --output PATH.')
        sys.stdout.buffer.writelines(chunks)
    elif writer.folder and path.suffix != ".zip":
        _write_folder(chunks, path)
    else:
        write_file(chunks, path)


def write_file(chunks: Iterable[bytes], path: Path) -> None:
    """A failed export leaves no half file, and spares the one that was there."""
    # Such as /dev/stdout, which must not be replaced.
    special = path.exists() and not path.is_file()
    partial = path if special else _partial(path)
    try:
        with partial.open("wb") as file:
            file.writelines(chunks)
        if not special:
            partial.replace(path.resolve())
    except OSError as error:
        raise _unwritable(path, error) from error
    finally:
        if not special and partial.is_file():
            partial.unlink()


def _write_folder(chunks: Iterable[bytes], path: Path) -> None:
    # Files of an earlier export would become part of this dataset.
    if path.is_dir() and any(path.iterdir()):
        raise InvalidInput(f"The folder {path} is not empty. Name a new one.")
    with TemporaryFile() as archive:
        archive.writelines(chunks)
        partial = _partial(path / "export" if path.is_dir() else path)
        try:
            ZipFile(archive).extractall(partial)
            if path.is_dir():  # It may be a mount point, or somebody's current folder.
                for entry in partial.iterdir():
                    entry.rename(path / entry.name)
            else:
                partial.rename(path)
        except OSError as error:
            raise _unwritable(path, error) from error
        finally:
            shutil.rmtree(partial, ignore_errors=True)


def _partial(path: Path) -> Path:
    """Where an output is written, so that nothing has its name before it is whole."""
    return path.resolve().with_name(f".{path.name}.{os.getpid()}.partial")


def _unwritable(path: Path, error: OSError) -> InvalidInput:
    return InvalidInput(f"{path} cannot be written: {error.strerror}. Choose another place.")
