/**
 * The language client for one run of the server. Its middleware passes completions through ghost.ts and
 * list.ts, and the server's edits through edits.ts. session.ts creates a new client at each restart.
 */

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
import { applyEdit, highlightReplaced } from "./edits";
import { provideGhostText } from "./ghost";
import { provideList, reopenList } from "./list";
import { log } from "./log";
import { serverWarning, showProblem } from "./problems";
import { readSettings, SECTION, serverSettings } from "./settings";
import { type Status, setStatus } from "./status";

export class Client extends LanguageClient {
  /**
   * `dismissed` is aborted when this server is being replaced. Its messages and its exit are then ignored.
   */
  constructor(server: Executable, dismissed: AbortSignal, onExit: () => void) {
    super(SECTION, "nextword", server, {
      documentSelector: readSettings().languages.flatMap((language) =>
        servedSchemes().map((scheme) => ({ language, scheme })),
      ),
      initializationOptions: { ...serverSettings(), status: true },
      middleware: {
        provideCompletionItem: provideList,
        provideInlineCompletionItems: provideGhostText,
        workspace: {
          configuration: ({ items }) => items.map(serverSettings),
          // vscode-languageclient would send the raw settings, bypassing workspace trust. `Session.update`
          // announces changes instead, and the server then asks for the filtered settings.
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
    this.onNotification("nextword/replaced", highlightReplaced);
  }

  /** Asks the server why there is no suggestion at the cursor. The answer is a sentence for the user. */
  explain({ document, selection }: TextEditor): Promise<string> {
    const where = this.code2ProtocolConverter.asTextDocumentPositionParams(document, selection.active);
    return this.sendRequest("nextword/explain", where);
  }

  /**
   * Skips the feature that registers the server's commands with VS Code. Registering fails if an earlier
   * client, dismissed while it was starting, still holds the names. `afterAccept` sends the commands to the
   * server directly.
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

  /**
   * Logs an error without a notification. The base class shows several for one failure; `Session` shows one.
   */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
