"""The language server's entry point, `run_server`, and its handlers.

`transport.py` calls a handler for each message. The handler translates it, and leaves the work to the
`Engine` (suggestions) or the `Assistant` (edits to what was typed).
"""

import time
from functools import partial

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]

from nextword_lsp import __version__
from nextword_lsp.checks import check_entry
from nextword_lsp.complete.ghost import Occasion
from nextword_lsp.editing.assistant import Assistant, EditorCapabilities, Revision
from nextword_lsp.engine import Engine
from nextword_lsp.lsp import convert, helix
from nextword_lsp.lsp.configuration import Configuration
from nextword_lsp.lsp.editing import (
    PICKED,
    add_pick_commands,
    ask_for_edits,
    can_apply_edits,
    report_replaced,
)
from nextword_lsp.lsp.inbox import Json
from nextword_lsp.lsp.messenger import Messenger
from nextword_lsp.lsp.transport import Later, QuietServer
from nextword_lsp.lsp.watching import FILE_EVENTS, any_matters, watch_files
from nextword_lsp.settings import parse_settings
from nextword_lsp.text.buffer import Place

_TYPED_TRIGGER = types.CompletionTriggerKind.TriggerCharacter.value
_INVOKED = types.InlineCompletionTriggerKind.Invoked.value
_LABEL_DETAILS = "text_document.completion.completion_item.label_details_support"
_NETWORK_POLL_SECONDS = 0.02


