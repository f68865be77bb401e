"""The yardstick: a stock pygls server that has nothing to suggest."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

server = LanguageServer("empty", "0")


@server.feature(types.TEXT_DOCUMENT_COMPLETION)
def complete(params: types.CompletionParams) -> types.CompletionList:
    return types.CompletionList(is_incomplete=True, items=[])


if __name__ == "__main__":
    server.start_io()
