"""Lets a request act once, however often it is sent. `web.once` does so for forms, and `api.once` for calls.

A request and its receipt are one transaction, under a lock on the request's key. So a copy in another process waits
for the first, and then finds either the receipt or that nothing was done.
"""

import base64
import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.core.files.uploadedfile import UploadedFile
from django.db import connection, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.datastructures import MultiValueDict

from annotation.models.jobs import Receipt

# A copy that arrived in time may still be waiting for its turn.
_KEPT_AFTER_EXPIRY = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class SentRequest:
    # Copies of a request have the same key. Only its latest request is remembered.
    key: str
    request_hash: str
    # What the sender holds and the database does not. The reply is stored encrypted under it.
    credential: str
    arrived_at: datetime = field(default_factory=timezone.now)

    @contextmanager
    def turn(self) -> Iterator[Receipt | None]:
        """The transaction in which to act, with the key's receipt if it has one."""
        key_hash = _hash("key", self.key)
        with transaction.atomic():
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [key_hash])
            yield Receipt.objects.filter(pk=key_hash, expires_at__gte=self.arrived_at).first()

    def keep(self, reply: Any, *, lasts: timedelta, job_id: int | None = None, location: str = "") -> None:
        """Call it during the `turn`. A receipt that lasts no time holds for the copies that have arrived by now."""
        now = timezone.now()
        Receipt(
            key_hash=_hash("key", self.key),
            request_hash=self.request_hash,
            job_id=job_id,
            location=location,
            sealed_reply=self._cipher().encrypt(json.dumps(reply).encode()),
            made_at=now,
            expires_at=now + lasts,
        ).save()

    def reply_of(self, receipt: Receipt) -> Any:
        """None unless the receipt was kept under this credential."""
        try:
            return json.loads(self._cipher().decrypt(bytes(receipt.sealed_reply)))
        except InvalidToken:
            return None

    def _cipher(self) -> Fernet:
        return Fernet(base64.urlsafe_b64encode(bytes.fromhex(_hash("seal", [self.key, self.credential]))))


def hash_request(*parts: Any) -> str:
    """Of JSON values, a form's fields and uploaded files. The order of fields and a multipart boundary do not count."""
    return _hash("request", [dict(part.lists()) if isinstance(part, MultiValueDict) else part for part in parts])


def remove_old_receipts() -> None:
    Receipt.objects.filter(expires_at__lt=timezone.now() - _KEPT_AFTER_EXPIRY).delete()


def _hash(purpose: str, value: Any) -> str:
    text = json.dumps(value, sort_keys=True, default=_file_facts)
    return salted_hmac(f"receipt {purpose}", text, algorithm="sha256").hexdigest()


def _file_facts(file: "UploadedFile[bytes]") -> list[str | None]:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return [file.name, digest.hexdigest()]
