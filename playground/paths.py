"""Where the lessons, templates and static files are: inside an installed wheel, or beside a checkout's package."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_BUNDLED = PACKAGE / "bundled"
_ROOT = _BUNDLED if _BUNDLED.is_dir() else PACKAGE.parent

LESSONS = _ROOT / "lessons"
STATIC = _ROOT / "static"
TEMPLATES = _ROOT / "templates"
LOCALE = PACKAGE / "locale"
