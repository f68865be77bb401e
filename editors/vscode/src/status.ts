/** The item in the status bar. */

import { basename } from "node:path";
import { StatusBarAlignment, ThemeColor, window } from "vscode";
import { readSettings } from "./settings";

/** The server's `nextword/status` notification. */
export interface ServerStatus {
  model?: string;
  indexing?: boolean;
  error?: string;
}

interface Status extends ServerStatus {
  isStarting?: boolean;
  hasFailed?: boolean;
}

export class StatusItem {
  private readonly item = window.createStatusBarItem("nextword.status", StatusBarAlignment.Right, 100);
  private status: Status = {};

  constructor() {
    this.item.name = "nextword";
  }

  set(status: Status): void {
    this.status = status;
    this.refresh();
  }

  refresh(): void {
    const { mode, languages } = readSettings();
    const { model, error, hasFailed } = this.status;
    const [icon, summary] = describe(this.status, mode === "off");
    const click = hasFailed ? "try again" : `turn suggestions ${mode === "off" ? "on" : "off"}`;
    const label = mode === "off" ? ": off" : model && model !== "shipped" ? `: ${basename(model)}` : "";
    const modelLine = model && `Model: ${model === "shipped" ? "the one that nextword comes with" : model}`;

    this.item.text = `$(${icon}) nextword${label}`;
    this.item.tooltip = [summary, modelLine, `Click to ${click}.`].filter(Boolean).join("\n");
    this.item.accessibilityInformation = { label: `nextword. ${this.item.tooltip}`, role: "button" };
    this.item.command = hasFailed ? "nextword.restart" : "nextword.toggle";
    this.item.backgroundColor = error ? new ThemeColor("statusBarItem.warningBackground") : undefined;
    if (languages.includes(window.activeTextEditor?.document.languageId ?? "")) this.item.show();
    else this.item.hide();
  }

  dispose(): void {
    this.item.dispose();
  }
}

function describe({ error, isStarting, indexing }: Status, isOff: boolean): [icon: string, summary: string] {
  if (isOff) return ["circle-slash", "Suggestions are off."];
  if (error) return ["warning", error];
  if (isStarting) return ["loading~spin", "Starting."];
  if (indexing) return ["sync~spin", "Reading your text."];
  return ["edit", "Suggestions are on."];
}
