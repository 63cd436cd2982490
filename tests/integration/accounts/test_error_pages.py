import io
import logging

import pytest
from django.template.loader import render_to_string
from django.test import Client
from django.utils import translation

from playground.web.accounts import links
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


@pytest.mark.parametrize("page", ["set-password", "invitation", "recover"])
def test_the_log_of_a_failure_leaves_out_the_link(db, monkeypatch, page):
    log, token = io.StringIO(), "0123456789abcdef" * 2
    [handler] = [it for it in logging.getLogger().handlers if it.name == "stderr"]
    monkeypatch.setattr(handler, "stream", log)
    monkeypatch.setattr(links, "find", lambda *_: 1 / 0)
    assert Client(raise_request_exception=False).get(f"/en/{page}/{token}/").status_code == 500
    assert f"Internal Server Error: /en/{page}/.../" in log.getvalue()
    assert token not in log.getvalue()
