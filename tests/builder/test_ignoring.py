"""Which files of a folder are read, by the server and by the builder."""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from model_build.corpus.read import find_sources
from nextword_lsp.learning.scan import scan_folders

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is the judge")
needs_posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and permissions")
REPOSITORY = {".git/HEAD": "ref: refs/heads/main\n"}


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(("GIT_", "XDG_CONFIG"))]:
        monkeypatch.delenv(name)
    for name, value in {"HOME": home, "USERPROFILE": home, "GIT_CONFIG_NOSYSTEM": 1}.items():
        monkeypatch.setenv(name, str(value))
    return home


def write(top, files, *notes):
    for name, text in (files | dict.fromkeys(notes, "A note.")).items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def scanned(root, *exclude):
    return {Path(name).relative_to(root).as_posix() for name in scan_folders([root], exclude).files}


def git(folder, *arguments, names=()):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    given = "".join(f"{name}\0" for name in names).encode()
    result = subprocess.run(["git", *identity, *arguments], cwd=folder, input=given, capture_output=True)
    assert not result.stderr.startswith(b"fatal"), result.stderr
    return result.stdout.decode()


def kept_by_git(folder, names):
    return set(names) - set(git(folder, "check-ignore", "--stdin", "-z", names=names).split("\0"))


FOLDERS = ["a", "b", "Docs", "docs2", "x y"]
NOTES = ["a.md", "B.md", "c1.md", "x.private.md", "#n.md", "!n.md", "é.md", "[a].md"]
GLOBS = [
    *FOLDERS,
    *NOTES,
    *"* ** *.md *.private.* ?.md ??.md docs DOCS* b.MD [a-c].md [!a].md [^ab]*".split(),  # noqa: SIM905
    *r"[[:upper:]]* c[[:digit:]].md [ [] \#n.md \!n.md \[a\].md x\ ?**".split(),  # noqa: SIM905
    r"x\ y",
]


def random_rules(chance):
    def line():
        folders = chance.choices([*FOLDERS, "*", "**"], k=chance.choice([0, 0, 1, 2]))
        start = chance.choice(["", "", "!"]) + chance.choice(["", "", "/"])
        return start + "/".join([*folders, chance.choice(GLOBS)]) + chance.choice(["", "", "", "/", " "])

    return chance.choice(["\n", "\r\n"]).join(line() for _ in range(chance.randint(1, 5)))


@needs_git
@pytest.mark.parametrize("seed", range(4))
def test_git_agrees_on_generated_trees(tmp_path, home, seed):
    chance = random.Random(seed)
    folders = sorted({"/".join(chance.choices(FOLDERS, k=chance.randint(1, 3))) + "/" for _ in range(15)})
    notes = [folder + name for folder in ["", *folders] for name in chance.sample(NOTES, 4)]
    write(tmp_path, {}, *notes)
    git(tmp_path, "init")
    git(tmp_path, "config", "core.ignoreCase", ["no", "yes"][seed % 2])
    places = [".git/info/exclude", *(f"{folder}.gitignore" for folder in ["", "a/", "Docs/", *folders[:4]])]
    outcomes = set()
    for _ in range(25):
        rules = {place: random_rules(chance) for place in places}
        write(tmp_path, rules)
        write(home, {".config/git/ignore": random_rules(chance)})
        expected = kept_by_git(tmp_path, notes)
        assert scanned(tmp_path) == expected, rules
        outcomes.add(len(expected))
    assert len(outcomes) > 8


@needs_git
def test_git_agrees_on_worktrees_and_nested_repositories(tmp_path):
    main, notes = tmp_path / "main", ["shared.md", "outer.md", "inner.md", "plain.md"]
    write(main, {".gitignore": "outer.md\n/tree\n"})
    git(main, "init")
    git(main, "add", ".")
    git(main, "commit", "-m", "Start")
    git(main, "worktree", "add", "tree")
    git(main, "init", "--separate-git-dir", tmp_path / "elsewhere", "nested")
    write(tmp_path, {"main/.git/info/exclude": "shared.md", "elsewhere/info/exclude": "inner.md"})
    for folder, expected in [
        (main / "tree", {"inner.md", "plain.md"}),
        (main / "tree" / "deep", {"inner.md", "plain.md"}),
        (main / "nested", {"shared.md", "outer.md", "plain.md"}),
    ]:
        shutil.rmtree(main / "tree" / "deep", ignore_errors=True)
        write(folder, {}, *notes)
        assert scanned(folder) == kept_by_git(folder, notes) == expected
    assert scanned(main) == {"nested/shared.md", "nested/outer.md", "nested/plain.md"}


