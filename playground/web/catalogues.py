"""The pages' translations. They are compiled at start-up, so that nobody needs gettext or a build step."""

from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from playground import paths


def compile_catalogues(destination: Path) -> None:
    for source in paths.LOCALE.glob("*.po"):
        compiled = destination / source.stem / "LC_MESSAGES" / "django.mo"
        compiled.parent.mkdir(parents=True, exist_ok=True)
        with source.open("rb") as catalogue, compiled.open("wb") as output:
            write_mo(output, read_po(catalogue))
