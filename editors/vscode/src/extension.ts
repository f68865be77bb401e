/** Connects VS Code's events and commands to the server, which does all of the predicting. */

import { commands, type ExtensionContext, extensions, window, workspace } from "vscode";
import { followCursor, noteAccept, offerNextWord } from "./accepting";
import { blockWord, chooseModel, toggle } from "./commands";
import { writingEditor } from "./documents";
import { askForGhost, finishWord } from "./ghost";
import { Installation } from "./install/installation";
import { followTyping, noteAllInOne, openList, pick } from "./list";
import { NetworkCommands } from "./network";
import { tellOfWithheldPath } from "./problems";
import { Session } from "./session";
import { readSettings, takePaths } from "./settings";
import { offerMend, refreshStatus } from "./status";

let session: Session;

export function activate(context: ExtensionContext): void {
  const installation = new Installation(context.globalStorageUri.fsPath, context.asAbsolutePath("server"));
  session = new Session(installation, update);
  const network = new NetworkCommands(installation, session);

  function update(): void {
    // Someone who is back at their writing has finished typing a path.
    if (writingEditor()) takePaths();
    const { mode, languages } = readSettings();
    void commands.executeCommand("setContext", "nextword.activeLanguages", mode === "off" ? [] : languages);
    session.update();
    network.update();
    refreshStatus();
    if (session.runningClient) tellOfWithheldPath();
  }

  const handlers = {
    toggle: () => toggle(context.globalState),
    blockWord,
    chooseModel,
    addNetwork: () => network.add(),
    removeNetwork: () => network.remove(),
    restart: () => session.restart(),
    // These are not in the Command Palette.
    offerMend,
    offerNetwork: () => network.offer(),
    noteAccept,
    finishWord,
    pick,
    offerNextWord: () =>
      offerNextWord(session.runningClient, readSettings().mode === "list" ? openList : askForGhost),
  };
  context.subscriptions.push(
    ...Object.entries(handlers).map(([name, run]) => commands.registerCommand(`nextword.${name}`, run)),
    extensions.onDidChange(noteAllInOne),
    workspace.onDidChangeConfiguration(update),
    workspace.onDidGrantWorkspaceTrust(update),
    workspace.onDidChangeWorkspaceFolders(update),
    workspace.onDidOpenTextDocument(update),
    workspace.onDidChangeTextDocument(
      (edit) => session.runningClient && followTyping(edit, session.runningClient),
    ),
    window.onDidChangeWindowState(update), // another window may have added the network
    window.onDidChangeActiveTextEditor(update),
    window.onDidChangeActiveTextEditor(followCursor),
    window.onDidChangeTextEditorSelection(followCursor),
  );
  noteAllInOne();
  update();
}

export function deactivate(): Promise<void> {
  return session.stop();
}
