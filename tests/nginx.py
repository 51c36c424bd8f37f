"""Real nginx on this machine, from conda-forge."""

import grp
import os
import pwd
import re
import subprocess
from contextlib import contextmanager

from labelapp.embedded.programs import find_programs
from tests.processes import ROOT, wait_for

_FRAME = """
daemon off;
user {user} {group};
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    {servers}
}}
"""


def programs():
    return find_programs("nginx", 1, installed=lambda: None, instead="LABELAPP_CONDA_CHANNEL")


def documented_block(site_port, http_version=None):
    block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "deployment.md").read_text(), re.DOTALL)[1]
    if http_version:
        block = block.replace("proxy_http_version 1.1", f"proxy_http_version {http_version}")
        assert f"proxy_http_version {http_version}" in block
    return block.replace(":8000", f":{site_port}")


@contextmanager
def nginx(folder, servers):
    # Its default group does not exist on Debian.
    account = {"user": pwd.getpwuid(os.getuid()).pw_name, "group": grp.getgrgid(os.getgid()).gr_name}
    (folder / "nginx.conf").write_text(_FRAME.format(servers=servers, **account))
    with subprocess.Popen([programs() / "nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_for(lambda: (folder / "nginx.pid").exists() or process.poll() is not None, what="nginx")
            assert process.poll() is None
            yield
        finally:
            process.terminate()


@contextmanager
def proxies(folder, site_port, ports):
    """The documented block on the first port. On the second it speaks HTTP/1.0, in which no reply marks its end."""
    blocks = [documented_block(site_port, version) for version in ("1.1", "1.0")]
    servers = [f"server {{ listen 127.0.0.1:{port}; {block} }}" for port, block in zip(ports, blocks, strict=True)]
    with nginx(folder, "\n".join(servers)):
        yield
