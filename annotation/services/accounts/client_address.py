from ipaddress import IPv6Address, IPv6Network, ip_address

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """Where a request came from, as far as the limits on rates need to know."""
    named = [request.META.get("REMOTE_ADDR", "")]
    if settings.PUBLIC_URL:
        # Behind a proxy, everyone would share its address. The last entry is the one that the proxy wrote.
        named.insert(0, request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip())
    for text in named:
        try:
            address = ip_address(text)
        except ValueError:
            continue
        if isinstance(address, IPv6Address):
            # One subscriber commonly holds a whole /64.
            return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
        return str(address)
    return "unknown"
