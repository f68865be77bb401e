"""Messages in an order, or of a form, that a well-behaved client library would not send."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Future
from pathlib import Path
from unittest.mock import Mock

import pytest
from support import FIXTURE_SERVER

from nextword_lsp.lsp.inbox import Inbox
from nextword_lsp.lsp.messenger import Messenger
from nextword_lsp.lsp.watching import any_matters

CREATED, CHANGED, DELETED = 1, 2, 3


def frame(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def opening(text, uri="untitled:a"):
    document = {"uri": uri, "languageId": "markdown", "version": 1, "text": text}
    return frame(method="textDocument/didOpen", params={"textDocument": document})


def editing(text, uri="untitled:a", **change):
    params = {"textDocument": {"uri": uri, "version": 2}, "contentChanges": [{"text": text, **change}]}
    return frame(method="textDocument/didChange", params=params)


def asking(number, method="completion", position=None, trigger=1):
    params = {"textDocument": {"uri": "untitled:a"}, "position": position or {"line": 0, "character": 99}}
    return frame(
        id=number, method=f"textDocument/{method}", params=params | {"context": {"triggerKind": trigger}}
    )


def cancelling(number):
    return frame(method="$/cancelRequest", params={"id": number})


START = frame(id=0, method="initialize", params={"capabilities": {}}) + frame(method="initialized", params={})


@pytest.fixture
def converse(tmp_path):
    """Gives the server all the messages at once. Returns each reply's first word or error code, by id."""

    def run(*messages, status=0, program=(FIXTURE_SERVER,)):
        (script := tmp_path / "messages").write_bytes(b"".join(messages))
        with script.open("rb") as source:
            result = subprocess.run([sys.executable, *program], stdin=source, capture_output=True, timeout=60)
        assert result.returncode == status and b"Confidential" not in result.stderr
        bodies = [part.partition(b"\r\n\r\n")[2] for part in result.stdout.split(b"Content-Length")[1:]]
        replies = [reply for reply in map(json.loads, bodies) if reply.get("id")]
        assert len({reply["id"] for reply in replies}) == len(replies)
        return {reply["id"]: gist(reply) for reply in replies}

    return run


def gist(reply):
    if "error" in reply:
        return reply["error"]["code"]
    result = reply["result"]
    return result["items"][0]["label"] if result and result["items"] else result


def test_cancelled_and_overtaken_requests_get_no_work(converse):
    # The cancellation lies beyond the first read, but not on Windows, which looks ahead only in a pipe.
    padding = " " * (0 if os.name == "nt" else 200_000)
    replies = converse(
        START,
        opening("Thank you very m"),
        asking(1),
        asking(2, "inlineCompletion"),
        editing("On the other h"),
        asking(3),
        asking(4),
        editing("Another document" + padding, "untitled:b"),
        cancelling(3),
        cancelling(99),
    )
    assert replies == {1: {"isIncomplete": True, "items": []}, 2: [], 3: -32800, 4: "hand"}


def test_the_inbox_sees_what_came_down_a_pipe_meanwhile():
    reading, writing = os.pipe()
    inbox, edit = Inbox(reading), editing("é")
    os.write(writing, asking(1) + asking(2) + asking(3))
    assert inbox.take()[0]["id"] == 1 and not inbox.outdated()
    os.write(writing, cancelling(2) + edit[:-5])
    assert inbox.take()[0]["id"] == 2 and set(inbox.outdated()) == {("request", 2)}
    os.write(writing, edit[-5:] + edit)
    assert inbox.take()[0]["id"] == 3 and ("document", "untitled:a") in inbox.outdated()
    assert [inbox.take()[1] for _ in range(2)] == [("request", 2), ("document", "untitled:a")]
    assert set(inbox.outdated()) == {("document", "untitled:a")}
    os.close(writing)
    assert inbox.take() and not inbox.outdated() and inbox.take() is None
    os.close(reading)


def test_a_timed_wait_loses_no_message():
    reading, writing = os.pipe()
    inbox = Inbox(reading)
    for part in (asking(1)[:9], asking(1)[9:30]):
        os.write(writing, part)
        assert inbox.stays_empty_until(time.monotonic() + 0.01)
    os.write(writing, asking(1)[30:])
    assert inbox.take()[0]["id"] == 1
    os.write(writing, asking(2))
    assert not inbox.stays_empty_until(time.monotonic() + 60) and inbox.take()[0]["id"] == 2
    os.close(writing)
    assert not inbox.stays_empty_until(time.monotonic() + 60) and inbox.take() is None
    os.close(reading)


