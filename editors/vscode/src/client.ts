/** The language client, for one run of the server. */

import type { LogOutputChannel } from "vscode";
import { CloseAction, ErrorAction, type Executable, LanguageClient } from "vscode-languageclient/node";
import { servedSchemes } from "./documents";
import { noteGhost } from "./ghost";
import { noteList } from "./list";
import { readSettings, SECTION, serverSettings } from "./settings";

export class Client extends LanguageClient {
  constructor(server: Executable, log: LogOutputChannel, onExit: () => void) {
    super(SECTION, "nextword", server, {
      documentSelector: readSettings().languages.flatMap((language) =>
        servedSchemes().map((scheme) => ({ language, scheme })),
      ),
      initializationOptions: { ...serverSettings(), status: true },
      middleware: {
        provideCompletionItem: (...request) => noteList(this, ...request),
        provideInlineCompletionItems: noteGhost,
        workspace: {
          configuration: ({ items }) => items.map(serverSettings),
          // The library would push the settings as they are stored. The session tells of changes instead.
          didChangeConfiguration: async () => {},
        },
      },
      outputChannel: log,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          onExit();
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    });
  }

  /** The library shows several pop-ups for one failure. They go to the log, and the session shows one. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
