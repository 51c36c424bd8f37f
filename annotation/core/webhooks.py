"""The rules of webhooks: how a message is signed, when it is tried again, and where it may go.

The format is Standard Webhooks, https://www.standardwebhooks.com.
"""

import base64
import random
import re
import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from enum import StrEnum
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from standardwebhooks import Webhook

from annotation.core.errors import InvalidInput

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network


class EventType(StrEnum):
    ROUND_FINISHED = "round.finished"
    MODEL_PROMOTED = "model.promoted"
    EXPORT_READY = "export.ready"


# The type of the event that an admin sends to try an endpoint.
TEST_EVENT = "webhook.test"

# Signing


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def new_event_id() -> str:
    return f"msg_{secrets.token_hex(16)}"


def signed_headers(event_id: str, sent_at: datetime, body: bytes, signing_secrets: Iterable[str]) -> dict[str, str]:
    signatures = (Webhook(secret).sign(event_id, sent_at, body.decode()) for secret in signing_secrets)
    return {
        "webhook-id": event_id,
        "webhook-timestamp": str(int(sent_at.timestamp())),
        "webhook-signature": " ".join(signatures),
    }


# Retries

GAPS = (
    timedelta(seconds=5),
    *(timedelta(minutes=minutes) for minutes in (5, 30)),
    *(timedelta(hours=hours) for hours in (2, 5, 10, 14, 20, 24)),
)
LONGEST_PAUSE = timedelta(hours=24)
_JITTER = 0.1


def gap_after(failures: int) -> timedelta | None:
    """None once the attempts are used up."""
    return GAPS[failures - 1] * random.uniform(1 - _JITTER, 1 + _JITTER) if failures <= len(GAPS) else None


def asked_pause(retry_after: str, now: datetime) -> timedelta | None:
    """What a Retry-After header asks for, as seconds or as a date, up to a day. None if it says neither."""
    if re.fullmatch(r"[0-9]+", retry_after.strip()):
        return timedelta(seconds=min(float(retry_after), LONGEST_PAUSE.total_seconds()))
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(retry_after)
        return min(max(date.replace(tzinfo=date.tzinfo or UTC) - now, timedelta()), LONGEST_PAUSE)
    return None


# Targets

NETWORKS_SETTING = "LABELAPP_WEBHOOK_NETWORKS"

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Some or all versions of Python call these global.
_NOT_PUBLIC = tuple(
    ip_network(network)
    for network in (
        "168.63.129.16/32",  # Azure's service for its own machines
        "192.0.0.0/24",  # protocol assignments
        "192.88.99.0/24",  # 6to4 relays
        "224.0.0.0/4",  # multicast
        "2001::/23",  # protocol assignments, with Teredo
        "2002::/16",  # 6to4
        "3fff::/20",  # documentation
    )
)


def parse_networks(setting: str) -> tuple[Network, ...]:
    try:
        return tuple(ip_network(word) for word in setting.replace(",", " ").split())
    except ValueError as error:
        raise InvalidInput(
            f"{NETWORKS_SETTING}: {error}. Give addresses or networks, such as 127.0.0.1,10.2.0.0/16, or unset it."
        ) from None


def permitted(host: str, addresses: Sequence[str], allowed: Sequence[Network]) -> list[Address]:
    """Those of the host's addresses that are public, or that the operator allows. Refuses a host that has none."""
    parsed = dict.fromkeys(ip_address(address) for address in addresses)
    if usable := [address for address in parsed if _may_reach(_destination(address), allowed)]:
        return usable
    # The address behind a name is left out: an admin is not to map the operator's network with it.
    raise InvalidInput(
        f"{host} is not on the public internet. Give a public address, "
        f"or ask the operator to add this one to {NETWORKS_SETTING}."
    )


def _destination(address: Address) -> Address:
    """The IPv4 address that an IPv6 one stands for, if any."""
    if isinstance(address, IPv6Address) and (address.ipv4_mapped is not None or address in _NAT64):
        return IPv4Address(address.packed[-4:])
    return address


def _may_reach(address: Address, allowed: Sequence[Network]) -> bool:
    if any(address in network for network in allowed):
        return True
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not any(address in network for network in _NOT_PUBLIC)
