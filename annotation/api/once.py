"""Makes a call act once: by its `Idempotency-Key`, or without one, while the job that it started is unfinished."""

import json
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.core.errors import Conflict, InvalidInput
from annotation.models.jobs import Receipt
from annotation.services.receipts import SentRequest, hash_request
from annotation.tasks.kinds import stands_for_a_repeat

HEADER = "Idempotency-Key"
METHODS = ("POST", "PUT")
LONGEST_KEY = 255
KEPT_FOR = timedelta(days=30)


def answer_once(request: Request, act: Callable[[], Response]) -> Response:
    """A refusal is not remembered, so its key can be used again."""
    key = request.headers.get(HEADER, "")
    if len(key) > LONGEST_KEY:
        raise InvalidInput(f"The {HEADER} is over {LONGEST_KEY} characters long. Send a shorter one, such as a UUID.")
    request_hash = hash_request(request.method, request.get_full_path(), request.data)
    sending = SentRequest(
        f"call by {request.user.pk} " + (f"with {key}" if key else f"of {request_hash}"),
        request_hash,
        request.headers.get("Authorization") or request.COOKIES.get(settings.CSRF_COOKIE_NAME, ""),
    )
    with sending.turn() as receipt:
        if receipt and (key or stands_for_a_repeat(receipt.job_id)):
            return _answer_again(sending, receipt)
        response = act()
        if response.status_code >= 500:
            transaction.set_rollback(True)
        elif response.status_code == 202 and "job" in response.data:
            sending.keep(None, lasts=KEPT_FOR, job_id=response.data["job"], location=response["Location"])
        elif response.status_code < 300 and key:
            data = json.loads(JSONRenderer().render(response.data) or "null")
            sending.keep({"data": data, "status": response.status_code}, lasts=KEPT_FOR)
        return response


def _answer_again(sending: SentRequest, receipt: Receipt) -> Response:
    if receipt.request_hash != sending.request_hash:
        raise Conflict(f"You have used this {HEADER} for another route or body. Give each request a key of its own.")
    if receipt.job_id:
        return Response({"job": receipt.job_id}, status=202, headers={"Location": receipt.location})
    if (reply := sending.reply_of(receipt)) is None:
        raise Conflict(f"The request with this {HEADER} is done. To read its reply, send it with the same token.")
    return Response(**reply)
