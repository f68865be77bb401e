"""Learning from the workspace's files, and following their changes."""

import os
from pathlib import Path
from threading import Event

import pytest
from support import Writer, eventually

from nextword_lsp.complete.ghost import Occasion
from nextword_lsp.learning import workspace
from nextword_lsp.learning.packed import Tokens
from nextword_lsp.learning.workspace import Workspace

NOTE = "We like Orvenna. They like Orvenna.\n"


def write(path, text=NOTE):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def knows(writer, word="Orvenna", **where):
    return word in writer.words(f"Ask {word[:4]}$0", **where)


def test_other_files_are_learned(tmp_path):
    write(tmp_path / "a" / "deep" / "note.MD")
    write(tmp_path / "b" / "note.markdown", "\ufeffWe like Zo\u0308llix.\r\n")
    writer = Writer(tmp_path / "a", tmp_path / "b")
    assert writer.offers("Ask Orv$0")[0][::3] == ("Orvenna", "workspace")
    assert knows(writer, "Zöllix")
    writer.configure(learnFrom="document")
    assert not knows(writer)


@pytest.mark.parametrize(
    "name",
    ["note.txt", ".note.md", ".git/a.md", "node_modules/p/a.md", "build/a.md", "x/draft-1.md", "x/y/own.md"],
)
def test_what_is_not_read(tmp_path, name):
    write(tmp_path / ".gitignore", "\ufeff/build/\r\ndraft-*\r\n!draft-ok.md\r\n[\r\n!\r\n")
    write(tmp_path / "x" / ".gitignore", "own.md")
    write(tmp_path / "x" / "draft-ok.md", "We like Zellix.")
    write(tmp_path / name)
    writer = Writer(tmp_path)
    assert knows(writer, "Zellix") and not knows(writer)


def test_the_ignore_rules_of_a_repository_above_the_folder_apply(tmp_path):
    (tmp_path / ".git").mkdir()
    write(tmp_path / ".gitignore", "private.md")
    write(tmp_path / "docs" / "private.md")
    assert not knows(Writer(tmp_path / "docs"))


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX pipes, links and permissions")
def test_odd_files_and_links_are_harmless(tmp_path):
    outside, root = write(tmp_path / "outside" / "a.md"), tmp_path / "root"
    write(root / "good.md", "We like Zellix.")
    write(root / "binary.md", b"\0\1" + NOTE.encode())
    write(root / "latin.md", NOTE.encode() + b"\xe9")
    write(root / "closed.md", "").chmod(0)
    (root / "folder.md").mkdir()
    os.mkfifo(root / "pipe.md")
    os.mkfifo(root / ".gitignore")
    for name, target in {
        "file.md": outside,
        "out": outside.parent,
        "loop": root,
        "gone.md": root / "x",
    }.items():
        (root / name).symlink_to(target)
    writer = Writer(root)
    assert knows(writer, "Zellix") and not knows(writer) and not writer.messages


def test_a_file_that_vanishes_while_it_is_indexed(tmp_path):
    note, files = write(tmp_path / "a.md"), Workspace(lambda prose: Tokens.of([0] * len(prose.split())))
    for _ in files.read_files([tmp_path]):
        note.unlink(missing_ok=True)
    assert files.snapshot.size_of(str(note)) == 0


def test_changes_on_disk_are_followed(tmp_path):
    note = write(tmp_path / "a.md")
    writer = Writer(tmp_path)
    for change, is_known in [
        (lambda: write(note, "We like Zellix."), lambda: knows(writer, "Zellix") and not knows(writer)),
        (lambda: write(tmp_path / "b.md"), lambda: knows(writer)),
        (lambda: (tmp_path / "b.md").rename(tmp_path / "b.bak"), lambda: not knows(writer)),
        (note.unlink, lambda: not knows(writer, "Zellix")),
    ]:
        change()
        writer.engine.rescan()
        eventually(is_known)


def test_an_open_file_counts_as_it_is_in_the_editor(tmp_path):
    note = write(tmp_path / "a.md")
    writer = Writer(tmp_path)
    assert not knows(writer, name=note)
    writer.open("We like Zellix.", name=note)
    assert knows(writer, "Zellix") and not knows(writer)
    writer.engine.close(str(note))
    assert knows(writer) and not knows(writer, "Zellix")


def test_an_open_file_is_not_counted_twice(tmp_path):
    text = "We went thruogh it, and on to the harbour.\n\nWe went "
    write(tmp_path / "with" / "b.md")
    write(tmp_path / "without" / "b.md")
    write(tmp_path / "with" / "a.md", text)
    first, second = (
        Writer(tmp_path / folder, maxItems=20).words(text + "$0", name=tmp_path / folder / "a.md")
        for folder in ("with", "without")
    )
    assert first == second


