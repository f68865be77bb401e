"""The requests of our own that the editor plugins send."""

import pytest
from support import FIXTURE_MODELS


async def test_explain_answers_with_a_sentence(start):
    editor = await start()
    editor.open("```\nimport$0")
    where = {"textDocument": {"uri": editor.uri}, "position": {"line": 1, "character": 6}}
    assert "This is code" in await editor.client.protocol.send_request_async("nextword/explain", where)


@pytest.mark.parametrize(
    ("setting", "value", "problem"),
    [
        ("blockedWords", "synergy", ""),
        ("blockedWords", "syn*", "not made of words"),
        ("modelPath", str(FIXTURE_MODELS / "de.sqlite"), ""),
        ("modelPath", __file__, "test_requests.py"),
    ],
)
async def test_check_names_the_problem_with_an_entry(start, setting, value, problem):
    protocol = (await start()).client.protocol
    answer = await protocol.send_request_async("nextword/check", {"setting": setting, "value": value})
    assert problem in answer and bool(answer) == bool(problem)
