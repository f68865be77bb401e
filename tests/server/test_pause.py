"""Ghost text that is worth showing only in a pause is held back until the writer pauses."""

import asyncio
import time
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcRequestCancelled

SURE, LIKELY, WITH_NETWORK, UNLIKELY = "$0", "a$0", "ab$0", "abc$0"
LONG = 10_000  # ms


@pytest.fixture
def writing(start):
    async def run(text, pause):
        editor = await start(program=[str(Path(__file__).with_name("scripted_server.py"))], ghostPause=pause)
        editor.open(text)
        return editor

    return run


async def shown(request):
    return [item.insert_text for item in await request]


async def has_come(editor, request):
    """Returns whether a request has been answered by the time that a later one is."""
    await editor.items()
    await asyncio.sleep(0)
    return request.done()


async def test_it_comes_after_the_pause_and_is_then_kept(writing):
    editor = await writing(LIKELY, 200)
    await editor.items()
    asked_at = time.monotonic()
    assert await shown(editor.ghost()) == ["likely"]
    assert time.monotonic() - asked_at > 0.15
    assert await shown(editor.ghost()) == ["kept likely"]


async def test_the_pause_counts_from_the_last_key(writing):
    seconds = 2
    editor = await writing("$0", 1000 * seconds)
    editor.type("a")
    await editor.items()
    await asyncio.sleep(seconds)
    asked_at = time.monotonic()
    assert await shown(editor.ghost()) == ["likely"]
    assert time.monotonic() - asked_at < seconds  # A pause that began with the request would still last.


async def test_moving_the_cursor_is_a_key_too(writing):
    editor = await writing("$0", 200)
    editor.type("abc")
    await editor.ghost()
    await asyncio.sleep(0.25)
    editor.before, asked_at = "a", time.monotonic()
    assert await shown(editor.ghost()) == ["likely"]
    assert time.monotonic() - asked_at > 0.15


async def test_the_network_may_use_the_wait(writing):
    assert await shown((await writing(WITH_NETWORK, 20)).ghost()) == ["from the network"]


@pytest.mark.parametrize(
    ("text", "pause", "trigger", "expected"),
    [
        (SURE, LONG, "Automatic", ["sure"]),
        (UNLIKELY, LONG, "Automatic", []),
        (LIKELY, 0, "Automatic", []),
        (LIKELY, LONG, "Invoked", []),
    ],
)
async def test_with_nothing_to_hold_it_answers_at_once(writing, text, pause, trigger, expected):
    editor = await writing(text, pause)
    request = editor.ghost(types.InlineCompletionTriggerKind[trigger])
    assert await has_come(editor, request) and await shown(request) == expected


async def test_only_what_overtakes_it_drops_it(writing):
    editor = await writing(LIKELY, LONG)
    closing = types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(editor.uri))
    for overtake in (
        lambda: editor.type("b"),
        lambda: editor.ghost(types.InlineCompletionTriggerKind.Invoked),
        lambda: editor.client.text_document_did_close(closing),
    ):
        editor.open(LIKELY, "untitled:one")
        request = editor.ghost()
        editor.open("$0", "untitled:two")
        editor.type("a")
        editor.client.protocol.notify(types.CANCEL_REQUEST, types.CancelParams("another"))
        assert not await has_come(editor, request)
        editor.uri = "untitled:one"
        overtake()
        assert await has_come(editor, request) and await shown(request) == []


async def test_a_cancellation_is_answered(writing):
    editor = await writing(LIKELY, LONG)
    request = editor.ghost(request_id="held")
    assert not await has_come(editor, request)
    editor.client.protocol.notify(types.CANCEL_REQUEST, types.CancelParams("held"))
    with pytest.raises(JsonRpcRequestCancelled):
        await request


async def test_a_slow_networks_answer_shows_as_soon_as_it_comes(writing):
    assert await shown((await writing("abcd$0", LONG)).ghost()) == ["late"]