def test_a_held_request_is_answered_before_a_shutdown(converse):
    replies = converse(
        START,
        opening("a"),
        asking(1, "inlineCompletion", {"line": 0, "character": 1}, trigger=2),
        frame(id=2, method="shutdown"),
        program=[Path(__file__).with_name("scripted_server.py")],
    )
    assert list(replies.items()) == [(1, []), (2, None)]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send SIGINT to one process")
def test_sigint_ends_the_server_after_a_held_answer():
    with subprocess.Popen(
        [sys.executable, Path(__file__).with_name("scripted_server.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
        # A test run that was started in the background ignores SIGINT, and its children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        request = asking(1, "inlineCompletion", {"line": 0, "character": 1}, trigger=2)
        server.stdin.write(START + opening("a") + request)
        replies = b""
        while b'"id":1,"result"' not in replies:
            replies += (chunk := server.stdout.read(4096))
            assert chunk
        server.send_signal(signal.SIGINT)
        assert server.wait(30) != 0


def test_requests_before_initialize_and_after_shutdown(converse):
    replies = converse(
        asking(1),
        START,
        frame(id=2, method="initialize", params={"capabilities": {}}),
        frame(id=3, method="shutdown"),
        asking(4),
        frame(id=5, method="shutdown"),
        frame(method="exit"),
    )
    assert replies == {1: -32002, 2: -32600, 3: None, 4: -32600, 5: -32600}


def test_an_exit_without_shutdown_is_a_failure(converse):
    assert converse(START, frame(method="exit"), asking(1), status=1) == {}


def test_malformed_messages_are_survived_unlogged_and_the_server_dies_with_its_editor(converse):
    before_the_start = {"line": -1, "character": 0}
    replies = converse(
        START,
        opening(["Confidential"]),
        opening("Confidential. Thank you very "),
        editing(["Confidential"]),
        editing("`Confidential", range={"start": before_the_start, "end": before_the_start}),
        b"Content-Length: 14\r\n\r\n{Confidential}",
        b'Content-Length: 16\r\n\r\n["Confidential"]',
        b"Confidential\r\n\r\n",
        frame(method="textDocument/didChange", params="Confidential"),
        asking(1, position="Confidential"),
        asking(2, position={"line": 0.5, "character": "Confidential"}),
        frame(id=3, method="Confidential", params={}),
        asking(4).replace(b"Content-Length: ", b"Content-Type: text\r\ncontent-length:"),
    )
    assert replies == {1: -32602, 2: -32602, 3: -32601, 4: "much"}


def test_progress_goes_on_when_a_shutdown_cancels_its_request():
    request, server = Future(), Mock()
    request.cancel()
    server.window_work_done_progress_create.return_value = request
    messenger = Messenger(server)
    messenger.shows_progress = messenger.shows_status = True
    messenger.progress(0)
    messenger.progress(None)
    assert [call.args[1]["indexing"] for call in server.protocol.notify.mock_calls] == [True, False]
    assert not server.work_done_progress.mock_calls


@pytest.mark.parametrize(
    ("name", "kind", "matters"),
    [
        ("my%20notes/a.md", CHANGED, True),
        ("my notes/deep/A.MD", CREATED, True),
        ("my notes/v1.2", DELETED, True),
        ("my notes/moved here", CREATED, True),
        ("my notes", DELETED, True),
        ("my notes/.gitignore", CHANGED, True),
        ("my notes/.git/info/exclude", CHANGED, True),
        ("my notes/deep/.git/config", CREATED, True),
        (".gitignore", CHANGED, True),
        ("my notes/.hidden/opened/a.md", CHANGED, True),
        ("my notes/.hidden/a.md", CHANGED, False),
        ("my notes/a.png", CHANGED, False),
        ("my notes/node_modules", CREATED, False),
        ("my notes/node_modules/x/README.md", CREATED, False),
        ("my notes/node_modules/x/.gitignore", CREATED, False),
        ("my notes/.git/index.lock", DELETED, False),
        ("my notes 2/a.md", CHANGED, False),
    ],
)
def test_which_file_events_matter_is_told_without_the_disk(monkeypatch, name, kind, matters):
    folders = ["file:///C:/vendor/my%20notes/", "file:/c:/vendor/my notes/.hidden/opened"]
    with monkeypatch.context() as patch:
        patch.delattr(os, "stat")
        patch.delattr(os, "lstat")
        assert any_matters([{"uri": f"file:///c%3A/vendor/{name}", "type": kind}], folders) == matters


def test_the_inbox_is_empty_only_while_no_message_waits():
    reading, writing = os.pipe()
    inbox = Inbox(reading)
    assert inbox.is_empty()
    os.write(writing, asking(1) + asking(2))
    for _ in range(2):
        assert not inbox.is_empty()
        inbox.take()
    assert inbox.is_empty()
    os.close(reading)
    os.close(writing)
