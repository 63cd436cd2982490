"""`make messages`: bring each language's catalogue in line with the messages in the source and the templates."""

import io
from collections.abc import Iterator

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_python
from babel.messages.pofile import read_po, write_po
from django.conf import settings
from django.utils.translation import templatize

from playground import paths
from playground.course.format.spec import LANGUAGES

MARKERS = dict.fromkeys(["N_", "gettext", "gettext_lazy", "ngettext"])
HEADER = "# The pages of kube-playground. The translations are model-written."


def _sources() -> Iterator[str]:
    for module in sorted(paths.PACKAGE.rglob("*.py")):
        yield module.read_text(encoding="utf-8")
    for template in sorted(paths.TEMPLATES.rglob("*.html")):
        # Indentation means nothing in a template, but would upset Python's tokenizer.
        yield "\n".join(line.strip() for line in templatize(template.read_text(encoding="utf-8")).splitlines())


def extract() -> Catalog:
    catalog = Catalog()
    for source in _sources():
        for _, _, message, _ in extract_python(io.BytesIO(source.encode()), MARKERS, (), {}):
            texts = tuple(text for text in ((message,) if isinstance(message, str) else message or ()) if text)
            if texts:
                catalog.add(texts if len(texts) > 1 else texts[0])
    return catalog


def main() -> None:
    settings.configure()
    template = extract()
    for language in sorted(set(LANGUAGES) - {"en"}):
        path = paths.LOCALE / f"{language}.po"
        catalog = Catalog(language, header_comment=HEADER, project="kube-playground", fuzzy=False)
        if path.exists():
            catalog = read_po(io.BytesIO(path.read_bytes()))
        catalog.update(template, no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as output:
            write_po(output, catalog, width=0, ignore_obsolete=True)
        print(f"{path.name}: {sum(not message.string for message in catalog)} to translate")


if __name__ == "__main__":
    main()