class Handlers:
    """The handlers of one session with an editor. Most of their state is created by `initialize`."""

    def __init__(self, server: QuietServer) -> None:
        self._server, self._messenger = server, Messenger(server)
        self._names: dict[str, str] = {}  # Maps an open document's URI to the engine's name for it.
        self._versions: dict[str, object] = {}  # Maps an open document's URI to its latest version.
        self._folder_uris: set[str] = set()
        self._is_watching = False  # Whether the editor reports changes to files. If not, we have to rescan.
        # The time of the last edit, or None if there has been none since the last request for ghost text.
        self._edited_at: float | None = None
        self._has_been_edited = False

    def initialize(self, params: types.InitializeParams) -> None:
        self._width = convert.WIDTHS[self._server.workspace.position_encoding or "utf-16"]
        self._engine = Engine(self._messenger, self._width)
        self._is_helix = helix.is_helix(params.client_info)
        editor = EditorCapabilities(
            self._width, can_apply_edits(params.capabilities), may_trim_changes=not self._is_helix
        )
        self._assistant = Assistant(self._engine, editor, self._messenger.notice)
        self._has_label_details = bool(get_capability(params.capabilities, _LABEL_DETAILS))
        self._configuration = Configuration(self._server, params, self._configure)
        window, initial = params.capabilities.window, self._configuration.initial
        self._messenger.shows_progress = bool(window and window.work_done_progress)
        self._messenger.shows_status = initial.get("status") is True
        # In most editors Enter accepts an item while the list is open. So a space opens the list only in list
        # mode, which the writer has to choose.
        letters = helix.letter_triggers() if self._is_helix else []
        triggers = [" ", *letters] if initial.get("mode") == "list" else None
        options = types.CompletionOptions(trigger_characters=triggers)
        self._server.on_cursor_request(
            types.TEXT_DOCUMENT_COMPLETION, self.complete, convert.EMPTY_LIST, options
        )

    def initialized(self, params: types.InitializedParams) -> None:
        self._is_watching = watch_files(self._server)
        self._configuration.start()

    def shut_down(self) -> None:
        if self._server.is_initialized:
            self._engine.shut_down()

    def settings_changed(self, params: types.DidChangeConfigurationParams) -> None:
        self._configuration.changed(params.settings)

    def folders_changed(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        self._configure()

    def files_changed(self, params: Json) -> None:
        if any_matters(params["changes"], self._folder_uris):
            self._engine.rescan()

    def rescan(self, params: object) -> None:
        self._engine.rescan()

    def opened(self, params: Json) -> None:
        uri, document = convert.to_uri(params), params["textDocument"]
        text, syntax = convert.checked(document["text"], str), convert.to_syntax(document["languageId"])
        if uri not in self._names:
            name = str(convert.to_path(uri) or uri)
            # A file that is open under two URIs, as through a link, gets a separate buffer for each.
            self._names[uri] = uri if name in self._names.values() else name
        self._versions[uri] = document.get("version")
        self._assistant.forget(self._names[uri])
        self._engine.open(self._names[uri], text, syntax)

    def changed(self, params: Json) -> None:
        if name := self._names.get(uri := convert.to_uri(params)):
            self._edited_at, self._has_been_edited = time.monotonic(), True
            changes = [convert.to_change(change) for change in params["contentChanges"]]
            self._versions[uri] = params["textDocument"].get("version")
            self._send_revision(uri, self._assistant.edit(name, changes))

    def work_ahead(self) -> bool:
        """Uses the time between keys. Before the first edit, that would only delay the first answer."""
        return self._has_been_edited and self._engine.work_ahead()

    def picked(self, uri: str, end: Json, inserted: str) -> None:
        """Handles the command that an editor runs after it inserts a completion item."""
        if name := self._names.get(uri):
            self._send_revision(uri, self._assistant.picked(name, convert.to_place(end), inserted))

    def closed(self, params: Json) -> None:
        if name := self._names.pop(uri := convert.to_uri(params), None):
            del self._versions[uri]
            self._assistant.forget(name)
            self._engine.close(name)
            if not self._is_watching:
                self._engine.rescan()

    def complete(self, request: convert.CursorRequest) -> Json:
        """Answers `textDocument/completion` with the list of words."""
        if not (name := self._names.get(request.uri)):
            return convert.EMPTY_LIST
        place = self._engine.buffer(name).clamp(request.place)
        items = self._assistant.list_words(name, place, is_automatic=request.trigger == _TYPED_TRIGGER)
        self._after_request()
        completion_list = convert.from_offers([item.offer for item in items], place, self._width)
        add_pick_commands(completion_list, items, request.uri)
        if self._engine.settings.mode == "list":
            convert.number_items(completion_list, self._has_label_details)
        if self._is_helix:
            helix.let_through_filter(completion_list, self._engine.buffer(name).row_before(place))
        return completion_list

    def complete_inline(self, request: convert.CursorRequest) -> list[Json] | Later:
        """Answers `textDocument/inlineCompletion` with ghost text.

        No suggestion is an empty list and never None, since Neovim would then keep showing the previous one.
        """
        if not (name := self._names.get(request.uri)):
            return []
        engine, place = self._engine, request.place
        edited_at, self._edited_at = self._edited_at, None
        occasion = Occasion.ASKED if request.trigger == _INVOKED else Occasion.TYPING
        if occasion is Occasion.ASKED and (correction := engine.correct_last_word(name, place)):
            return [convert.from_correction(correction, engine.buffer(name).clamp(place), self._width)]
        self._after_request()
        pause = engine.settings.ghost_pause / 1000 if occasion is Occasion.TYPING else 0
        if not pause:
            ghost = engine.ghost_text(name, place, occasion)
            return self._show_ghost(name, place, ghost) if ghost else []
        last_key = edited_at or time.monotonic()  # Without an edit, the last key moved the cursor.
        return self._complete_before_pause(name, place, last_key + pause)

    def explain(self, params: Json) -> str:
        """Answers `nextword/explain` with the reasons for the suggestions at a position."""
        request = convert.to_cursor_request(params)
        name = self._names.get(request.uri)
        return self._engine.explain(name, request.place) if name else "nextword does not serve this document."

    def check(self, params: Json) -> str:
        """Answers `nextword/check`, with which a plugin validates the value of a setting."""
        return check_entry(params["setting"], params["value"], self._configuration.folders())

    def _complete_before_pause(self, name: str, place: Place, pause_ends: float) -> list[Json] | Later:
        """Returns ghost text now if there is any. Otherwise it defers the reply, if waiting could help.

        More text may come when the neural network finishes, or when the writer has paused for long enough.
        The transport drops a deferred reply at the next keystroke.
        """
        engine = self._engine
        if ghost := engine.ghost_text(name, place, Occasion.TYPING):
            return self._show_ghost(name, place, ghost)
        if engine.is_network_pending and (retry := time.monotonic() + _NETWORK_POLL_SECONDS) < pause_ends:
            return Later(retry, partial(self._complete_before_pause, name, place, pause_ends))
        if engine.ghost_text(name, place, Occasion.PAUSED) or engine.is_network_pending:
            return Later(pause_ends, partial(self._complete_after_pause, name, place))
        return []

    def _complete_after_pause(self, name: str, place: Place) -> list[Json]:
        """Asks the engine again, since the network may have finished during the pause."""
        if not (ghost := self._engine.ghost_text(name, place, Occasion.PAUSED)):
            return []
        self._engine.keep_ghost(name, place, ghost)
        return self._show_ghost(name, place, ghost)

    def _show_ghost(self, name: str, place: Place, ghost: str) -> list[Json]:
        place = self._engine.buffer(name).clamp(place)
        self._assistant.show_ghost(name, place, ghost)
        return [convert.from_ghost(ghost, place)]

    def _send_revision(self, uri: str, revision: Revision) -> None:
        if any(revision):
            version = convert.checked(self._versions[uri], int)
            ask_for_edits(
                self._server, uri, version, revision, partial(self._assistant.forget, self._names[uri])
            )
            if self._messenger.shows_status:
                report_replaced(self._server, uri, version, revision)

    def _configure(self) -> None:
        configuration = self._configuration
        settings, problem = parse_settings(configuration.section())
        folders = configuration.folders()
        # An editor may report a file under its folder's real path, or under the link that it opened.
        self._folder_uris = {*configuration.folder_uris(), *(folder.as_uri() for folder in folders)}
        self._engine.configure(settings, folders, may_read=configuration.is_settled)
        self._assistant.configure()
        self._messenger.settings_problem(problem)

    def _after_request(self) -> None:
        if not self._is_watching:
            self._engine.rescan_if_due()


def run_server() -> None:
    """Serves one editor on standard input and output, until it disconnects."""
    server = QuietServer("nextword", __version__)
    handlers = Handlers(server)
    server.on_typed(types.INITIALIZE, handlers.initialize)
    server.on_typed(types.INITIALIZED, handlers.initialized)
    server.on_typed(types.WORKSPACE_DID_CHANGE_CONFIGURATION, handlers.settings_changed)
    server.on_typed(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, handlers.folders_changed)
    server.on_notification(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, handlers.files_changed)
    server.on_notification(types.TEXT_DOCUMENT_DID_SAVE, handlers.rescan)
    for method, options in FILE_EVENTS.items():
        server.on_notification(method, handlers.rescan, options)
    server.on_notification(types.TEXT_DOCUMENT_DID_OPEN, handlers.opened)
    server.on_notification(types.TEXT_DOCUMENT_DID_CHANGE, handlers.changed)
    server.on_notification(types.TEXT_DOCUMENT_DID_CLOSE, handlers.closed)
    inline = types.InlineCompletionOptions()
    server.on_cursor_request(types.TEXT_DOCUMENT_INLINE_COMPLETION, handlers.complete_inline, [], inline)
    server.on_command(PICKED, handlers.picked)
    server.on_request("nextword/explain", handlers.explain)
    server.on_request("nextword/check", handlers.check)
    try:
        server.serve(handlers.work_ahead)
    finally:
        handlers.shut_down()
