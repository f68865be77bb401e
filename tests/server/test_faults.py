"""After each fault the next keystroke is answered, with at most one message."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from lsprotocol import types

THANKS = "Thank you very $0"
OWN_WORD = "Ask Orv$0"  # only a model of the test has one


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def become(make):
    return lambda path: (path.unlink(), make(path))


DAMAGE = {
    "no such file": lambda path: path.unlink(),
    "damaged": lambda path: os.truncate(path, 1500),
    "not a nextword model": lambda path: path.write_text("Some other file. " * 100),
    "a folder": become(lambda path: path.mkdir()),
    "not a regular file": become(lambda path: os.mkfifo(path)),
    "is not a nextword model": become(lambda path: run_sql(path, "create table pages (key, value)")),
    "newer": lambda path: run_sql(path, "pragma user_version = 99"),
    "is damaged": lambda path: run_sql(path, "update pages set value = x'00ff' where key > 0"),
    "page is missing": lambda path: run_sql(path, "delete from pages where key > 0"),
    "no table of pages": lambda path: run_sql(
        path, "alter table pages rename to old; create view pages as select * from old"
    ),
}


@pytest.mark.parametrize("cause", DAMAGE)
async def test_a_model_that_breaks_while_in_use(start, build, cause):
    if cause == "not a regular file" and os.name == "nt":
        pytest.skip("Windows has no named pipes among its files")
    model = build("Ask Orvenna.")
    editor = await start(modelPath=str(model))
    # By the second answer the server has its settings, so it cannot look at a file that is half damaged.
    for _ in range(2):
        assert "Orvenna" in await editor.words(OWN_WORD)
    DAMAGE[cause](model)
    files = set(model.parent.iterdir())
    for _ in range(2):
        assert (await editor.words(THANKS))[0] == "much"
    assert "Orvenna" not in await editor.words(OWN_WORD)
    [message] = editor.messages
    assert message.index(cause) < message.index(str(model))
    assert set(model.parent.iterdir()) == files


async def test_a_model_that_appears_is_replaced_and_is_overwritten(start, build, tmp_path):
    path = tmp_path / ("my #1 mödel 100%41" + ("" if os.name == "nt" else "?.sqlite"))
    editor = await start(modelPath=str(path), builtInModels=[])
    assert await editor.words(THANKS) == []
    for word, install in (("kindly", os.replace), ("warmly", os.replace), ("dearly", shutil.copyfile)):
        install(build(f"Thank you very {word}."), path)
        before = path.read_bytes()
        assert (await editor.words())[0] == word
        assert path.read_bytes() == before
    assert len(editor.messages) == 1
    assert {file.name for file in tmp_path.iterdir()} == {path.name, "corpus.txt", "model.sqlite"}


async def test_a_model_in_use_is_rebuilt(start, build):
    editor = await start(modelPath=str(build("Thank you very kindly.")), builtInModels=[])
    assert (await editor.words(THANKS))[0] == "kindly"
    build("Thank you very warmly.")
    assert (await editor.words())[0] == "warmly" and not editor.messages


@pytest.mark.skipif("NEXTWORD_TEST_SHARE" not in os.environ, reason="needs a network folder to write in")
async def test_a_model_and_a_workspace_on_a_network_path(start, build):
    with TemporaryDirectory(dir=os.environ["NEXTWORD_TEST_SHARE"]) as share:
        Path(share, "a.md").write_text("We like Orvenna. They like Orvenna.")
        build("Thank you very kindly.", name=Path(share, "model.sqlite"))
        editor = await start(Path(share), modelPath="model.sqlite", builtInModels=[])
        assert (await editor.words(THANKS))[0] == "kindly"
        await editor.until("Ask Orv$0", lambda words: "Orvenna" in words)


@pytest.mark.parametrize(
    "section",
    [
        {"maxItems": "many", "learnFrom": ["all"], "modelPath": 3, "mode": {}},
        {"maxItems": 0, "ghostConfidence": True, "blockedWords": 7, "maxItem": 2},
        {"modelPath": "~nobody-at-all/\0"},
    ],
)
async def test_wrong_settings(start, section):
    editor = await start(**section)
    for _ in range(2):
        words = await editor.words(THANKS)
        assert (words[0], len(words)) == ("much", 5)
    assert len(editor.messages) == 1


async def test_odd_requests_and_text(start):
    editor = await start(is_minimal=True)
    editor.type("an edit to a document that is not open")
    assert await editor.items() == [] and list(await editor.ghost()) == []
    for uri in ("untitled:Untitled-1", "vscode-notebook-cell:/a#b", "file:///no/such%00file.md"):
        editor.open("\0 \ud83d Thank you very m$0", uri)
        for position in (types.Position(0, 999), types.Position(99, 0)):
            [first, *_] = await editor.items(position)
            assert (first.label, first.text_edit.range.end) == ("much", editor.cursor)
    editor.client.protocol.notify(types.CANCEL_REQUEST, types.CancelParams(12345))
    assert (await editor.words(THANKS))[0] == "much" and not editor.messages
