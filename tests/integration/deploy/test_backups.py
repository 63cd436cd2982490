import json
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing

import psycopg
import pytest

from tests.deploy.stored.write import FOLDER, SETTINGS
from tests.support import manual
from tests.support.people import Visitor, add_instructor
from tests.support.services import program
from tests.support.sockets import new_session, run, socket


def log_of(server, cookie):
    with socket(server, cookie) as opened:
        return run(opened, "echo log: $(cat log).")


def page_for(server, session_key):
    """The account page, as the holder of this cookie gets it."""
    visitor = Visitor(server)
    visitor.jar.clear()
    visitor.opener.addheaders = [("Cookie", f"playground_session={session_key}")]
    return visitor.get("/en/account/")


def test_a_backup_of_a_busy_server_restores_on_another_machine_with_its_sessions(servers, tmp_path):
    here, there = servers
    backup, cookie = tmp_path / "月曜日 1.sqlite3", new_session(here.start())
    with socket(here, cookie) as opened, socket(here, new_session(here)) as busy:
        run(opened, "echo saved >> log")
        for number in range(100):
            busy.send(json.dumps({"type": "line", "id": str(number), "text": f"kubectl create namespace n{number}"}))
        assert here.command("backup", backup).stdout == f"Saved {backup}\n"
        run(opened, "echo later >> log")
    assert backup.stat().st_mode & 0o077 == 0
    assert there.command("restore", backup).returncode == 0
    assert "log: saved." in log_of(there.start(), cookie)
    assert here.log + there.log == ""


def test_a_restore_waits_for_the_server_to_stop_and_keeps_what_it_replaces(own_server, tmp_path):
    backup, cookie = tmp_path / "backup", new_session(own_server.start())
    with socket(own_server, cookie) as opened:
        run(opened, "echo saved >> log")
        own_server.command("backup", backup)
        run(opened, "echo later >> log")
    assert "Stop it first" in own_server.command("restore", backup).stderr
    own_server.stop(9)  # Which leaves SQLite's log behind.
    assert own_server.command("restore", backup).returncode == 0
    assert "log: saved." in log_of(own_server.start(), cookie)
    own_server.stop()
    [replaced] = own_server.data_dir.glob("replaced-*/playground.sqlite3")
    assert own_server.command("restore", replaced).returncode == 0
    assert "log: saved later." in log_of(own_server.start(), cookie)


def test_what_is_no_whole_backup_is_refused_and_changes_nothing(own_server, tmp_path):
    own_server.command("prune")
    database = own_server.data_dir / "playground.sqlite3"
    content = database.read_bytes()
    files = {"empty": b"", "text": b"hello\n" * 100, "cut": content[: len(content) // 2]}
    for name, broken in files.items():
        (tmp_path / name).write_bytes(broken)
    for name in (*files, "missing"):
        refused = own_server.command("restore", tmp_path / name)
        assert refused.returncode == 1
        assert refused.stderr.startswith("kube-playground: ")
        assert name in refused.stderr
    assert database.read_bytes() == content


def test_a_backup_names_what_is_in_its_way(own_server, tmp_path):
    assert "there is no database" in own_server.command("backup", tmp_path / "backup").stderr
    own_server.command("prune")
    assert "exists already" in own_server.command("backup", tmp_path).stderr
    assert "there is no folder" in own_server.command("backup", tmp_path / "nope/backup").stderr


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_postgresql_is_left_to_its_own_tools(own_server, postgres, command):
    assert "use PostgreSQL's pg_" in own_server.command(command, "file", DATABASE_URL=postgres.url()).stderr


def test_the_manuals_commands_move_a_postgresql_database(servers, shared, postgres, tmp_path):
    here, there = servers
    cookie, new = new_session(here.start(**shared)), shared | {"DATABASE_URL": postgres.new_database()}
    with socket(here, cookie) as opened:
        run(opened, "echo saved >> log")
    for line, settings in zip(manual.example("pg_dump --").splitlines(), [shared, new], strict=True):
        name, _, arguments = line.partition(" ")
        subprocess.run(f"{program(name)} {arguments}", shell=True, env=settings, cwd=tmp_path, check=True)
    assert "log: saved." in log_of(there.start(**new), cookie)


def test_nothing_in_a_backup_signs_its_reader_in(server, teacher, tmp_path):
    invitation = re.search(r"/invitation/(\w+)/", teacher.post("/en/teach/invitations/"))[1]
    password_link = add_instructor(server, "backed-up").split("/")[-2]
    learner = Visitor(server)
    learner.post("/en/sign-in/", username="a password in the wrong field", password="x")
    assert server.command("backup", tmp_path / "backup").returncode == 0
    content = (tmp_path / "backup").read_bytes()
    secrets = [invitation, password_link, *(cookie.value for it in (teacher, learner) for cookie in it.jar)]
    assert [secret for secret in secrets if secret.encode() in content] == []
    with closing(sqlite3.connect(tmp_path / "backup")) as backup:
        assert backup.execute("SELECT * FROM accounts_tally").fetchall() == []
        newest = backup.execute("SELECT session_key FROM django_session ORDER BY expire_date DESC LIMIT 5").fetchall()
    assert all("You have no account" in page_for(server, key) for (key,) in newest)


def test_an_older_backup_is_restored_with_its_sessions_and_the_next_backup_has_no_key(own_server, tmp_path):
    older = shutil.copy(FOLDER / "0.1.sqlite3", tmp_path / "older")
    with closing(sqlite3.connect(older)) as database, database:
        database.execute("UPDATE django_session SET expire_date = '9000-01-01 00:00:00'")
        keys = [key for (key,) in database.execute("SELECT session_key FROM django_session")]
    assert own_server.command("restore", older).returncode == 0
    assert "can use its sessions" in own_server.command("backup", tmp_path / "unmigrated").stdout
    own_server.start(**SETTINGS)
    assert own_server.command("backup", tmp_path / "newer").stdout == f"Saved {tmp_path / 'newer'}\n"
    assert [key for key in keys if key.encode() in (tmp_path / "newer").read_bytes()] == []
    pages = [page_for(own_server, key) for key in keys]
    assert any("<bdi>teacher</bdi>" in page for page in pages)
    assert any("The free sandbox" in page and "You have no account" in page for page in pages)


def test_postgresql_s_sessions_are_hashed_and_nobody_is_signed_out(own_server, postgres):
    url = postgres.new_database()
    jar = Visitor(own_server.start(DATABASE_URL=url)).sign_up().jar
    [key] = [cookie.value for cookie in jar if cookie.name == "playground_session"]
    own_server.stop()
    with psycopg.connect(url) as database:  # As the release left it.
        database.execute("UPDATE django_session SET session_key = %s", [key])
        database.execute("DELETE FROM django_migrations WHERE name = '0002_hash_session_keys'")
    assert "<bdi>Learner 1</bdi>" in page_for(own_server.start(DATABASE_URL=url), key)
    dump = subprocess.run([program("pg_dump"), url], capture_output=True, text=True, check=True).stdout
    assert "django_session" in dump
    assert key not in dump
