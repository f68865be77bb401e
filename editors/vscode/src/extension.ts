/** Connects VS Code's events and commands to the server, which does all of the predicting. */

import { type Command, commands, type ExtensionContext, extensions, window, workspace } from "vscode";
import { followCursor, noteAccept, offerNextWord } from "./accepting";
import { addShortForm, blockWord, chooseLanguages, chooseSpeed, toggle } from "./commands";
import { writingEditor } from "./documents";
import { noteKey, noteSave } from "./edits";
import { askForGhost, finishWord } from "./ghost";
import { Installation } from "./install/installation";
import { followEdit, followTyping, noteAllInOne, openList, pick } from "./list";
import { ModelCommands } from "./models";
import { NetworkCommands } from "./network";
import { tellOfWithheldPath } from "./problems";
import { Session } from "./session";
import { readSettings, takePaths, writeSetting } from "./settings";
import { explain, offerMend, refreshStatus } from "./status";
import { hideToolbar } from "./toolbar";
import { Walkthrough } from "./walkthrough";

let session: Session;

export function activate(context: ExtensionContext): void {
  const installation = new Installation(context.globalStorageUri.fsPath, context.asAbsolutePath("server"));
  session = new Session(installation, update);
  const network = new NetworkCommands(installation, session);
  const models = new ModelCommands(installation, session);
  const walkthrough = new Walkthrough(context);

  function update(): void {
    // Someone who is back at their writing has finished typing a path.
    if (writingEditor()) takePaths();
    const { mode, languages } = readSettings();
    void commands.executeCommand("setContext", "nextword.activeLanguages", mode === "off" ? [] : languages);
    session.update();
    network.update();
    refreshStatus();
    hideToolbar();
    if (!session.runningClient) return;
    tellOfWithheldPath();
    walkthrough.sayReadyOnce();
  }

  const handlers = {
    toggle: () => toggle(context.globalState),
    explain: () => explain(session.runningClient),
    addShortForm: () => addShortForm(session),
    blockWord: () => blockWord(session),
    chooseModel: () => models.choose(),
    buildModel: () => models.build(),
    addNetwork: () => network.add(),
    removeNetwork: () => network.remove(),
    chooseLanguages: () => chooseLanguages(context.extension),
    openWalkthrough: () => walkthrough.open(),
    restart: () => session.restart(),
    // These are not in the Command Palette.
    openSample: () => walkthrough.openSample(),
    turnOnAutocorrect: () => writeSetting("autoCorrect", true),
    setMode: (mode: string) => writeSetting("mode", mode),
    chooseSpeed,
    offerMend,
    offerNetwork: () => network.offer(),
    noteAccept,
    async afterAccept(uri: string, attached?: Command) {
      noteAccept(uri);
      network.noteAccept();
      await session.runningClient?.afterAccept(attached);
    },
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
    workspace.onWillSaveTextDocument(noteSave),
    window.onDidChangeTextEditorSelection(noteKey),
    workspace.onDidChangeTextDocument(followEdit),
    window.onDidChangeTextEditorSelection((move) => followTyping(move, session.runningClient)),
    window.onDidChangeWindowState(update), // another window may have added the network
    window.onDidChangeActiveTextEditor(update),
    window.onDidChangeActiveTextEditor(followCursor),
    window.onDidChangeTextEditorSelection(followCursor),
  );
  noteAllInOne();
  update();
  void walkthrough.openOnce();
}

export function deactivate(): Promise<void> {
  return session.stop();
}
