"""Requests that arrive at the same moment, on a real server."""

import re
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError

from tests.support.classes import Class
from tests.support.people import Visitor


def at_once(visitors, path, **fields):
    def post(visitor):
        try:
            return visitor.post(path, **fields)
        except HTTPError as refusal:
            with refusal:
                return str(refusal.code)

    with ThreadPoolExecutor(len(visitors)) as threads:
        return list(threads.map(post, visitors))


def test_namesakes_who_join_together_get_different_names(server, teacher):
    pages = at_once([Visitor(server) for _ in range(4)], f"/en/join/{Class(teacher).code}/", name="Learner")
    names = {re.search("in this class as “(.*?)”", page)[1] for page in pages}
    assert names == {"Learner", "Learner (2)", "Learner (3)", "Learner (4)"}


def test_a_recovery_link_lets_just_one_browser_in(server, teacher):
    member = Class(teacher).admit(Visitor(server))
    link = re.search(r"/recover/\w+/", teacher.post(f"/en/teach/learners/{member}/"))[0]
    pages = at_once([Visitor(server) for _ in range(4)], f"/en{link}")
    assert pages.count("404") == 3
    assert sum("You are in this class" in page for page in pages) == 1
