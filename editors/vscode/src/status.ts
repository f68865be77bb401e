/** The item in the status bar. */

import { basename } from "node:path";
import { StatusBarAlignment, type TextDocument, ThemeColor, window, workspace } from "vscode";
import { isServed } from "./documents";
import { ghostTextProblem, type Problem, showProblem, trustProblem } from "./problems";
import { readSettings } from "./settings";

export interface Status {
  model?: string; // "shipped", or a path
  languages?: string[];
  neural?: boolean;
  indexing?: boolean;
  isStarting?: boolean;
  problem?: Problem;
}

const item = window.createStatusBarItem("nextword.status", StatusBarAlignment.Right, 100);
item.name = "nextword";
let status: Status = {};
/** What keeps suggestions from the active document, or spoils them. */
let problem: Problem | undefined;

export function setStatus(newest: Status): void {
  status = newest;
  refreshStatus();
}

export async function offerMend(): Promise<void> {
  if (problem) await showProblem(problem);
}

export function refreshStatus(): void {
  const document = window.activeTextEditor?.document;
  const { mode, languages } = readSettings();
  if (!document || !languages.includes(document.languageId)) return void item.hide();
  const isOff = mode === "off";
  problem = isOff ? undefined : (status.problem ?? trustProblem() ?? ghostTextProblem(document));
  const [icon, summary] = isOff ? ["circle-slash", "Suggestions are off."] : describe(document);
  const ownModel = status.model !== "shipped" && status.model;
  const label = [isOff && "off", ownModel && basename(ownModel), status.neural && "neural"].filter(Boolean);
  const isVirtual = (workspace.getWorkspaceFolder(document.uri)?.uri.scheme ?? "file") !== "file";
  const lines = [
    summary,
    status.languages?.length && `Languages in use: ${status.languages.join(", ")}.`,
    status.model && `Model: ${ownModel || "built in"}`,
    status.neural && "The neural network is in use.",
    isVirtual && "This folder is virtual, so its files are not read.",
    problem ? "Click to mend it." : `Click to turn suggestions ${isOff ? "on" : "off"}.`,
  ];
  item.text = `$(${icon}) nextword${label.length ? `: ${label.join(" + ")}` : ""}`;
  item.tooltip = lines.filter(Boolean).join("\n");
  item.accessibilityInformation = { label: `nextword. ${item.tooltip}`, role: "button" };
  item.command = problem ? "nextword.offerMend" : "nextword.toggle";
  item.backgroundColor = problem && new ThemeColor("statusBarItem.warningBackground");
  item.show();
}

function describe(document: TextDocument): [icon: string, summary: string] {
  if (problem) return ["warning", problem.message];
  if (!isServed(document)) return ["circle-slash", "No suggestions here: this document is not a file."];
  if (status.isStarting) return ["loading~spin", "Starting."];
  if (status.indexing) return ["sync~spin", "Reading your text."];
  return ["edit", "Suggestions are on."];
}
