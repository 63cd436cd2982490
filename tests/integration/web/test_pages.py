import re

import pytest
from babel.messages.pofile import read_po
from django.conf import settings
from django.core.management import call_command

from playground import paths
from playground.course.format.spec import LANGUAGES
from playground.web.learn.stored.lessons import current_course
from tests.support.course import LESSONS, changed
from tools.messages import extract

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_page_is_served_in_every_language(client, language):
    for path in ["", "sandbox/", *(f"lessons/{slug}/" for slug in LESSONS)]:
        response = client.get(f"/{language}/{path}")
        assert response.status_code == 200
        assert f'<html lang="{language}">' in response.text


def test_the_browsers_language_picks_the_first_page(client):
    assert client.get("/", headers={"accept-language": "ko-KR,ko;q=0.9"}).url == "/ko/"


def test_an_untranslated_lesson_falls_back_to_english_and_says_so(client, monkeypatch):
    lesson = LESSONS["annotations"]
    texts = {code: lesson.texts[code] for code in ("en", "ko")}
    monkeypatch.setitem(current_course().lessons, "annotations", changed(lesson, texts=texts))
    page = client.get("/ja/lessons/annotations/").text
    assert 'class="fallback"' in page
    assert '<h1 lang="en">Annotations</h1>' in page
    assert 'class="fallback"' not in client.get("/ko/lessons/annotations/").text


@pytest.mark.parametrize("path", ["/en/lessons/nope/", "/en/sandbox/file/?path=x", "/en/nope/"])
def test_what_does_not_exist_is_a_plain_404(client, path):
    response = client.get(path)
    assert response.status_code == 404
    assert "Page not found" in response.text


def test_healthz(client):
    assert client.get("/healthz").text == "ok\n"


def test_the_secret_key_is_generated_and_private():
    key_file = settings.DATA_DIR / "secret-key"
    assert key_file.read_text().strip() == settings.SECRET_KEY
    assert len(settings.SECRET_KEY) > 50
    assert key_file.stat().st_mode & 0o077 == 0


def test_the_migrations_match_the_models(capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out


@pytest.fixture(scope="module")
def message_ids():
    return {message.id for message in extract()}


@pytest.mark.parametrize("language", sorted(set(LANGUAGES) - {"en"}))
def test_every_message_is_translated_with_its_placeholders(message_ids, language):
    with (paths.LOCALE / f"{language}.po").open("rb") as file:
        catalog = read_po(file)
    assert {message.id for message in catalog} == message_ids, "run `make messages`"
    for message in filter(lambda message: message.id, catalog):
        english = message.id[0] if message.pluralizable else message.id
        for text in message.string if message.pluralizable else [message.string]:
            assert text, english
            assert set(re.findall(r"%\(\w+\)s", text)) == set(re.findall(r"%\(\w+\)s", english))