@pytest.mark.parametrize(
    ("section", "applies"),
    [
        ("include", True),
        ('includeIf "gitdir:~/work/"', True),
        ('includeIf "gitdir:./work/"', True),
        ('includeIf "gitdir/i:WORK/"', True),
        ('includeIf "onbranch:main"', True),
        ('includeIf "gitdir:~/play/"', False),
        ('includeIf "hasconfig:remote.*.url:https://example.org/**"', True),
        ('includeIf "hasconfig:remote.*.url:git@example.org:*/**"', True),
        ('includeIf "hasconfig:remote.*.url:https://example.com/**"', False),
    ],
)
def test_the_users_excludes_file_is_found_through_includes(home, section, applies):
    settings = {".gitconfig": f"[{section}]\npath = more", "more": "[core]\nexcludesfile = ~/rules"}
    write(home, settings | {"rules": "diary.md"})
    remotes = '[remote "a"]\nurl = https://example.org/me/blog\n[remote "b"]\nURL = git@example.org:me/blog'
    write(home / "work" / "blog", REPOSITORY | {".git/config": remotes}, "diary.md", "post.md")
    assert scanned(home / "work" / "blog") == ({"post.md"} if applies else {"diary.md", "post.md"})


@pytest.mark.parametrize(
    "files",
    [
        {".config/git/ignore": "diary.md"},
        {".config/git/config": "[core]\nexcludesfile = ~/rules", "rules": "diary.md"},
    ],
)
def test_an_empty_xdg_folder_counts_as_none(home, monkeypatch, files):
    monkeypatch.setenv("XDG_CONFIG_HOME", "")
    write(home, files)
    write(home / "blog", REPOSITORY, "diary.md", "post.md")
    assert scanned(home / "blog") == {"post.md"}


def test_an_ignored_folder_that_is_opened_keeps_the_other_rules(tmp_path):
    write(tmp_path, REPOSITORY | {".gitignore": "/*\n*.private.md"}, "drafts/a.md", "drafts/b.private.md")
    assert scanned(tmp_path / "drafts") == {"a.md"}


def test_rules_hold_however_they_and_the_names_are_saved(tmp_path):
    write(tmp_path, {".gitignore": "\ufeffcafé.md\r\nthe\u0301.md\r\n"}, "cafe\u0301.md", "thé.md", "a.md")
    assert scanned(tmp_path) == {"a.md"}


@pytest.mark.parametrize(
    "files",
    [
        {".gitignore": "b.md".encode("utf-16")},
        {".gitignore": "#" * 1_000_001},
        REPOSITORY | {".git/info/exclude": "b.md".encode("utf-16")},
        REPOSITORY | {".git/config": "[core\nhunter2"},
    ],
    ids=["utf-16", "large", "exclude", "config"],
)
def test_what_unreadable_rules_govern_is_skipped(tmp_path, files):
    write(tmp_path, {}, "a.md", "sub/b.md", "sub/deep/c.md")
    write(tmp_path / "sub", files)
    [problem] = scan_folders([tmp_path]).problems
    assert scanned(tmp_path) == {"a.md"}
    assert problem.startswith(f"Skipped {tmp_path / 'sub'},") and "hunter2" not in problem


@needs_posix
@pytest.mark.parametrize("target", [".gitignore", "gone"])
def test_unreadable_rules_above_the_folder(tmp_path, target):
    write(tmp_path, REPOSITORY, "docs/a.md")
    (tmp_path / ".gitignore").symlink_to(target)
    scan = scan_folders([tmp_path / "docs"])
    assert not scan.files and ".gitignore" in scan.problems[0]


