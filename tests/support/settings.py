"""The real settings, kept away from the data and the services of whoever runs the tests."""

import atexit
import os
import shutil
import sys
import tempfile

# Many containers forbid bytecode files. Each server and worker would then compile the whole package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

for name in list(os.environ):
    if name in ("DATABASE_URL", "REDIS_URL") or name.startswith("PLAYGROUND_"):
        del os.environ[name]
os.environ["PLAYGROUND_DATA_DIR"] = tempfile.mkdtemp(prefix="playground-tests-")
atexit.register(shutil.rmtree, os.environ["PLAYGROUND_DATA_DIR"])

from playground.web.settings import *  # noqa: E402, F403
