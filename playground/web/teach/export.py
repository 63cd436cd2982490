"""A class's results as CSV, for Excel."""

import csv
import io
import re
from datetime import datetime, tzinfo

from django.utils.translation import gettext

from playground.web.teach.assignments import title_of
from playground.web.teach.models import Classroom
from playground.web.teach.results import AssignmentResult, results_of
from playground.web.teach.roster import members_of

# If Excel expects the other separator, it splits a cell there, so a formula could also start after one.
_FORMULA = re.compile(r"""^(?=[\t\r\n])|(?:^|(?<=[,;\t\r\n]))(?=[\s"\u200b-\u200d\ufeff]*[-=+@－＝＋＠−﹣﹦﹢﹫])""")


def as_text(cell: str) -> str:
    return _FORMULA.sub("'", cell)


def results_csv(classroom: Classroom, separator: str, zone: tzinfo) -> bytes:
    def local(moment: datetime | None) -> str:
        return f"{moment.astimezone(zone):%Y-%m-%d %H:%M:%S}" if moment else ""

    assignments = list(classroom.assignments.all())
    titles = {it.id: title_of(it) for it in assignments}
    heading = [
        gettext("Learner"),
        gettext("Assignment"),
        gettext("State"),
        gettext("Steps done"),
        gettext("Steps"),
        gettext("Hints used"),
        gettext("Due (%(zone)s)") % {"zone": zone},
        gettext("Completed (%(zone)s)") % {"zone": zone},
        gettext("Version"),
    ]
    rows = [
        [
            it.member.name,
            titles[it.assignment.id],
            gettext(it.state.value),
            str(it.finished_steps),
            str(it.steps or ""),
            str(it.hints_used),
            local(it.assignment.due_at),
            local(it.completed_at),
            _version(it),
        ]
        for it in results_of(members_of(classroom.id), assignments)
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(as_text, row) for row in [heading, *rows])
    return text.getvalue().encode("utf-8-sig")


def _version(result: AssignmentResult) -> str:
    if result.older_version:
        return gettext("Older version %(version)s") % {"version": result.older_version}
    return gettext("Newest") if result.attempt and result.newest else ""
