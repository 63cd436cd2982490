"""`kube-playground serve`."""

import os
import signal
import socket
import sys

import django
import uvicorn
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError

from playground.web.workers.pool import shared_pool

LOOPBACK = ("127.0.0.1", "localhost", "::1")
EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(host: str, port: int) -> int:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "playground.web.settings")
    if host not in LOOPBACK:
        # Learners on the network may know this machine by any name.
        os.environ.setdefault("PLAYGROUND_ALLOWED_HOSTS", "*")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        print(f"kube-playground: cannot listen on {host} port {port}: {error}. Try --port or --host.", file=sys.stderr)
        return 1
    # asyncio sets this only on sockets that it makes itself. Without it, a reply may wait 40 ms behind another.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    try:
        django.setup()
        call_command("migrate", verbosity=0)
    except (ImproperlyConfigured, OSError, DatabaseError) as error:
        listener.close()
        print(f"kube-playground: cannot start: {error}", file=sys.stderr)
        return 1
    config = uvicorn.Config(
        "playground.web.asgi:application",
        lifespan="off",
        log_level="warning",
        # JSON may spell a byte of input with six.
        ws_max_size=6 * settings.LIMITS.input_bytes + 4096,
        # Compression triples the memory that an idle socket holds.
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=settings.LIMITS.compute_seconds,
    )
    config.load()
    shown = "127.0.0.1" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    server = uvicorn.Server(config)
    # uvicorn raises a signal again once it has stopped, which would end this process ahead of its workers.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    with shared_pool():
        print(f"kube-playground is at http://{shown}:{listener.getsockname()[1]}/ (Ctrl-C stops it)", flush=True)
        server.run([listener])
    return 0
