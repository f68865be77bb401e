/**
 * The extension's entry point: it registers the commands and subscribes to VS Code's events. The extension
 * predicts nothing itself. It installs and runs the language server, and adapts VS Code's inline completions
 * (ghost text) and suggest widget (the list) to writing prose.
 *
 *   session.ts, client.ts    run the server and talk to it
 *   install/                 installs Python, the server and optional libraries
 *   ghost.ts, list.ts        the two ways to show suggestions
 *   accepting.ts             what Tab does directly after a suggestion was accepted
 *   edits.ts                 applies autocorrect, short forms and automatic spaces
 *   settings.ts              reads and writes settings, and enforces workspace trust
 *   status.ts, problems.ts   the status bar item, and error messages with their fixes
 *   commands.ts, models.ts, network.ts, walkthrough.ts   the commands of the Command Palette
 *
 * The key bindings are in package.json. They depend on context keys, `nextword.*`, that these modules set.
 */

import { type Command, commands, type ExtensionContext, extensions, window, workspace } from "vscode";
import { forgetAcceptIfMoved, offerNextWord, recordAccept } from "./accepting";
import { addShortForm, blockWord, chooseLanguages, chooseSpeed, toggle } from "./commands";
import { servedEditor } from "./documents";
import { recordCursorMove, recordSave } from "./edits";
import { askForGhost, finishWord } from "./ghost";
import { Installation } from "./install/installation";
import {
  detectMarkdownAllInOne,
  handleCursorMove,
  handleTextChange,
  openList,
  pick,
  pickFirstOrTab,
} from "./list";
import { log } from "./log";
import { ModelCommands } from "./models";
import { NetworkCommands } from "./network";
import { warnOfWithheldPath } from "./problems";
import { Session } from "./session";
import { applyPathSettings, readSettings, writeSetting } from "./settings";
import { explain, refreshStatus, showCurrentProblem } from "./status";
import { hideToolbar } from "./toolbar";
import { Walkthrough } from "./walkthrough";

let session: Session;

export function activate(context: ExtensionContext): void {
  const installation = new Installation(context.globalStorageUri.fsPath, context.asAbsolutePath("server"));
  session = new Session(installation, update);
  const network = new NetworkCommands(installation, session);
  const models = new ModelCommands(installation, session);
  const walkthrough = new Walkthrough(context);

  /**
   * Brings the server, the context keys and the status bar in line with the settings and the active editor.
   */
  function update(): void {
    // A user who has returned to a document has finished typing any path in the Settings editor.
    if (servedEditor()) applyPathSettings();
    const { mode, languages } = readSettings();
    void commands.executeCommand("setContext", "nextword.activeLanguages", mode === "off" ? [] : languages);
    session.update();
    network.update();
    refreshStatus();
    hideToolbar();
    if (!session.runningClient) return;
    warnOfWithheldPath();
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
    showLog: () => log.show(),
    // These are not in the Command Palette.
    openSample: () => walkthrough.openSample(),
    turnOnAutocorrect: () => writeSetting("autoCorrect", true),
    setMode: (mode: string) => writeSetting("mode", mode),
    chooseSpeed,
    offerMend: showCurrentProblem,
    offerNetwork: () => network.offer(),
    noteAccept: recordAccept,
    async afterAccept(uri: string, attached?: Command) {
      recordAccept(uri);
      network.recordAccept();
      await session.runningClient?.afterAccept(attached);
    },
    finishWord,
    pick: (number: number) => pick(session.runningClient, number),
    pickFirstOrTab: () => pickFirstOrTab(session.runningClient),
    offerNextWord: () =>
      offerNextWord(session.runningClient, readSettings().mode === "list" ? openList : askForGhost),
  };
  context.subscriptions.push(
    ...Object.entries(handlers).map(([name, run]) => commands.registerCommand(`nextword.${name}`, run)),
    extensions.onDidChange(detectMarkdownAllInOne),
    workspace.onDidChangeConfiguration(update),
    workspace.onDidGrantWorkspaceTrust(update),
    workspace.onDidChangeWorkspaceFolders(update),
    workspace.onDidOpenTextDocument(update),
    workspace.onWillSaveTextDocument(recordSave),
    window.onDidChangeTextEditorSelection(recordCursorMove),
    workspace.onDidChangeTextDocument(handleTextChange),
    window.onDidChangeTextEditorSelection((move) => handleCursorMove(move, session.runningClient)),
    window.onDidChangeWindowState(update), // another window may have added the network
    window.onDidChangeActiveTextEditor(update),
    window.onDidChangeActiveTextEditor(forgetAcceptIfMoved),
    window.onDidChangeTextEditorSelection(forgetAcceptIfMoved),
  );
  detectMarkdownAllInOne();
  update();
  void walkthrough.openOnce();
}

export function deactivate(): Promise<void> {
  return session.stop();
}
