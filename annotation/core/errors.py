"""Errors whose message is written for the user: cause, place and remedy. Every interface shows it as it is."""

import errno


class LabelappError(Exception):
    """Base of every error that a user can act on."""

    # The HTTP status with which pages and the API report it.
    status = 400


class InvalidInput(LabelappError):
    """A file, an option or a rating that cannot be taken."""


class Forbidden(LabelappError):
    """The caller may know that the thing exists, but may not do this to it."""

    status = 403


class NotFound(LabelappError):
    """The thing does not exist, or the caller may not know that it does."""

    status = 404


class Conflict(LabelappError):
    """The request is well formed but clashes with what is already stored."""

    status = 409


class Unavailable(LabelappError):
    """The site cannot do it now, through no fault of the request. The same request can succeed later."""

    status = 503
    retry_after_seconds = 2


class OutOfSpace(Unavailable):
    status = 507
    retry_after_seconds = 30


def lacks_space(error: BaseException) -> bool:
    """A full disk, a used-up quota or a limit on the size of files."""
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
