import logging
import re

_SIGN_IN_LINK = re.compile(r"(sign-in(?:/|%2F)link(?:/|%2F))[^/\s]+", re.IGNORECASE)


class RedactingFormatter(logging.Formatter):
    """Keeps sign-in links, which are as good as a password, out of messages and tracebacks."""

    def format(self, record: logging.LogRecord) -> str:
        return _SIGN_IN_LINK.sub(r"\1[hidden]", super().format(record))