def test_past_the_limit_the_newest_files_are_learned(tmp_path, monkeypatch):
    monkeypatch.setattr("nextword_lsp.learning.workspace.MOST_TOKENS", 5)
    os.utime(write(tmp_path / "a.md", "We like Zellix."), (0, 0))
    write(tmp_path / "b.md")
    writer = Writer(tmp_path)
    assert knows(writer) and not knows(writer, "Zellix")
    assert len(writer.messages) == 1 and "newest" in writer.messages[0]


def test_a_file_past_the_limit_is_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr("nextword_lsp.learning.workspace.LARGEST_FILE", 20)
    write(tmp_path / "a.md")
    writer = Writer(tmp_path)
    assert not knows(writer) and len(writer.messages) == 1


@pytest.mark.parametrize(("copies", "letters"), [(1, 3), (2, 1), (3, 0)])
def test_a_rare_word_from_one_other_place_needs_three_letters(tmp_path, copies, letters):
    for copy in range(copies):
        write(tmp_path / f"{copy}.md", "Home network purplemonkeydishwasher")
    writer = Writer(tmp_path, ghostConfidence=0)
    for typed in ("", "p", "pu", "pur"):
        text = f"Home network {typed}$0"
        asked = writer.engine.ghost_text(*writer.open(text), Occasion.ASKED)
        is_offered = [
            "monkey" in shown for shown in (" ".join(writer.words(text)[:1]), writer.ghost(text), asked)
        ]
        assert is_offered == [len(typed) >= letters] * 3
    assert "monkey" not in writer.ghost("Home network$0") or not letters


def test_an_excluded_folder_stops_counting_at_once(tmp_path, monkeypatch):
    write(tmp_path / "journal" / "a.md")
    write(tmp_path / "b.md", "We like Zellix.")
    writer = Writer(tmp_path)
    assert knows(writer)
    may_scan, scan = Event(), workspace.scan_folders
    monkeypatch.setattr(workspace, "scan_folders", lambda *scope: may_scan.wait() and scan(*scope))
    writer.configure(exclude=["journal/**"])
    assert not knows(writer)
    may_scan.set()
    eventually(lambda: knows(writer, "Zellix"))
    writer.open(NOTE, name=tmp_path / "journal" / "a.md")
    assert not knows(writer)


def test_one_changed_file_among_many_is_followed(tmp_path):
    for number in range(40):
        write(tmp_path / f"{number}.md", "The sea was calm that day. " * 20)
    note = write(tmp_path / "a.md")
    writer = Writer(tmp_path)
    for text, known, gone in [
        ("We like Zellix.", "Zellix", "Orvenna"),
        ("We like Quorvex.", "Quorvex", "Zellix"),
    ]:
        write(note, text)
        writer.engine.rescan()
        eventually(lambda: knows(writer, known))  # noqa: B023
        assert not knows(writer, gone)


@pytest.mark.parametrize("roots", [["passwords"], ["passwords", "."], ["passwords/old", "."]])
def test_a_file_is_masked_by_its_path_in_every_folder(tmp_path, roots):
    write(tmp_path / "passwords" / "old" / "bank.md")
    assert not knows(Writer(*(tmp_path / root for root in roots)))


@pytest.mark.parametrize("root", ["Secrets", "password-manager", "api-keys", "passwords/novel"])
def test_other_names_of_a_workspace_folder_mask_nothing(tmp_path, root):
    write(tmp_path / root / "a.md", "We like thermoflaxin.")
    (tmp_path / "My passwords").mkdir()
    assert knows(Writer(tmp_path / "My passwords", tmp_path / root), "thermoflaxin")


@pytest.mark.parametrize("is_open", [False, True])
def test_files_are_masked_again_when_the_folders_change(tmp_path, is_open):
    note = write(tmp_path / "passwords" / "old" / "bank.md")
    write(tmp_path / "a.md", "We like Zellix.")
    writer = Writer(note.parent)
    if is_open:
        writer.open(NOTE, name=note)
    assert knows(writer)
    writer.folders = (note.parent, tmp_path)
    writer.configure()
    eventually(lambda: knows(writer, "Zellix"))
    assert not knows(writer)


@pytest.mark.parametrize(
    ("roots", "glob", "left"),
    [
        ([".", "journal"], "journal", {"post"}),
        (["journal/old", "."], "/journal", {"post"}),
        (["journal", "."], "journal/old/*.md", {"post", "day"}),
        ([".", "journal"], "/old", {"post", "day"}),
        (["journal", "blog"], "journal", {"post"}),
        (["journal", "blog"], "**/Journal/**", {"post"}),
        (["journal", "blog"], "/journal", {"post", "day", "year"}),
    ],
)
def test_exclude_holds_in_every_folder(tmp_path, roots, glob, left):
    for name in ("blog/post.md", "journal/day.md", "journal/old/year.md"):
        write(tmp_path / name)
    files = workspace.scan_folders([tmp_path / root for root in roots], [glob]).files
    assert {Path(name).stem for name in files} == left
