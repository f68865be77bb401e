/** The language client, for one run of the server. */

import type { Command, TextEditor } from "vscode";
import {
  CloseAction,
  type DynamicFeature,
  ErrorAction,
  type Executable,
  ExecuteCommandRequest,
  LanguageClient,
  type StaticFeature,
} from "vscode-languageclient/node";
import { servedSchemes } from "./documents";
import { applyEdit, markReplaced } from "./edits";
import { noteGhost } from "./ghost";
import { noteList, reopenList } from "./list";
import { log } from "./log";
import { serverWarning, showProblem } from "./problems";
import { readSettings, SECTION, serverSettings } from "./settings";
import { type Status, setStatus } from "./status";

export class Client extends LanguageClient {
  /** What the server says or does once it is `dismissed` is of no concern to the writer. */
  constructor(server: Executable, dismissed: AbortSignal, onExit: () => void) {
    super(SECTION, "nextword", server, {
      documentSelector: readSettings().languages.flatMap((language) =>
        servedSchemes().map((scheme) => ({ language, scheme })),
      ),
      initializationOptions: { ...serverSettings(), status: true },
      middleware: {
        provideCompletionItem: noteList,
        provideInlineCompletionItems: noteGhost,
        workspace: {
          configuration: ({ items }) => items.map(serverSettings),
          // The library would push the settings as they are stored. The session tells of changes instead.
          didChangeConfiguration: async () => {},
          handleApplyEdit: async (params, next) => {
            const result = await applyEdit(params, next);
            if (result.applied) void reopenList(this);
            return result;
          },
        },
      },
      outputChannel: log,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          if (!dismissed.aborted) onExit();
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    });
    this.onNotification("nextword/status", ({ error, ...status }: Status & { error?: string }) => {
      if (!dismissed.aborted) setStatus({ ...status, problem: error ? serverWarning(error) : undefined });
    });
    this.onNotification("window/showMessage", ({ message }: { message: string }) => {
      if (!dismissed.aborted) void showProblem(serverWarning(message));
    });
    this.onNotification("nextword/replaced", markReplaced);
  }

  /** A sentence that says why there is no suggestion at the cursor. */
  explain({ document, selection }: TextEditor): Promise<string> {
    const where = this.code2ProtocolConverter.asTextDocumentPositionParams(document, selection.active);
    return this.sendRequest("nextword/explain", where);
  }

  /**
   * The library would register the server's commands with VS Code, which fails if a client that was dismissed
   * while it started still holds their names. `afterAccept` sends them to the server itself.
   */
  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    const method = "registrationType" in feature && feature.registrationType.method;
    if (method !== ExecuteCommandRequest.method) super.registerFeature(feature);
  }

  /** Runs the command, if any, that the server attached to a suggestion, and opens the next list. */
  async afterAccept(attached: Command | undefined): Promise<void> {
    if (attached) {
      const params = { command: attached.command, arguments: attached.arguments };
      await this.sendRequest(ExecuteCommandRequest.type, params).catch(() => {});
    }
    await reopenList(this);
  }

  /** The library shows several pop-ups for one failure. They go to the log, and the session shows one. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
