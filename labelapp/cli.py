"""The `labelapp` command, and manage.py: Django management commands, with the database made ready for them."""

import os
import signal
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import ExitStack
from difflib import get_close_matches
from importlib.metadata import version
from typing import Any

import django
from django.core import management
from django.core.management import BaseCommand, CommandError

from annotation.core.errors import InvalidInput, LabelappError, lacks_space
from labelapp.console import say

_PRODUCT_APPS = ("labelapp", "annotation")
# These need no database, or see to it themselves.
_WITHOUT_DATABASE = frozenset(
    {"backup", "convert", "doctor", "restore", "serve", "up"}
    | {"check", "collectstatic", "diffsettings", "findstatic", "spectacular", "startapp"}
)
# These work on the migrations, and must find the database as it is.
_WITHOUT_MIGRATING = frozenset(
    {"dbshell", "makemigrations", "migrate", "optimizemigration", "showmigrations", "sqlmigrate", "squashmigrations"}
)


def main() -> None:
    _report_errors(lambda: _labelapp(sys.argv[1:]))


def manage() -> None:
    _report_errors(lambda: _manage(sys.argv[1:]))


def _labelapp(arguments: list[str]) -> None:
    if arguments in (["--version"], ["version"]):
        print(f"labelapp {version('labelapp')}")
        return
    _set_up()
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:], "--help"]
    names = sorted(name for name, app in management.get_commands().items() if app in _PRODUCT_APPS)
    if not arguments or arguments[0] in ("-h", "--help"):
        print(_overview(names))
    elif arguments[0] in names:
        _run("labelapp", arguments[0], arguments[1:])
    else:
        guess = "".join(f' Did you mean "{name}"?' for name in get_close_matches(arguments[0], names, n=1))
        raise InvalidInput(f'There is no command "{arguments[0]}".{guess} Run labelapp --help for the list.')


def _manage(arguments: list[str]) -> None:
    _set_up()
    if arguments and arguments[0] in management.get_commands():
        _run("manage.py", arguments[0], arguments[1:])
    else:
        management.execute_from_command_line(["manage.py", *arguments])


def _set_up() -> None:
    # Not setdefault: a shell set up for another Django project must not redirect this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "labelapp.settings"
    django.setup()


def _load(name: str) -> BaseCommand:
    return management.load_command_class(management.get_commands()[name], name)


def _overview(names: list[str]) -> str:
    width = max(map(len, names))
    lines = [f"  {name:{width}}  {_load(name).help.strip().partition('. ')[0].rstrip('.')}" for name in names]
    return "\n".join(
        ["usage: labelapp COMMAND [options]", "", *lines, "", "Run labelapp COMMAND --help for a command's options."]
    )


def _run(program: str, name: str, arguments: list[str]) -> None:
    from labelapp.database import back_up_before_migrating, migrate_if_needed, running_database

    command = _load(name)
    if management.get_commands()[name] in _PRODUCT_APPS:
        # The checks import every view, which takes longer than most commands do.
        command.requires_system_checks = []
        command.suppressed_base_arguments = {
            *("--version", "--verbosity", "--settings", "--pythonpath"),
            *("--traceback", "--no-color", "--force-color"),
        }
    # Parsed first, so that --help and a mistyped option start no server.
    command._called_from_command_line = True  # type: ignore[attr-defined]
    parser: ArgumentParser = command.create_parser(program, name)
    options: dict[str, Any] = vars(parser.parse_args(arguments))
    with ExitStack() as stack:
        if name not in _WITHOUT_DATABASE:
            stack.enter_context(running_database())
            if name not in _WITHOUT_MIGRATING:
                migrate_if_needed()
            elif name == "migrate":
                back_up_before_migrating()
        command.execute(*options.pop("args", ()), **options)


def _report_errors(work: Callable[[], None]) -> None:
    try:
        work()
        sys.stdout.flush()
    except (CommandError, LabelappError) as error:
        say(f"Error: {error}")
        sys.exit(getattr(error, "returncode", 1))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        # The reader has seen enough, as in `labelapp export | head`.
        _drop_output()
        sys.exit(128 + signal.SIGPIPE)
    except Exception as error:
        # Some libraries wrap it.
        if not (full := next(filter(lacks_space, (error, error.__context__ or error)), None)):
            raise
        places = "the output, temporary files (TMPDIR), LABELAPP_HOME and the file storage"
        say(f"Error: A write failed for lack of space ({full}). Check the room for {places}, then run it again.")
        _drop_output()
        sys.exit(1)


def _drop_output() -> None:
    """Python would try to flush it again at exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
