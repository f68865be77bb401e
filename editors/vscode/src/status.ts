/** The item in the status bar, and the answer to why there is no suggestion. */

import { basename } from "node:path";
import { StatusBarAlignment, type TextDocument, ThemeColor, window, workspace } from "vscode";
import type { Client } from "./client";
import { isServed } from "./documents";
import { ghostTextProblem, notificationText, type Problem, showProblem, trustProblem } from "./problems";
import { readSettings } from "./settings";

/** The server's latest `nextword/status` notification, or what `Session` knows while no server runs. */
export interface Status {
  model?: string; // "shipped", or a path
  languages?: string[];
  neural?: boolean;
  summary?: string; // the typing speed, and what has been saved so far
  indexing?: boolean;
  isStarting?: boolean;
  problem?: Problem;
}

const KEYS: Record<string, string> = {
  ghost: "Tab accepts the ghost text, and Ctrl+Right (Cmd on a Mac) one word of it. Ctrl+Space opens a list.",
  list: "Tab picks the first word of the list, and Alt+1 to Alt+5 (Cmd on a Mac) the word with that number.",
};

const item = window.createStatusBarItem("nextword.status", StatusBarAlignment.Right, 100);
item.name = "nextword";
let status: Status = {};
/** The problem that the status bar item shows for the active document. */
let problem: Problem | undefined;

export function setStatus(newest: Status): void {
  status = newest;
  refreshStatus();
}

export async function showCurrentProblem(): Promise<void> {
  if (problem) await showProblem(problem);
}

export function refreshStatus(): void {
  const document = window.activeTextEditor?.document;
  const { mode, languages } = readSettings();
  if (!document || !languages.includes(document.languageId)) return void item.hide();
  const isOff = mode === "off";
  problem = isOff ? undefined : (status.problem ?? trustProblem() ?? ghostTextProblem(document));
  const [icon, state] = describe(document);
  const ownModel = status.model !== "shipped" && status.model;
  const label = [isOff && "off", ownModel && basename(ownModel), status.neural && "neural"].filter(Boolean);
  const isVirtual = (workspace.getWorkspaceFolder(document.uri)?.uri.scheme ?? "file") !== "file";
  const lines = [
    state,
    isServed(document) && !problem && KEYS[mode],
    status.summary,
    status.languages?.length && `Languages in use: ${status.languages.join(", ")}.`,
    status.model && `Model: ${ownModel || "built in"}`,
    status.neural && "The neural network is in use.",
    isVirtual && "This folder is virtual, so its files are not read.",
    problem ? "Click to fix it." : `Click to turn suggestions ${isOff ? "on" : "off"}.`,
  ];
  item.text = `$(${icon}) nextword${label.length ? `: ${label.join(" + ")}` : ""}`;
  item.tooltip = lines.filter(Boolean).join("\n");
  item.accessibilityInformation = { label: `nextword. ${item.tooltip}`, role: "button" };
  item.command = problem ? "nextword.offerMend" : "nextword.toggle";
  item.backgroundColor = problem && new ThemeColor("statusBarItem.warningBackground");
  item.show();
}

/**
 * Implements "Why Is There No Suggestion?". The server gives the reason, unless the document is not sent to
 * it or VS Code cannot show ghost text.
 */
export async function explain(client: Client | undefined): Promise<void> {
  const editor = window.activeTextEditor;
  if (!editor) return showInfo("Put the cursor in a document, and ask again.");
  const { document } = editor;
  if (!readSettings().languages.includes(document.languageId)) {
    return showInfo(
      `This document is ${document.languageId}, which is not in the setting nextword.languages.`,
    );
  }
  const obstacle = client ? ghostTextProblem(document) : problem;
  if (obstacle) return showProblem(obstacle);
  showInfo(client && isServed(document) ? await client.explain(editor) : describe(document)[1]);
}

function showInfo(sentence: string): void {
  void window.showInformationMessage(notificationText(sentence));
}

function describe(document: TextDocument): [icon: string, state: string] {
  if (readSettings().mode === "off") return ["circle-slash", "Suggestions are off."];
  if (problem) return ["warning", problem.message];
  if (!isServed(document)) return ["circle-slash", "No suggestions here: this document is not a file."];
  if (status.isStarting) return ["loading~spin", "Starting. The first start can take a minute or two."];
  if (status.indexing) return ["sync~spin", "Reading your text."];
  return ["edit", "Suggestions are on."];
}
