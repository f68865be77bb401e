/** The item in the status bar. */

import { basename } from "node:path";
import { StatusBarAlignment, type TextDocument, ThemeColor, window, workspace } from "vscode";
import { hasServedLanguage, isServed } from "./documents";
import { ghostTextProblem, type Problem } from "./problems";
import { readSettings } from "./settings";

export interface Status {
  /** "shipped", or a path. */
  model?: string;
  neural?: boolean;
  indexing?: boolean;
  isStarting?: boolean;
  problem?: Problem;
}

export class StatusItem {
  private readonly item = window.createStatusBarItem("nextword.status", StatusBarAlignment.Right, 100);
  private status: Status = {};

  constructor() {
    this.item.name = "nextword";
  }

  /** What keeps suggestions from the active document, or spoils them. */
  get problem(): Problem | undefined {
    const { mode } = readSettings();
    const document = window.activeTextEditor?.document;
    if (!document || mode === "off") return undefined;
    return this.status.problem ?? (mode === "ghost" ? ghostTextProblem(document) : undefined);
  }

  set(status: Status): void {
    this.status = status;
    this.refresh();
  }

  refresh(): void {
    const document = window.activeTextEditor?.document;
    if (!document || !hasServedLanguage(document)) {
      this.item.hide();
      return;
    }
    const { item, problem } = this;
    const isOff = readSettings().mode === "off";
    const [icon, summary] = this.describe(document, isOff);
    const click = problem ? "Click to mend it." : `Click to turn suggestions ${isOff ? "on" : "off"}.`;
    const label = this.label(isOff);

    item.text = `$(${icon}) nextword${label && `: ${label}`}`;
    item.tooltip = [summary, ...this.sources(document), click].join("\n");
    item.accessibilityInformation = { label: `nextword. ${item.tooltip}`, role: "button" };
    item.command = problem ? "nextword.showProblem" : "nextword.toggle";
    item.backgroundColor = problem && new ThemeColor("statusBarItem.warningBackground");
    item.show();
  }

  dispose(): void {
    this.item.dispose();
  }

  private describe(document: TextDocument, isOff: boolean): [icon: string, summary: string] {
    if (isOff) return ["circle-slash", "Suggestions are off."];
    if (this.problem) return ["warning", this.problem.message];
    if (!isServed(document)) {
      return ["circle-slash", `No suggestions here: this "${document.uri.scheme}" document is not a file.`];
    }
    if (this.status.isStarting) return ["loading~spin", "Starting."];
    if (this.status.indexing) return ["sync~spin", "Reading your text."];
    return ["edit", "Suggestions are on."];
  }

  private label(isOff: boolean): string {
    if (isOff) return "off";
    const { model = "shipped", neural } = this.status;
    const parts = [model !== "shipped" && basename(model), neural && "neural"];
    return parts.filter(Boolean).join(" + ");
  }

  private sources(document: TextDocument): string[] {
    const { model, neural } = this.status;
    const lines = [];
    if (model) lines.push(`Model: ${model === "shipped" ? "the one that nextword comes with" : model}`);
    if (neural) lines.push("The neural network is in use.");
    const folder = workspace.getWorkspaceFolder(document.uri);
    if (folder && folder.uri.scheme !== "file")
      lines.push("This folder is virtual, so its files are not read.");
    return lines;
  }
}
