"""The options that `generate` and `propose` share."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from annotation.ml.sampling import SAMPLING_HELP, Sampling


def add_option(parser: ArgumentParser, name: str, default: Any = None, **options: Any) -> None:
    """`default` is only shown, so that the service's own holds."""
    shown = "" if default is None else f" Default: {default}."
    options = options or {"type": int, "metavar": "N"}
    parser.add_argument(f"--{name.replace('_', '-')}", help=SAMPLING_HELP[name] + shown, **options)


def add_sampling(parser: ArgumentParser, defaults: Sampling) -> None:
    parser.add_argument("--provider", default="", metavar="NAME", help=SAMPLING_HELP["provider"])
    prompt = parser.add_mutually_exclusive_group()
    prompt.add_argument("--prompt", metavar="TEXT", help=SAMPLING_HELP["prompt"])
    prompt.add_argument("--prompt-file", dest="prompt", type=_text, metavar="PATH", help="Read the prompt from a file.")
    add_option(parser, "system", metavar="TEXT")
    add_option(parser, "temperature", defaults.temperature, type=float, metavar="F")
    add_option(parser, "max_tokens", defaults.max_tokens)
    add_option(parser, "seed", defaults.seed)
    add_option(parser, "budget")


def _text(path: str) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ArgumentTypeError(f"{path} cannot be read ({error.strerror}). Check the path.") from None
    except UnicodeDecodeError:
        raise ArgumentTypeError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
