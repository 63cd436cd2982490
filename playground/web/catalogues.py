"""The pages' translations. They are compiled at start-up, so that nobody needs gettext or a build step."""

import os
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from playground import paths


def compile_catalogues(destination: Path) -> None:
    for source in paths.LOCALE.glob("*.po"):
        compiled = destination / source.stem / "LC_MESSAGES" / "django.mo"
        changed_ns = source.stat().st_mtime_ns
        if compiled.exists() and compiled.stat().st_mtime_ns == changed_ns:
            continue
        compiled.parent.mkdir(parents=True, exist_ok=True)
        draft = compiled.with_suffix(f".{os.getpid()}")  # Another process may be reading the file.
        with source.open("rb") as catalogue, draft.open("wb") as output:
            write_mo(output, read_po(catalogue))
        os.utime(draft, ns=(changed_ns, changed_ns))
        draft.replace(compiled)
