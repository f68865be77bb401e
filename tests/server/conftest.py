import asyncio
import sys

import pytest
from lsprotocol import types
from pytest_lsp import make_test_lsp_client
from support import FIXTURE_SERVER, end_of

from nextword_lsp.lsp.convert import WIDTHS


class Editor:
    """An editor in front of the real server process."""

    def __init__(self, client, encoding):
        self.client, self.width = client, WIDTHS[encoding]
        self.uri, self.version, self.before, self.after = "untitled:one", 0, "", ""
        self.statuses, self.edits, self.refusal = [], [], None
        client.feature(types.WORKSPACE_APPLY_EDIT)(lambda params: self._refuse_for_now(params.edit))
        client.feature("nextword/status")(lambda params: self.statuses.append(params))
        client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: None)

    def _refuse_for_now(self, edit):
        self.edits += edit.document_changes
        return types.ApplyWorkspaceEditResult(applied=False, failure_reason=self.refusal)

    @property
    def messages(self):
        return [message.message for message in self.client.messages]

    @property
    def cursor(self):
        return types.Position(*end_of(self.before, self.width))

    def open(self, text, uri=None, language="markdown"):
        self.uri, self.version = uri or self.uri, 1
        self.before, _, self.after = text.partition("$0")
        item = types.TextDocumentItem(self.uri, language, 1, self.before + self.after)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, keys):
        change = types.TextDocumentContentChangePartial(types.Range(self.cursor, self.cursor), keys)
        self.change(change)
        self.before += keys

    def change(self, *changes):
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, list(changes)))

    async def items(self, position=None):
        params = types.CompletionParams(types.TextDocumentIdentifier(self.uri), position or self.cursor)
        result = await self.client.text_document_completion_async(params)
        assert result.is_incomplete
        return sorted(result.items, key=lambda item: item.sort_text)

    async def words(self, text=None):
        if text is not None:
            self.open(text)
        return [item.label for item in await self.items()]

    def ghost(self, trigger=types.InlineCompletionTriggerKind.Automatic, request_id=None):
        """Sends the request at once, and returns a future for its answer."""
        context = types.InlineCompletionContext(trigger)
        document = types.TextDocumentIdentifier(self.uri)
        params = types.InlineCompletionParams(context=context, text_document=document, position=self.cursor)
        method = types.TEXT_DOCUMENT_INLINE_COMPLETION
        return asyncio.wrap_future(self.client.protocol.send_request(method, params, msg_id=request_id))

    def configure(self, **section):
        self.client.set_configuration(section, section="nextword")
        self.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))

    async def until(self, text, condition):
        """Asks again until the words satisfy `condition`."""
        async with asyncio.timeout(30):
            while not condition(await self.words(text)):
                await asyncio.sleep(0.02)


@pytest.fixture
async def start():
    clients = []

    async def run(
        *folders,
        encoding="utf-16",
        is_minimal=False,
        client_name="test",
        program=(FIXTURE_SERVER,),
        **section,
    ):
        clients.append(client := make_test_lsp_client())
        editor = Editor(client, encoding)
        client.set_configuration(section, section="nextword")
        await client.start_io(sys.executable, *program)
        capabilities = types.ClientCapabilities(
            general=types.GeneralClientCapabilities(position_encodings=[encoding]),
            text_document=types.TextDocumentClientCapabilities(
                completion=types.CompletionClientCapabilities(
                    completion_item=types.ClientCompletionItemOptions(label_details_support=True)
                )
            ),
            window=types.WindowClientCapabilities(work_done_progress=True),
            workspace=types.WorkspaceClientCapabilities(
                apply_edit=True,
                workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True),
                configuration=True,
                workspace_folders=True,
                did_change_watched_files=types.DidChangeWatchedFilesClientCapabilities(
                    dynamic_registration=True
                ),
            ),
        )
        editor.result = await client.initialize_session(
            types.InitializeParams(
                capabilities=types.ClientCapabilities() if is_minimal else capabilities,
                client_info=types.ClientInfo(client_name),
                workspace_folders=[types.WorkspaceFolder(folder.as_uri(), folder.name) for folder in folders],
                initialization_options=section,
            )
        )
        return editor

    yield run
    for client in clients:
        await client.shutdown_session()
        await client.stop()
