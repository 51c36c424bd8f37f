"""Accounts and their credentials. Secrets are shown once and stored only as hashes."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from annotation.core.errors import NotFound
from annotation.models import ApiToken, SignInLink, User
from annotation.services.locks import Lock, take_turn
from annotation.services.validation import check_fields

LINK_LIFETIME = timedelta(days=7)
_OPERATOR = "operator"


def _hash(secret: str) -> str:
    # The secrets are 256 random bits, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create_account(name: str, *, operator: bool = False) -> User:
    user = User(username=User.normalize_username(name), is_superuser=operator, is_staff=operator)
    user.set_unusable_password()
    check_fields(user)
    user.save()
    return user


def find_account(name: str) -> User | None:
    return User.objects.filter(username=User.normalize_username(name)).first()


def issue_token(*, actor: User, name: str) -> str:
    secret = f"la_{secrets.token_urlsafe(32)}"
    token = ApiToken(user=actor, name=name, secret_hash=_hash(secret))
    check_fields(token)
    token.save()
    return secret


def list_tokens(*, actor: User) -> QuerySet[ApiToken]:
    return actor.tokens.order_by("-pk")


def revoke_token(*, actor: User, token_id: int) -> None:
    actor.tokens.filter(pk=token_id).delete()


def user_for_token(secret: str) -> User | None:
    return User.objects.filter(tokens__secret_hash=_hash(secret), is_active=True).first()


def issue_sign_in_path(user: User) -> str:
    SignInLink.objects.filter(expires_at__lte=timezone.now()).delete()
    secret = secrets.token_urlsafe(32)
    SignInLink.objects.create(user=user, secret_hash=_hash(secret), expires_at=timezone.now() + LINK_LIFETIME)
    return reverse("sign-in-link", args=[secret])


@transaction.atomic
def operator_sign_in_path() -> str:
    """A one-time sign-in path for the site's first operator, who is created if there is none."""
    take_turn(Lock.PERSON, _OPERATOR)
    operator = User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()
    if operator is None:
        # An ordinary account of that name must not be raised to operator.
        name = f"{_OPERATOR}-{secrets.token_hex(2)}" if find_account(_OPERATOR) else _OPERATOR
        operator = create_account(name, operator=True)
    return issue_sign_in_path(operator)


def check_sign_in_link(secret: str) -> SignInLink:
    """Looks without using the link up, so that a link preview spends nothing."""
    link = (
        SignInLink.objects.select_related("user")
        .filter(secret_hash=_hash(secret), expires_at__gt=timezone.now(), user__is_active=True)
        .first()
    )
    if link is None:
        raise _spent()
    return link


def use_sign_in_link(secret: str) -> User:
    link = check_sign_in_link(secret)
    # Of two requests at once, only one deletes the row.
    deleted, _ = SignInLink.objects.filter(pk=link.pk).delete()
    if not deleted:
        raise _spent()
    return link.user


def _spent() -> NotFound:
    return NotFound("This sign-in link has been used or has expired. Ask the person who sent it for a new one.")
