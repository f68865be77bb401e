"""No command destroys a file."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from model_build.options import BuildError
from model_build.output import ARPA, replacing

COMMANDS = {
    "model": ("build", "corpus.txt", "-o"),
    "report": ("inspect", "source", "--html"),
    "arpa": ("export", "source", "-o"),
    "tables": ("export", "source", "--format", "sqlite", "-o"),
}


@pytest.fixture
def folder(build, tmp_path, monkeypatch):
    build("a b c", "--order", 1, name="source")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_command_replaces_only_its_own_kind_of_file(folder, nextword):
    for kind, command in COMMANDS.items():
        nextword(*command, kind)
    Path("note").write_text("On the nextword model report</title>, and \\data\\.")
    Path("page").write_text("<!doctype html><title>Mine</title>")
    with closing(sqlite3.connect("database")) as database:
        database.execute("create table words (word)")
    files = {name: Path(name).read_bytes() for name in [*COMMANDS, "note", "page", "database"]}
    for kind, command in COMMANDS.items():
        for name in files.keys() - {kind}:
            advises_force = "--force" in nextword(*command, name, status=1)
            assert advises_force == (name != "model")
            assert Path(name).read_bytes() == files[name]
        nextword(*command, kind)


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_force_replaces_any_file_but_an_input(folder, nextword, command):
    Path("note").write_text("Mine.")
    nextword(*command, "note", "--force")
    assert Path("note").stat().st_size > 50
    os.link(command[1], "alias")
    for name in (command[1], "alias"):
        assert "also an input" in nextword(*command, name, "--force", status=1)


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
@pytest.mark.parametrize("name", ["-", "new/", "new/."])
def test_standard_output_and_folders_are_not_names_of_files(folder, nextword, command, name):
    assert "expected the name of a file" in nextword(*command, name, status=2)
    assert sorted(path.name for path in folder.iterdir()) == ["corpus.txt", "source"]


@pytest.mark.parametrize("kind", ["model", "tables"])
@pytest.mark.parametrize("added", ["table mine (note)", "view mine as select 1"])
def test_what_was_added_to_a_database_is_kept(folder, nextword, kind, added):
    nextword(*COMMANDS[kind], "out")
    with closing(sqlite3.connect("out")) as database:
        database.executescript(f"analyze; create {added}")
    before = Path("out").read_bytes()
    assert "added to it (mine); --force" in nextword(*COMMANDS[kind], "out", status=1)
    assert Path("out").read_bytes() == before


def test_a_log_of_changes_is_neither_lost_nor_applied_to_a_new_export(folder, nextword):
    nextword(*COMMANDS["tables"], "open")
    with closing(sqlite3.connect("open")) as database:
        database.executescript("pragma journal_mode = wal; delete from words; create table mine (note)")
        for suffix in ("", "-wal"):  # as a crash leaves them
            shutil.copy(f"open{suffix}", f"out{suffix}")
    assert "out-wal" in nextword(*COMMANDS["tables"], "out", status=1)
    assert Path("out-wal").stat().st_size
    nextword(*COMMANDS["tables"], "out", "--force")
    with closing(sqlite3.connect("out")) as database:
        assert database.execute("pragma integrity_check").fetchall() == [("ok",)]
        assert database.execute("select word from words").fetchall() == [("a",), ("b",), ("c",)]


def test_a_damaged_model_can_be_built_again(build):
    model = build("a b")
    model.write_bytes(model.read_bytes()[:200])
    assert build("a b").stat().st_size > 200


def test_the_blocklist_and_the_files_of_a_folder_are_inputs(folder, nextword):
    Path("list").write_text("ship")
    for name in ("list", "corpus.txt"):
        output = nextword("build", ".", "--blocklist", "list", "-o", name, "--force", status=1)
        assert "also an input" in output


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    note = tmp_path / "note"
    with pytest.raises(BuildError, match="--force"), replacing(note, ARPA, []) as draft:
        draft.write_text("\\data\\")
        note.write_text("Mine.")
    assert note.read_text() == "Mine."


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_rebuilt_model_keeps_its_permissions(build, mode):
    build("a b").chmod(mode)
    assert build("a b c").stat().st_mode & 0o777 == mode


def test_the_rename_waits_for_a_file_that_is_briefly_in_use(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(13, "in use")] * 2, Path.replace

    def replace_once_free(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr("model_build.output._RETRY_SECONDS", (0, 0))
    monkeypatch.setattr(Path, "replace", replace_once_free)
    with replacing(tmp_path / "output", ARPA, []) as draft:
        draft.write_text("new")
    assert (tmp_path / "output").read_text() == "new"
