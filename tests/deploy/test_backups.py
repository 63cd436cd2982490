import json
import subprocess

import pytest

from tests.support import manual
from tests.support.services import program
from tests.support.sockets import new_session, run, socket


def log_of(server, cookie):
    with socket(server, cookie) as opened:
        return run(opened, "echo log: $(cat log).")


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
