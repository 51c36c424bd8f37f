from argparse import ArgumentParser

from django.conf import settings


def add_listening_options(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=settings.LISTEN_PORT, help="the web port (default: %(default)s)")
    parser.add_argument(
        "--host",
        default=settings.LISTEN_HOST,
        help="the address to listen on; 0.0.0.0 opens the site to the network (default: %(default)s)",
    )
