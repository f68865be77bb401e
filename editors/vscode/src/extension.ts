/** Connects VS Code's events and commands to the server, which does all of the predicting. */

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { blockWord, chooseModel, toggle } from "./commands";
import { followTyping, noteList } from "./list";
import { Session } from "./session";
import { readSettings, SECTION } from "./settings";
import { StatusItem } from "./status";
import { noteGhost } from "./word";

let running: Session | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("nextword", { log: true });
  const status = new StatusItem();
  const middleware = { provideCompletionItem: noteList, provideInlineCompletionItems: noteGhost };
  const session = new Session(context, log, status, middleware);
  running = session;

  function applySettings(): void {
    const { mode, languages } = readSettings();
    void commands.executeCommand("setContext", "nextword.activeLanguages", mode === "off" ? [] : languages);
    session.update();
    status.refresh();
  }

  context.subscriptions.push(
    log,
    status,
    commands.registerCommand("nextword.toggle", () => toggle(context.globalState)),
    commands.registerCommand("nextword.blockWord", blockWord),
    commands.registerCommand("nextword.chooseModel", chooseModel),
    commands.registerCommand("nextword.restart", () => session.restart()),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SECTION) && applySettings()),
    workspace.onDidGrantWorkspaceTrust(() => session.resendSettings()),
    workspace.onDidOpenTextDocument(() => {
      session.update();
      status.refresh();
    }),
    workspace.onDidChangeTextDocument((event) => {
      if (session.runningClient) void followTyping(event, session.runningClient);
    }),
    window.onDidChangeActiveTextEditor(() => status.refresh()),
  );
  applySettings();
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
