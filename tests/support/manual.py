"""What docs/deploying.md tells a host to type."""

import re
from contextlib import contextmanager

from tests.support.paths import ROOT
from tests.support.server import Server
from tests.support.services import Nginx, free_port

TEXT = (ROOT / "docs/deploying.md").read_text(encoding="utf-8")


def example(containing):
    [block] = [block for block in re.findall(r"```\w+\n(.*?)```", TEXT, re.DOTALL) if containing in block]
    return block


def https_settings():
    return dict(re.findall(r"export (\w+)=(\S+)", example("export PLAYGROUND_URL")))


@contextmanager
def behind_nginx(data_dir, **settings):
    """Yields nginx, with its `url`, its `plain_port` for port 80, and the `server` behind it."""
    server = Server(data_dir)
    server.port = free_port()

    def site(nginx):
        text = example("proxy_pass").replace("127.0.0.1:8000", f"127.0.0.1:{server.port}")
        text = text.replace("listen 443", f"listen 127.0.0.1:{nginx.port}")
        nginx.plain_port = free_port()
        text = text.replace("listen 80", f"listen 127.0.0.1:{nginx.plain_port}")
        return re.sub("/etc/ssl/playground|/var/log/nginx", str(nginx.folder), text)

    with Nginx(site) as nginx:
        nginx.url = f"https://127.0.0.1:{nginx.port}"
        nginx.server = server.start(**https_settings() | {"PLAYGROUND_URL": nginx.url} | settings)
        try:
            yield nginx
        finally:
            server.stop()
    assert server.log == ""
