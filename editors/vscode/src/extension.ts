/** Connects VS Code's events and commands to the server, which does all of the predicting. */

import { commands, type ExtensionContext, extensions, window, workspace } from "vscode";
import { blockWord, chooseModel, toggle } from "./commands";
import { writingEditor } from "./documents";
import { followCursor, noteAccept, offerNextWord } from "./ghost";
import { Installation } from "./install/installation";
import { followTyping, noteAllInOne } from "./list";
import { NetworkCommands } from "./network";
import { showProblem } from "./problems";
import { Session } from "./session";
import { readSettings, takePaths } from "./settings";
import { StatusItem } from "./status";

let running: Session | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("nextword", { log: true });
  const status = new StatusItem();
  const installation = new Installation(context, log);
  const session = new Session(installation, log, status);
  const network = new NetworkCommands(installation, session, log);
  running = session;

  function update(): void {
    // Someone who is back at their writing has finished typing a path.
    if (writingEditor()) takePaths();
    const { mode, languages } = readSettings();
    void commands.executeCommand("setContext", "nextword.activeLanguages", mode === "off" ? [] : languages);
    session.update();
    status.refresh();
  }

  const handlers = {
    toggle: () => toggle(context.globalState),
    blockWord,
    chooseModel,
    addNetwork: () => network.add(),
    removeNetwork: () => network.remove(),
    restart: () => {
      takePaths();
      session.restart();
    },
    // These are not in the Command Palette.
    showProblem: () => status.problem && showProblem(status.problem),
    noteAccept,
    offerNextWord,
  };
  for (const [name, handler] of Object.entries(handlers)) {
    context.subscriptions.push(commands.registerCommand(`nextword.${name}`, handler));
  }
  context.subscriptions.push(
    log,
    status,
    extensions.onDidChange(noteAllInOne),
    workspace.onDidChangeConfiguration(update),
    workspace.onDidGrantWorkspaceTrust(update),
    workspace.onDidChangeWorkspaceFolders(update),
    workspace.onDidOpenTextDocument(update),
    workspace.onDidChangeTextDocument((event) => {
      if (session.runningClient) void followTyping(event, session.runningClient);
    }),
    window.onDidChangeWindowState(update), // another window may have added the network
    window.onDidChangeActiveTextEditor(update),
    window.onDidChangeActiveTextEditor(followCursor),
    window.onDidChangeTextEditorSelection(() => followCursor(window.activeTextEditor)),
  );
  noteAllInOne();
  update();
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
