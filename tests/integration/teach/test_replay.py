"""Without a server, so that its queries also run on PostgreSQL."""

import pytest

from playground.web.teach import replay


def test_a_change_is_kept_until_it_can_no_longer_be_redone(school):
    attempt = school.attempt(school.admit().learner, version=4)
    inputs = [{"type": "line"}, {"type": "undo", "before": "1"}, {"type": "redo"}, {"type": "undo", "before": "1"}]
    change, *_ = (
        attempt.journal.create(command_id=str(version), version=version, time_ms=7, status=0, input=typed, output=[])
        for version, typed in enumerate(inputs, 1)
    )
    attempt.earlierstate_set.create(entry=change, version=0, undone_at=3)
    attempt.undonestate_set.create(version=3, time_ms=9)
    before, after = replay.StoredState(0, 7), replay.StoredState(3, 9)
    assert [replay.state_after(attempt, version) for version in range(5)] == [before, after, before, after, None]
    attempt.earlierstate_set.all().delete()
    for version in (1, 2, 3):
        with pytest.raises(replay.NotKept):
            replay.state_after(attempt, version)
