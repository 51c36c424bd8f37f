"""Where people reach this installation."""

from django.conf import settings

from labelapp.environment import DEFAULT_HOST, DEFAULT_PORT
from labelapp.home import Home


def site_url() -> str:
    """The base for printed links, with no closing slash. Append a path from `reverse()`, which has any prefix."""
    if settings.PUBLIC_URL:
        return settings.PUBLIC_URL.origin
    try:
        return (Home(settings.LABELAPP_HOME).path / "address").read_text()
    except OSError:
        return local_url(DEFAULT_HOST, DEFAULT_PORT)


def remember_address(host: str, port: int) -> None:
    """Lets later commands print links to the address that the web server took."""
    public = settings.PUBLIC_URL
    address = public.origin + public.prefix if public else local_url(host, port)
    (Home(settings.LABELAPP_HOME).folder(".") / "address").write_text(address)


def local_url(host: str, port: int) -> str:
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
