import codecs
import csv
import io
import unicodedata
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.web.learn.course import current_course
from playground.web.teach.export import as_text


def rows(response, separator=","):
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"), newline=""), delimiter=separator))


def test_there_is_a_row_for_each_learner_and_assignment_with_times_in_the_reader_s_zone(school):
    school.classroom.assignments.update(due_at=datetime(2020, 1, 10, 8, tzinfo=UTC))
    school.classroom.assignments.create(slug="first-steps")
    done, begun = school.admit("学習者"), school.admit('Учащийся, "1"')
    school.attempt(done.learner, completed_at=datetime(2020, 1, 10, 20, 30, tzinfo=UTC), hints_used=2)
    school.attempt(begun.learner, finished_steps={"look": 1})
    response = school.teacher.get(f"{school.path}results.csv?zone=Asia/Tokyo")
    assert response.content.startswith(codecs.BOM_UTF8)
    assert response.content.count(b"\r\n") == 5
    steps = str(len(current_course().lessons["first-steps"].steps))
    heading, *body = rows(response)
    assert heading[-3:] == ["Due (Asia/Tokyo)", "Completed (Asia/Tokyo)", "Version"]
    assert [[row[0], *row[2:]] for row in body] == [
        ['Учащийся, "1"', "Overdue", "1", "8", "0", "2020-01-10 17:00:00", "", "Newest"],
        ['Учащийся, "1"', "Not started", "0", steps, "0", "", "", ""],
        ["学習者", "Done late", "8", "8", "2", "2020-01-10 17:00:00", "2020-01-11 05:30:00", "Newest"],
        ["学習者", "Not started", "0", steps, "0", "", "", ""],
    ]


@pytest.mark.parametrize(("language", "is_preferred"), [("de", True), ("ru", True), ("en", False), ("ja", False)])
def test_semicolons_are_offered_first_where_excel_expects_them(school, language, is_preferred):
    assert (
        '"semicolon" selected' in school.teacher.get(school.path.replace("/en/", f"/{language}/")).text
    ) is is_preferred


def test_a_name_that_is_a_formula_is_exported_as_text(school):
    school.admit("=1+1;=2")
    assert rows(school.teacher.get(f"{school.path}results.csv?separator=semicolon"), ";")[1][0] == "'=1+1;'=2"


@pytest.mark.parametrize("zone", ["%00", "Europe", "a/" * 400 + "a"], ids=["NUL", "a folder", "deep"])
def test_any_class_name_and_any_zone_give_a_file(school, zone):
    school.teacher.post(f"{school.path}rename/", {"name": 'クラス "1"\r\n/'})
    response = school.teacher.get(f"{school.path}results.csv?zone={zone}")
    assert response["Content-Disposition"].startswith("attachment; filename*=utf-8''%E3%82%AF")
    assert rows(response)[0][-2] == "Completed (UTC)"


@pytest.mark.parametrize(
    "cell", ["=A1", "+1", "-1", "@A1", "  =A1", "\t=A1", "\tx", "\rx", "\u3000＝A1", "＋1", "－1", "＠A"]
)
def test_a_cell_that_would_be_a_formula_is_marked_as_text(cell):
    assert as_text(cell).startswith("'")


@pytest.mark.parametrize("cell", ["Learner-1", "a=b", "2030-01-10 17:00:00", "학습자, 1", ""])
def test_any_other_cell_is_left_alone(cell):
    assert as_text(cell) == cell


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text('=+-@＝ \t\r\n",;a', max_size=6), min_size=1, max_size=3), st.sampled_from(",;"))
def test_no_cell_is_a_formula_whichever_separator_the_reader_expects(cells, written_with):
    text = io.StringIO()
    csv.writer(text, delimiter=written_with).writerow(map(as_text, cells))
    for separator in ",;\t":
        for row in csv.reader(io.StringIO(text.getvalue(), newline=""), delimiter=separator):
            assert not any(unicodedata.normalize("NFKC", cell).lstrip().startswith(tuple("=+-@")) for cell in row)
