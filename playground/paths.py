"""Where the lessons, templates and static files are: inside an installed wheel, or beside a checkout's package."""

import shlex
import shutil
import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_BUNDLED = PACKAGE / "bundled"
_ROOT = _BUNDLED if _BUNDLED.is_dir() else PACKAGE.parent

LESSONS = _ROOT / "lessons"
STATIC = _ROOT / "static"
TEMPLATES = _ROOT / "templates"
LOCALE = PACKAGE / "locale"


def program() -> str:
    """How to type this program, for a message that suggests a command. After `make run` it is not on the PATH."""
    name = "kube-playground"
    return shlex.quote(sys.argv[0]) if Path(sys.argv[0]).name == name and not shutil.which(name) else name
