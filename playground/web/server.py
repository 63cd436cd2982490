"""`kube-playground serve`."""

import os
import signal
import socket
import sys
from contextlib import suppress

import uvicorn
from django.conf import settings

from playground.engine.process import collect_garbage_seldom
from playground.web.address import remember_url
from playground.web.header_limit import HeaderLimit
from playground.web.hosting.startup import run_command
from playground.web.services import check_redis
from playground.web.workers import shared_pool

LOOPBACK = ("127.0.0.1", "localhost", "::1")
LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}
BACKLOG = 4096
OPEN_FILES_WITHOUT_CAP = 10_240  # Requested where the hard limit is "unlimited", as on macOS.


def serve(host: str, port: int) -> int:
    host = host.removeprefix("[").removesuffix("]")
    if host not in LOOPBACK and not os.environ.get("PLAYGROUND_URL"):
        # Learners on the network may know this machine by any name.
        os.environ.setdefault("PLAYGROUND_ALLOWED_HOSTS", "*")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    except (OSError, OverflowError) as error:
        print(f"kube-playground: cannot listen on {host} port {port}: {error}. Try --port or --host.", file=sys.stderr)
        return 1
    # asyncio sets this only on sockets that it makes itself. Without it, a reply may wait 40 ms behind another.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    _allow_many_sockets()
    with listener:
        return run_command(lambda: _serve_on(listener, host))


def _allow_many_sockets() -> None:
    """Raises the limit on open files. The usual 1,024 on Linux and 256 on macOS are too few for a school's sockets."""
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = max(soft, OPEN_FILES_WITHOUT_CAP) if hard == resource.RLIM_INFINITY else hard
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _serve_on(listener: socket.socket, host: str) -> None:
    if settings.REDIS_URL:
        check_redis(settings.REDIS_URL)
    config = uvicorn.Config(
        "playground.web.asgi:application",
        http=HeaderLimit,
        lifespan="off",
        log_level="warning",
        backlog=BACKLOG,
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        # A JSON escape can take six bytes for one byte of input.
        ws_max_size=6 * settings.LIMITS.input_bytes + 4096,
        # Compression triples the memory that an idle socket holds.
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=settings.LIMITS.compute_seconds,
    )
    bound, port = listener.getsockname()[:2]
    shown = LOOPBACK_OF_WILDCARD.get(bound, host)
    url = f"http://[{shown}]:{port}" if ":" in shown else f"http://{shown}:{port}"
    server = uvicorn.Server(config)
    # uvicorn raises a signal again once it has stopped, which would end this process ahead of its workers.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    with shared_pool() as pool:
        config.load()  # This reads the course, and the workers start meanwhile.
        pool.wait_until_ready()
        remember_url(settings.DATA_DIR, url)
        collect_garbage_seldom()
        print(f"kube-playground is at {url}/ (Ctrl-C stops it)", flush=True)
        server.run([listener])
