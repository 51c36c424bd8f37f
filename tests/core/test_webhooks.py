import base64
from datetime import UTC, datetime, timedelta

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from annotation.core.errors import InvalidInput
from annotation.core.webhooks import asked_pause, gap_after, new_secret, parse_networks, permitted, signed_headers

NOT_PUBLIC = """
    127.0.0.1 127.255.0.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.0.1 100.64.0.1
    192.0.0.200 192.0.2.1 192.88.99.1 198.18.0.1 224.0.0.1 239.1.1.1 240.0.0.1 255.255.255.255
    :: ::1 fe80::1 fe80::1%eth0 fec0::1 fd00::1 ff02::1 ff0e::1 2001:db8::1 3fff::1 100::1
    ::ffff:127.0.0.1 ::ffff:0.0.0.0 ::ffff:10.0.0.1 ::127.0.0.1 ::ffff:0:10.0.0.1
    64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: 2001::1
"""
PUBLIC = "11.0.0.1 172.15.255.255 172.32.0.1 100.128.0.1 223.255.255.1 2a00::1 ::ffff:11.0.0.1 64:ff9b::11.0.0.1"


def reachable(addresses, allowed=""):
    try:
        return [str(address) for address in permitted("host", addresses.split(), parse_networks(allowed))]
    except InvalidInput:
        return []


def test_the_signature_is_that_of_the_test_vector():
    secret = "whsec_" + base64.b64encode(bytes(range(24))).decode()
    assert signed_headers("msg_1", datetime.fromtimestamp(1700000000.9, UTC), b'{"a":1}', [secret]) == {
        "webhook-id": "msg_1",
        "webhook-timestamp": "1700000000",
        "webhook-signature": "v1,YOREwC5BRUvI4ezImQEgEteB7JbPr/Iy2YCZe049/5g=",
    }


def test_the_reference_library_takes_either_secret_and_no_other_secret_or_body():
    secrets, body = [new_secret(), new_secret()], '{"model":"größer"}'.encode()
    headers = signed_headers("msg_1", datetime.now(UTC), body, secrets)
    assert [Webhook(secret).verify(body, headers) for secret in secrets] == [{"model": "größer"}] * 2
    for secret, content in ((new_secret(), body), (secrets[0], body + b" ")):
        with pytest.raises(WebhookVerificationError):
            Webhook(secret).verify(content, headers)


def test_gaps_are_the_formats_with_jitter_and_end_after_ten_attempts():
    for failures, seconds in enumerate([5, 300, 1800, 7200, 18000, 36000, 50400, 72000, 86400], 1):
        gaps = {gap_after(failures).total_seconds() for _ in range(20)}
        assert 0.9 * seconds <= min(gaps) < max(gaps) <= 1.1 * seconds
    assert gap_after(10) is None


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        (" 120 ", 120),
        ("9" * 5000, 86400),
        ("Thu, 01 Jan 2026 00:10:00 GMT", 600),
        ("Thu Jan  1 00:10:00 2026", 600),
        ("Wed, 31 Dec 2025 00:00:00 GMT", 0),
        ("Fri, 31 Dec 9999 23:59:59 GMT", 86400),
        *((junk, None) for junk in ("", "-5", "nan", "²", "soon", "Thu, 99 Jan 2026 00:10:00 GMT")),
    ],
    ids=lambda value: str(value)[:30],
)
def test_retry_after_is_seconds_or_a_date_and_at_most_a_day(header, seconds):
    expected = None if seconds is None else timedelta(seconds=seconds)
    assert asked_pause(header, datetime(2026, 1, 1, tzinfo=UTC)) == expected


def test_only_public_addresses_are_permitted_by_default():
    assert reachable(NOT_PUBLIC) == []
    assert len(reachable(PUBLIC)) == len(PUBLIC.split())


def test_a_name_with_addresses_of_both_kinds_keeps_the_public_ones():
    assert reachable("10.0.0.1 11.0.0.1 ::1 11.0.0.1") == ["11.0.0.1"]


def test_the_operator_allows_the_named_networks_and_no_others():
    addresses = "127.0.0.1 127.0.0.2 10.2.3.4 10.3.0.1 ::1 fd00::1"
    assert reachable(addresses, "127.0.0.1, 10.2.0.0/16 fd00::/8") == ["127.0.0.1", "10.2.3.4", "fd00::1"]
    assert reachable("::ffff:127.0.0.1", "::/0") == []


def test_a_refusal_names_the_setting_and_not_the_address_behind_a_name():
    with pytest.raises(InvalidInput, match=r"^trainer is not on the public .* LABELAPP_WEBHOOK_NETWORKS") as refusal:
        permitted("trainer", ["10.0.0.1"], ())
    assert "10.0.0.1" not in str(refusal.value)


@pytest.mark.parametrize("setting", ["yes", "1", "localhost", "10.0.0.1/8", "10.0.0.0/33"])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(InvalidInput, match=r"^LABELAPP_WEBHOOK_NETWORKS: .*Give addresses or networks"):
        parse_networks(setting)
