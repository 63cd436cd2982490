"""`nc -l`: it sends its input to whoever connects, logs what comes, and then ends unless it was told to stay."""

import re

from playground.cluster.node.runtime.daemons.daemon import Daemon
from playground.host.network import HttpRequest, HttpResponse

_STATUS_LINE = re.compile(r"HTTP/(1\.[01]) ([0-9]{3}) ?(.*)")


class Netcat(Daemon):
    """Its `config` is its input."""

    protocol = "raw"

    def exchange(self, text: str) -> str:
        self.write_log(text)
        if self.server.ends_after_one:
            self.container.resume_task(self.server.task)
        return self.server.config

    def http(self, request: HttpRequest) -> HttpResponse | None:
        text = self.exchange("".join(f"{line}\r\n" for line in request.head_lines()) + request.body)
        head, *body = re.split(r"\r?\n\r?\n", text, maxsplit=1)
        first, *lines = head.splitlines() or [""]
        if not (found := _STATUS_LINE.fullmatch(first)):
            return HttpResponse(200, "", {}, text, "0.9") if text else None
        headers = {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}
        return HttpResponse(int(found[2]), found[3], headers, "".join(body), found[1])
