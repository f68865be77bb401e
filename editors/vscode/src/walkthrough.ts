/** Greets a new user: opens the walkthrough once, and says once that nextword is ready. */

import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { commands, type ExtensionContext, Range, ViewColumn, window, workspace } from "vscode";
import { readSettings } from "./settings";

const ID = "nextword.nextword#start";
const REGISTRATION_TRIES = 40; // a quarter of a second apart
const READY = "nextword is ready. Type in a Markdown file, and press Tab to accept a suggestion.";

export class Walkthrough {
  constructor(private readonly context: ExtensionContext) {}

  /** VS Code opens a walkthrough by itself only if the extension is installed from within the window. */
  async openOnce(): Promise<void> {
    if (!this.isFirstTime("hasOpenedWalkthrough")) return;
    await untilRegistered();
    await this.open();
  }

  sayReadyOnce(): void {
    if (this.isFirstTime("hasSaidReady")) void window.showInformationMessage(READY);
  }

  /** If a document is open, the walkthrough opens beside it, so that it does not take the keyboard focus. */
  async open(): Promise<void> {
    const toSide = window.activeTextEditor !== undefined;
    await commands.executeCommand("workbench.action.openWalkthrough", ID, toSide);
  }

  /** Opens an untitled copy of the sample note, with the cursor at its end. */
  async openSample(): Promise<void> {
    const content = await readFile(this.context.asAbsolutePath("walkthrough/sample.md"), "utf8");
    const document = await workspace.openTextDocument({ language: "markdown", content });
    const end = document.lineAt(document.lineCount - 1).range.end;
    await window.showTextDocument(document, {
      viewColumn: ViewColumn.Beside,
      selection: new Range(end, end),
    });
  }

  /**
   * Whether to show this greeting: only once, and never if VS Code's walkthroughs or our suggestions are
   * turned off.
   */
  private isFirstTime(event: string): boolean {
    if (this.context.globalState.get(event)) return false;
    void this.context.globalState.update(event, true);
    const isWanted = workspace.getConfiguration("workbench.welcomePage.walkthroughs").get("openOnInstall");
    return isWanted !== false && readSettings().mode !== "off";
  }
}

/**
 * Waits until VS Code has registered our walkthrough. Before that, a new profile would show VS Code's own
 * instead. There is no event for it, so this polls with a command that fails for an unregistered step.
 */
async function untilRegistered(): Promise<void> {
  for (let tries = 0; tries < REGISTRATION_TRIES; tries++) {
    try {
      return await commands.executeCommand("welcome.markStepIncomplete", `${ID}#try`);
    } catch {
      await sleep(250);
    }
  }
}
