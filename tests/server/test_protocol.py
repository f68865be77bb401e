"""The list, ghost text and settings, through a real server process."""

import pytest
from lsprotocol import types


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_items_replace_exactly_the_typed_letters(start, encoding):
    editor = await start(encoding=encoding)
    assert editor.result.capabilities.position_encoding == encoding
    assert editor.result.capabilities.text_document_sync.change == types.TextDocumentSyncKind.Incremental
    editor.open("a\fb\u2028c\r\nLe déjà-vu, le déjà-vu 🎉 $0 🎉")
    for key in ("d", "e", "\u0301"):
        editor.type(key)
    [first, *_] = await editor.items()
    start_of_word = types.Position(1, editor.width("Le déjà-vu, le déjà-vu 🎉 "))
    assert first.text_edit == types.TextEdit(types.Range(start_of_word, editor.cursor), "déjà")
    assert (first.filter_text, first.detail) == ("de\u0301", "this document")


async def test_ghost_text_is_a_suffix_at_the_cursor(start):
    editor = await start(typingSpeed=15)
    editor.open("Thank you very m$0")
    [item] = await editor.ghost()
    assert item.insert_text.startswith("uch") and item.range == types.Range(editor.cursor, editor.cursor)
    editor.type("\n")
    assert list(await editor.ghost()) == []


async def test_with_what_ships_a_fast_typist_gets_a_short_word_only_by_waiting(start):
    command = ("-m", "nextword_lsp", "serve")
    editor = await start(program=command, typingSpeed=150, ghostPause=0)
    editor.open("Thank you very $0")
    assert list(await editor.ghost()) == []
    editor = await start(program=command, typingSpeed=150, ghostPause=20)
    editor.open("Thank you very $0")
    [item] = await editor.ghost()
    assert item.insert_text.startswith("much")


async def test_ghost_text_that_is_asked_for_comes_however_unsure(start):
    editor = await start(ghostConfidence=1)
    editor.open("Thank you very$0")
    assert list(await editor.ghost()) == []
    [item] = await editor.ghost(types.InlineCompletionTriggerKind.Invoked)
    assert item.insert_text == " much"


async def test_only_an_explicit_request_corrects_the_word_just_finished(start):
    editor = await start(ghostConfidence=1)
    editor.open("🎉 It is not nessasary $0")
    word = types.Range(types.Position(0, editor.width("🎉 It is not ")), editor.cursor)
    assert list(await editor.ghost()) == []
    [item] = await editor.ghost(types.InlineCompletionTriggerKind.Invoked)
    assert (item.insert_text, item.range) == ("necessary ", word)
    [first, *_] = await editor.items()
    assert (first.label, first.filter_text, first.text_edit.range) == ("necessary", "nessasary ", word)


async def test_the_status_is_whole_and_follows_a_wrong_setting(start):
    editor = await start(status=True)
    editor.configure(learnFrom="none")
    await editor.until("Thank you very $0", lambda _: editor.statuses and editor.statuses[-1].error)
    [message] = editor.messages
    assert message.startswith("nextword: nextword.learnFrom must be")
    error = message.removeprefix("nextword: ")
    expected = {"model": "shipped", "error": error, "indexing": False, "neural": False}
    summary = "Typing speed: not measured yet. Suggestions accepted: 0. Keys saved: 0."
    assert editor.statuses[-1]._asdict() == expected | {"languages": ["English"], "summary": summary}
    editor.configure(learnFrom="document")
    await editor.until("Thank you very $0", lambda _: not editor.statuses[-1].error)


async def test_a_wrong_privacy_setting_keeps_the_workspace_unread(start, tmp_path):
    (tmp_path / "a.md").write_text("We like Orvenna. They like Orvenna.")
    editor = await start(tmp_path)
    for wrong in ({"learnFrom": "none"}, {"exclude": "journal"}):
        editor.configure(maxItems=5)
        await editor.until("Ask Orv$0", lambda words: "Orvenna" in words)
        editor.configure(**wrong)
        await editor.until("Ask Orv$0", lambda words: "Orvenna" not in words)


async def test_the_space_opens_the_list_only_in_list_mode(start):
    assert not (await start()).result.capabilities.completion_provider.trigger_characters
    assert list((await start(mode="list")).result.capabilities.completion_provider.trigger_characters) == [
        " "
    ]


async def test_settings_apply_live(start, build, tmp_path):
    build("Thank you very kindly.")
    editor = await start(tmp_path, maxItems=2, status=True)
    assert len(await editor.words("Thank you very $0")) == 2
    for path in ("model.sqlite", "${workspaceFolder}/model.sqlite"):
        editor.configure(modelPath=path, builtInModels=[], maxItems=1)
        await editor.until("Thank you very $0", ["kindly"].__eq__)
        assert editor.statuses[-1].model == str(tmp_path / "model.sqlite")
        editor.configure(maxItems=1)
        await editor.until("Thank you very $0", ["much"].__eq__)
    assert not editor.messages


async def test_settings_pushed_by_a_client_that_cannot_be_asked(start, build, tmp_path, monkeypatch):
    build("Thank you very kindly.")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    editor = await start(is_minimal=True)
    pushed = types.DidChangeConfigurationParams(
        {"nextword": {"modelPath": "~/model.sqlite", "builtInModels": []}}
    )
    for_another_tool = types.DidChangeConfigurationParams({"python": {"venv": True}})
    for params in (pushed, for_another_tool):
        editor.client.workspace_did_change_configuration(params)
        assert (await editor.words("Thank you very $0"))[0] == "kindly"
    assert not editor.messages


async def test_the_workspace_is_indexed_with_progress_and_followed(start, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    for folder, name in ((first, "Orvenna"), (second, "Orvilde")):
        folder.mkdir()
        (folder / "a.md").write_text(f"We like {name}. They like {name}.")
    editor = await start(first)
    await editor.until("Ask Orv$0", lambda words: "Orvenna" in words)
    [reports] = editor.client.progress_reports.values()
    await editor.until("Ask Orv$0", lambda _: (reports[0].kind, reports[-1].kind) == ("begin", "end"))

    added = types.WorkspaceFoldersChangeEvent([types.WorkspaceFolder(second.as_uri(), "second")], [])
    editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(added))
    await editor.until("Ask Orv$0", lambda words: {"Orvenna", "Orvilde"} <= set(words))

    (first / "a.md").unlink()
    deleted = types.FileEvent((first / "a.md").as_uri(), types.FileChangeType.Deleted)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([deleted]))
    await editor.until("Ask Orv$0", lambda words: "Orvenna" not in words)
    assert [path.name for path in tmp_path.rglob("*.*")] == ["a.md"]


async def test_files_are_followed_without_a_watcher(start, tmp_path):
    editor = await start(tmp_path, is_minimal=True)
    assert "Orvenna" not in await editor.words("Ask Orv$0")
    (tmp_path / "a.md").write_text("We like Orvenna. They like Orvenna.")
    await editor.until("Ask Orv$0", lambda words: "Orvenna" in words)


async def test_commit_messages(start):
    editor = await start()
    editor.open("Fix\n\n# On the oth$0", language="gitcommit")
    assert await editor.words() == []
