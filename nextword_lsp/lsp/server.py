"""The language server's handlers. They translate, and leave the work to the engine."""

from lsprotocol import types

from nextword_lsp import __version__
from nextword_lsp.engine import Engine
from nextword_lsp.lsp.configuration import Configuration
from nextword_lsp.lsp.convert import WIDTHS, to_list, to_path, to_place, to_syntax
from nextword_lsp.lsp.messenger import Messenger
from nextword_lsp.lsp.transport import Protocol, QuietServer
from nextword_lsp.lsp.watching import FILE_EVENTS, may_matter, watch_files
from nextword_lsp.model.location import SHIPPED_MODEL
from nextword_lsp.settings import parse_settings
from nextword_lsp.text.buffer import Place

ACCEPTED = "nextword.accepted"


class Handlers:
    def __init__(self, server: QuietServer) -> None:
        self._server, self._messenger = server, Messenger(server)
        self._names: dict[str, str] = {}  # by URI
        self._versions: dict[str, int] = {}
        self._problem, self._is_watching = "", False
        self._accepted: tuple[str, Place, int] | None = None

    def initialize(self, params: types.InitializeParams) -> None:
        self._width = WIDTHS[self._server.workspace.position_encoding or "utf-16"]
        self._engine = Engine(self._messenger, self._messenger.warn, self._width)
        self._configuration = Configuration(self._server, params, self._configure)
        window, initial = params.capabilities.window, self._configuration.initial
        self._messenger.shows_progress = bool(window and window.work_done_progress)
        self._messenger.shows_status = initial.get("status") is True
        # A trigger character takes Enter in most editors, so it is only for those who ask.
        triggers = [" "] if initial.get("mode") == "list" else None
        options = types.CompletionOptions(trigger_characters=triggers)
        self._server.own(types.TEXT_DOCUMENT_COMPLETION, self.complete, options)

    def initialized(self, params: types.InitializedParams) -> None:
        self._is_watching = watch_files(self._server)
        self._configuration.start()

    def settings_changed(self, params: types.DidChangeConfigurationParams) -> None:
        self._configuration.changed(params.settings)

    def folders_changed(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        self._configure()

    def files_changed(self, params: types.DidChangeWatchedFilesParams) -> None:
        folders = self._configuration.folders()
        if any(may_matter(change, folders) for change in params.changes):
            self._engine.learner.rescan()

    def rescan(self, params: object) -> None:
        self._engine.learner.rescan()

    def opened(self, params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        name = str(to_path(document.uri) or document.uri)
        if document.uri not in self._names:
            # A file that is open under two names has two buffers.
            self._names[document.uri] = document.uri if name in self._names.values() else name
        self._versions[document.uri], self._accepted = document.version, None
        self._engine.open(self._names[document.uri], document.text, to_syntax(document.language_id))

    def changed(self, params: types.DidChangeTextDocumentParams) -> None:
        if name := self._names.get(params.text_document.uri):
            self._versions[params.text_document.uri] = params.text_document.version
            for change in params.content_changes:
                span = getattr(change, "range", None)
                self._engine.edit(name, span and (to_place(span.start), to_place(span.end)), change.text)

    def closed(self, params: types.DidCloseTextDocumentParams) -> None:
        if name := self._names.pop(params.text_document.uri, None):
            del self._versions[params.text_document.uri]
            self._engine.close(name)
            if not self._is_watching:
                self._engine.learner.rescan()

    def complete(self, params: types.CompletionParams) -> types.CompletionList:
        if not (name := self._names.get(params.text_document.uri)):
            return to_list([], params.position, self._width)
        trigger = params.context and params.context.trigger_kind
        place = self._engine.clamp(name, to_place(params.position))
        offers = self._engine.list_words(name, place, trigger == types.CompletionTriggerKind.TriggerCharacter)
        self._after_request()
        return to_list(offers, types.Position(*place), self._width)

    def complete_inline(self, params: types.InlineCompletionParams) -> list[types.InlineCompletionItem]:
        """Never None: Neovim would keep showing the previous text."""
        uri = params.text_document.uri
        if not (name := self._names.get(uri)):
            return []
        place = self._engine.clamp(name, to_place(params.position))
        ghost = self._engine.ghost_text(name, place, self._accepted == (uri, place, self._versions[uri]))
        self._after_request()
        if not ghost:
            return []
        cursor = types.Position(*place)
        command = types.Command(
            "Write on",
            ACCEPTED,
            arguments=[uri, place.line, place.column + self._width(ghost), self._versions[uri]],
        )
        return [types.InlineCompletionItem(ghost, range=types.Range(cursor, cursor), command=command)]

    def accepted(self, uri: str, line: int, column: int, offered_at: int) -> None:
        """The command may come before the edit that it reports, which then has the next version."""
        self._accepted = uri, Place(line, column), max(self._versions.get(uri, 0), offered_at + 1)

    def _configure(self) -> None:
        configuration = self._configuration
        settings, problem = parse_settings(configuration.section())
        if problem and problem != self._problem:
            self._messenger.warn(problem)
        self._problem = problem
        self._engine.configure(settings, configuration.folders(), may_read=configuration.is_settled)
        self._after_request()

    def _after_request(self) -> None:
        if not self._is_watching:
            self._engine.learner.rescan_if_due()
        if self._messenger.shows_status:
            models = self._engine.models
            path = models.model and models.model.path
            model = "shipped" if path == SHIPPED_MODEL else str(path or "")
            self._messenger.status(model=model, error=models.error or self._problem)


def create_server() -> QuietServer:
    server = QuietServer("nextword", __version__, protocol_cls=Protocol)
    handlers = Handlers(server)
    server.on(types.INITIALIZE, handlers.initialize)
    server.on(types.INITIALIZED, handlers.initialized)
    server.on(types.WORKSPACE_DID_CHANGE_CONFIGURATION, handlers.settings_changed)
    server.on(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, handlers.folders_changed)
    server.on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, handlers.files_changed)
    server.on(types.TEXT_DOCUMENT_DID_SAVE, handlers.rescan)
    for method, options in FILE_EVENTS.items():
        server.on(method, handlers.rescan, options)
    server.own(types.TEXT_DOCUMENT_DID_OPEN, handlers.opened)
    server.own(types.TEXT_DOCUMENT_DID_CHANGE, handlers.changed)
    server.own(types.TEXT_DOCUMENT_DID_CLOSE, handlers.closed)
    server.own(
        types.TEXT_DOCUMENT_INLINE_COMPLETION, handlers.complete_inline, types.InlineCompletionOptions()
    )
    server.command(ACCEPTED)(lambda *arguments: handlers.accepted(*arguments))
    return server
