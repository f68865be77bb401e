"""The server's edits and the report of a pick, through the protocol."""

import pytest
from lsprotocol import types
from support import end_of


def span(editor, before, text):
    return types.Range(*(types.Position(*end_of(some, editor.width)) for some in (before, before + text)))


async def asked(editor):
    """Returns the edits so far, with their versions. A later request is awaited so that all have arrived."""
    await editor.items()
    return [(edit.text_document.version, *edit.edits) for edit in editor.edits]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_a_refused_replacement_is_sent_again_and_reported_once_it_is_made(start, encoding):
    editor, marks = await start(encoding=encoding, shortForms={"lmk": "let me know"}, status=True), []
    editor.client.feature("nextword/replaced")(lambda params: marks.append(params))
    editor.open("🎉 é $0")
    for key in "lmk a":
        editor.type(key)
    edit = types.TextEdit(span(editor, "🎉 é ", "lmk"), "let me know")
    assert await asked(editor) == [(5, edit), (6, edit)] and not marks
    editor.change(types.TextDocumentContentChangePartial(edit.range, edit.new_text))
    assert len(await asked(editor)) == 2
    [mark], expected = marks, span(editor, "🎉 é ", "let me know")
    assert (mark.textDocument.uri, mark.textDocument.version) == (editor.uri, 7)
    assert (mark.range.start.character, mark.range.end.character) == (
        expected.start.character,
        expected.end.character,
    )


async def test_a_typo_is_corrected(start):
    editor = await start(autoCorrect=True)
    editor.open("I am sorry that we left early $0")
    for key in "becuase ":
        editor.type(key)
    assert await asked(editor) == [
        (9, types.TextEdit(span(editor, "I am sorry that we left early ", "becuase"), "because"))
    ]


@pytest.mark.parametrize("is_reported", [False, True])
async def test_a_letter_after_a_pick_gets_its_space(start, is_reported):
    editor = await start(mode="list")
    editor.open("🎉 Thank you very $0")
    items = await editor.items()
    assert [item.label_details.description for item in items] == list("12345")
    assert items[0].text_edit.new_text == "much"
    for keys in "much" if is_reported else ["much"]:
        editor.type(keys)
    if is_reported:
        command = items[0].command
        assert command.command in editor.result.capabilities.execute_command_provider.commands
        await editor.client.workspace_execute_command_async(
            types.ExecuteCommandParams(command.command, command.arguments)
        )
    assert (await editor.items())[0].text_edit.new_text.startswith(" ") and not editor.edits
    editor.type("f")
    assert await asked(editor) == [
        (editor.version, types.TextEdit(span(editor, "🎉 Thank you very much", ""), " "))
    ]


async def test_an_editor_that_cannot_edit_gets_spaces_with_its_picks_and_no_edits(start):
    editor = await start(mode="list", is_minimal=True, autoCorrect=True, shortForms={"lmk": "let me know"})
    editor.open("Thank you very $0")
    items = await editor.items()
    assert [item.detail for item in items] == list("12345") and items[0].text_edit.new_text == "much "
    for keys in ["much ", *"lmk "]:
        editor.type(keys)
    assert not await asked(editor)
    assert ["cannot apply" in message for message in editor.messages] == [True]


async def test_helix_asks_for_the_next_words_after_a_pick_and_does_not_hide_them(start):
    editor = await start(mode="list", client_name="helix")
    assert {" ", "h", "é", "я"} <= set(editor.result.capabilities.completion_provider.trigger_characters)
    editor.open("Thank you very $0")
    await editor.items()
    editor.type("much")
    assert {item.filter_text[:5] for item in await editor.items()} == {"much "}


async def test_an_edit_is_not_sent_again_if_the_editor_says_that_no_key_caused_it(start):
    editor = await start(shortForms={"lmk": "let me know"})
    editor.refusal = "not typing"
    editor.open("$0")
    for key in "lmk ":
        editor.type(key)
    assert len(await asked(editor)) == 1
    await editor.items()  # by now the refusal has been sent
    editor.type("a")
    assert len(await asked(editor)) == 1
