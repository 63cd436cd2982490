"""The real settings, kept away from the data folder of whoever runs the tests."""

import atexit
import os
import shutil
import tempfile

os.environ["PLAYGROUND_DATA_DIR"] = tempfile.mkdtemp(prefix="playground-tests-")
atexit.register(shutil.rmtree, os.environ["PLAYGROUND_DATA_DIR"])

from playground.web.settings import *  # noqa: E402, F403
