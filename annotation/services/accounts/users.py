"""Accounts and their credentials. Secrets are shown once and stored only as hashes."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from annotation.core.errors import Conflict, InvalidInput, NotFound
from annotation.db import prepared
from annotation.db.locks import Lock, lock_until_commit
from annotation.models import ApiToken, SignInLink, User
from annotation.services import audit
from annotation.services.access import Actor, require_operator
from annotation.services.validation import check_fields

LINK_LIFETIME = timedelta(days=7)
_OPERATOR = "operator"
_USER = prepared.Columns(User, "person")
_USER_FOR_TOKEN = f"""
    SELECT {_USER} FROM annotation_apitoken JOIN annotation_user person ON person.id = user_id
    WHERE secret_hash = %(hash)s AND is_active
"""


def hash_secret(secret: str) -> str:
    # The secrets are 256 random bits, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create_account(name: str, *, operator: bool = False) -> User:
    user = User(username=User.normalize_username(name), is_superuser=operator, is_staff=operator)
    user.set_unusable_password()
    check_fields(user)
    if not user.username.strip("."):
        # A name is part of addresses, where dots alone mean something else.
        raise InvalidInput(f'"{name}" cannot be a name. Put a letter or a digit in it.')
    user.save()
    return user


def find_account(name: str) -> User | None:
    return None if "\0" in name else User.objects.filter(username=User.normalize_username(name)).first()


def match_account(name: str) -> User | None:
    """For a name that someone typed, in any case. Of accounts that differ only in case, the exact one counts."""
    if "\0" in name:
        return None
    alike = User.objects.filter(username__iexact=User.normalize_username(name))[:2]
    return find_account(name) or (alike[0] if len(alike) == 1 else None)


def list_accounts(*, actor: Actor, search: str = "") -> QuerySet[User]:
    require_operator(actor, "list accounts")
    found = User.objects.filter(username__icontains=search)
    return found.prefetch_related("memberships__project").order_by("username")


@transaction.atomic
def issue_reset_path(*, actor: Actor, name: str) -> str:
    """A sign-in path that replaces the account's earlier ones. The old password works until a new one is set."""
    require_operator(actor, "reset a password")
    user = match_account(name)
    if user is None:
        raise NotFound(f'There is no account "{name}". Choose one from the list of accounts.')
    if not user.is_active:
        raise Conflict(f'The account "{name}" is deactivated. Make it active in Django admin first.')
    SignInLink.objects.filter(user=user).delete()
    for member in user.memberships.select_related("project"):
        audit.record(member.project, actor, "member.reset_link_made", name=user.username)
    return issue_sign_in_path(user, resets_password=True)


def issue_token(*, actor: User, name: str) -> str:
    secret = f"la_{secrets.token_urlsafe(32)}"
    token = ApiToken(user=actor, name=name, secret_hash=hash_secret(secret))
    check_fields(token)
    token.save()
    return secret


def list_tokens(*, actor: User) -> QuerySet[ApiToken]:
    return actor.tokens.order_by("-pk")


def revoke_token(*, actor: User, token_id: int) -> None:
    deleted, _ = actor.tokens.filter(pk=token_id).delete()
    if not deleted:
        raise NotFound(f"You have no token {token_id}. It may be revoked already: see your list of tokens.")


def user_for_token(secret: str) -> User | None:
    rows = prepared.run(_USER_FOR_TOKEN, hash=hash_secret(secret))
    return _USER.take(iter(rows[0])) if rows else None


def issue_sign_in_path(user: User, *, resets_password: bool = False) -> str:
    SignInLink.objects.filter(expires_at__lte=timezone.now()).delete()
    secret = secrets.token_urlsafe(32)
    SignInLink.objects.create(
        user=user,
        secret_hash=hash_secret(secret),
        expires_at=timezone.now() + LINK_LIFETIME,
        resets_password=resets_password,
    )
    return reverse("sign-in-link", args=[secret])


@transaction.atomic
def operator_sign_in_path() -> str:
    """A one-time sign-in path for the site's first operator, who is created if there is none."""
    lock_until_commit(Lock.PERSON, _OPERATOR)
    operator = User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()
    if operator is None:
        # An ordinary account of that name must not be raised to operator.
        name = f"{_OPERATOR}-{secrets.token_hex(2)}" if match_account(_OPERATOR) else _OPERATOR
        operator = create_account(name, operator=True)
    return issue_sign_in_path(operator)


def check_sign_in_link(secret: str) -> SignInLink:
    """Looks without using the link up, so that a link preview spends nothing."""
    link = (
        SignInLink.objects.select_related("user")
        .filter(secret_hash=hash_secret(secret), expires_at__gt=timezone.now(), user__is_active=True)
        .first()
    )
    if link is None:
        raise _spent()
    return link


def use_sign_in_link(secret: str) -> SignInLink:
    link = check_sign_in_link(secret)
    # Of two requests at once, only one deletes the row.
    deleted, _ = SignInLink.objects.filter(pk=link.pk).delete()
    if not deleted:
        raise _spent()
    return link


def _spent() -> NotFound:
    return NotFound("This sign-in link has been used or has expired. Ask the person who sent it for a new one.")
