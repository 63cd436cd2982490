"""The pages' translations. They are compiled at start-up, so that nobody needs gettext or a build step."""

import io
import os
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from playground import paths


def compile_catalogues(destination: Path) -> None:
    for source in paths.LOCALE.glob("*.po"):
        compiled = destination / source.stem / "LC_MESSAGES" / "django.mo"
        output = io.BytesIO()
        write_mo(output, read_po(io.BytesIO(source.read_bytes())))
        if not compiled.exists() or compiled.read_bytes() != output.getvalue():
            # Another process may be reading it.
            compiled.parent.mkdir(parents=True, exist_ok=True)
            draft = compiled.with_suffix(f".{os.getpid()}")
            draft.write_bytes(output.getvalue())
            draft.replace(compiled)
