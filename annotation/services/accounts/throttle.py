"""Limits the guessing of passwords. One-time links and tokens cannot be guessed, so nothing here holds them up."""

import math
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotation.core.errors import Forbidden
from annotation.core.nouns import counted
from annotation.db.locks import Lock, lock_until_commit
from annotation.models import SignInAttempt

WINDOW = timedelta(minutes=15)
PER_ACCOUNT = 10
PER_ADDRESS = 50


class Throttled(Forbidden):
    def __init__(self, wait: timedelta) -> None:
        self.seconds = max(math.ceil(wait.total_seconds()), 1)
        minutes = math.ceil(self.seconds / 60)
        super().__init__(
            f"Too many wrong passwords. Try again in {counted(minutes, 'minute')}, "
            "or ask the operator for a sign-in link, which works at once."
        )


@transaction.atomic
def count_attempt(*, name: str, address: str) -> None:
    """Call it before the password is checked, so that guesses sent all at once are counted too.

    A refused attempt is not counted, and a name with no account is treated as any other.
    """
    lock_until_commit(Lock.PERSON, "signing in")
    now = timezone.now()
    SignInAttempt.objects.filter(at__lte=now - WINDOW).delete()
    limits = ((_on_account(name), PER_ACCOUNT), (SignInAttempt.objects.filter(address=address), PER_ADDRESS))
    filled = [attempt.at for attempts, most in limits for attempt in attempts.order_by("-at")[most - 1 : most]]
    if filled:
        raise Throttled(max(filled) + WINDOW - now)
    SignInAttempt.objects.create(name_hash=_hash(name), address=address, at=now)


def forget_attempts(name: str) -> None:
    """For when the account's owner has got in."""
    _on_account(name).delete()


def _on_account(name: str) -> QuerySet[SignInAttempt]:
    return SignInAttempt.objects.filter(name_hash=_hash(name))


def _hash(name: str) -> str:
    return salted_hmac("sign-in attempt", name, algorithm="sha256").hexdigest()
