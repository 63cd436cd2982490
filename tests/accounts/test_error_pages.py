import pytest
from django.template.loader import render_to_string
from django.test import Client
from django.utils import translation

from playground.web.trouble import trouble_page


@pytest.mark.parametrize("template", ["400.html", "500.html"])
def test_an_error_page_needs_neither_the_request_nor_the_database(template):
    with translation.override("ja"):
        page = render_to_string(template)
    assert '<html lang="ja">' in page
    assert '<a href="/ja/">コースに戻る' in page


def test_a_page_about_an_outage_says_what_it_was_given():
    assert "<h1>Later</h1>\n<p>No &lt;disk&gt;</p>" in trouble_page("Later", "No <disk>", status=503).text


def test_a_form_that_is_out_of_date_says_how_to_keep_what_was_typed(db):
    response = Client(enforce_csrf_checks=True).post("/en/sign-in/")
    assert response.status_code == 403
    assert "copy what you typed" in response.text