@pytest.mark.parametrize(
    ("glob", "left"),
    [
        ("journal/**", {"post.md", "old/journal/b.md", "[1] c.md"}),
        ("./Journal/", {"post.md", "old/journal/b.md", "[1] c.md"}),
        ("journal\\*.md", {"post.md", "old/journal/b.md", "[1] c.md"}),
        ("~/notes/journal", {"post.md", "old/journal/b.md", "[1] c.md"}),
        ("journal", {"post.md", "[1] c.md"}),
        ("**/journal/**", {"post.md", "[1] c.md"}),
        ("{journal,p*.{md,txt}}", {"[1] c.md"}),
        ("[1] c.md", {"post.md", "journal/a.md", "old/journal/b.md"}),
        ("~/notes/**", set()),
    ],
)
def test_exclude(home, glob, left):
    notes = ("post.md", "journal/a.md", "old/journal/b.md", "[1] c.md")
    write(home / "notes", {".gitignore": "!*"}, *notes)  # the rules of git cannot bring a file back
    assert scanned(home / "notes", glob) == left


def test_system_folders(home):
    hidden = ("Library/a.md", "$RECYCLE.BIN/a.md", "System Volume Information/a.md", "AppData/a.md")
    write(home, {}, *hidden, "vault/Library/book.md")
    assert scanned(home) == {"vault/Library/book.md"}


@pytest.mark.skipif(sys.platform != "darwin" and os.name != "nt", reason="others have no such flag")
def test_a_folder_that_is_marked_as_hidden(tmp_path):
    write(tmp_path, {}, "a.md", "marked/b.md")
    mark = ["attrib", "+h"] if os.name == "nt" else ["chflags", "hidden"]
    subprocess.run([*mark, tmp_path / "marked"], check=True)
    assert scanned(tmp_path) == {"a.md"}


def test_without_rules_their_library_is_not_loaded(tmp_path):
    write(tmp_path, {}, "a.md")
    program = (
        "import sys, pathlib; from nextword_lsp.learning.scan import scan_folders;"
        "print(len(scan_folders([pathlib.Path(sys.argv[1])]).files), 'dulwich' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path]).split() == [b"1", b"False"]


def test_the_builder_follows_the_same_rules_and_says_so(tmp_path, capsys):
    ignored = ("diary.txt", "private/a.md", "private/deep/b.jsonl", "private/photo.png")
    write(tmp_path, {".gitignore": "diary.*\nprivate/"}, *ignored, "z.md", "a/b.md", "node_modules/c.md")
    assert [source.name for source in find_sources([tmp_path])] == ["z.md", "a/b.md"]
    assert "3 files that git ignores, 1 hidden or dependency" in capsys.readouterr().err
    assert [source.name for source in find_sources([tmp_path / "diary.txt"])] == ["diary.txt"]


@needs_posix
def test_the_builder_follows_only_the_links_that_are_named(tmp_path, capsys):
    write(tmp_path, {}, "outside/a.md", "notes/b.md")
    for name, target in {"file.md": "../outside/a.md", "folder": "../outside", "loop.md": "loop.md"}.items():
        (tmp_path / "notes" / name).symlink_to(target)
    assert [source.name for source in find_sources([tmp_path / "notes"])] == ["b.md"]
    assert "3 links" in capsys.readouterr().err
    assert [source.name for source in find_sources([tmp_path / "notes" / "folder"])] == ["a.md"]


def test_the_builder_names_what_it_cannot_read(tmp_path, capsys, monkeypatch):
    def refusing(function):  # permissions would not stop an administrator
        def call(path, *arguments):
            if Path(path).stem == "closed":
                raise PermissionError(13, "Permission denied", str(path))
            return function(path, *arguments)

        return call

    write(tmp_path, {}, "a.md", "closed.md", "closed/b.md")
    monkeypatch.setattr(os, "scandir", refusing(os.scandir))
    monkeypatch.setattr(Path, "open", refusing(Path.open))
    assert [source.name for source in find_sources([tmp_path])] == ["a.md"]
    assert set(capsys.readouterr().err.splitlines()) == {
        f"Could not read {tmp_path / name}: Permission denied." for name in ("closed", "closed.md")
    }
