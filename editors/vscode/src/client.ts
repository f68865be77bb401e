/** The language client, for one run of the server. */

import type { LogOutputChannel } from "vscode";
import {
  CloseAction,
  ErrorAction,
  type Executable,
  LanguageClient,
  type Middleware,
} from "vscode-languageclient/node";
import { readSettings, SECTION, serverSettings } from "./settings";

// Not git's old versions of a file, for one: the server would learn from them.
const SCHEMES = ["file", "untitled", "vscode-scm"];

export class Client extends LanguageClient {
  constructor(server: Executable, middleware: Middleware, log: LogOutputChannel, onExit: () => void) {
    super(SECTION, "nextword", server, {
      documentSelector: readSettings().languages.flatMap((language) =>
        SCHEMES.map((scheme) => ({ language, scheme })),
      ),
      initializationOptions: { ...serverSettings(), status: true },
      middleware: { ...middleware, workspace: { configuration: ({ items }) => items.map(serverSettings) } },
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
