"""Owners and modes, as the terminal's user meets them."""

import pytest

DENIED = {
    "echo a > /etc/x": "bash: /etc/x: Permission denied\n",
    "touch /etc/x": "touch: cannot touch '/etc/x': Permission denied\n",
    "mkdir /usr/x": "mkdir: cannot create directory ‘/usr/x’: Permission denied\n",
    "rm /etc/passwd": "rm: cannot remove '/etc/passwd': Permission denied\n",
    "ls /root": "ls: cannot open directory '/root': Permission denied\n",
    "touch f; chown root f": "chown: changing ownership of 'f': Operation not permitted\n",
    "echo a > f; chmod 200 f; cat f": "cat: f: Permission denied\n",
    "echo a > f; chmod a-r f; grep a f": "grep: f: Permission denied\n",
    "echo a > f; chmod 400 f; echo b >> f": "bash: f: Permission denied\n",
    "mkdir d; touch d/f; chmod 600 d; cat d/f": "cat: d/f: Permission denied\n",
}


@pytest.mark.parametrize(("line", "message"), DENIED.items())
def test_what_the_user_may_not_do_fails(learner, line, message):
    assert learner.out(line) == message


def test_a_mode_outlasts_writing_and_the_command(learner):
    assert learner.out("touch f; chmod u=rwx,g=r,o= f", "echo a > f", "stat -c '%a %U' f") == "740 learner\n"


def test_links_are_followed_and_a_loop_of_them_is_refused(learner):
    line = "mkdir d; echo a > d/f; ln -s d l; ln -s x x; cat l/../l/f x"
    assert sorted(learner.out(line).splitlines()) == ["a", "cat: x: Too many levels of symbolic links"]
