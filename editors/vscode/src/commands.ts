/** The commands that change a setting. */

import { type Memento, window } from "vscode";
import { restOfGhost } from "./ghost";
import { addBlockedWord, readSettings, writeSetting } from "./settings";

const LAST_MODE = "lastMode";
const MARKS_AROUND = /^\p{P}+|[^\p{L}\p{M}\p{N}+#]+$/gu;

export async function toggle(memory: Memento): Promise<void> {
  const { mode } = readSettings();
  if (mode !== "off") await memory.update(LAST_MODE, mode);
  await writeSetting("mode", mode === "off" ? memory.get(LAST_MODE, "ghost") : "off");
}

export async function blockWord(): Promise<void> {
  const answer = await window.showInputBox({
    title: "Never Suggest This Word",
    prompt: "A phrase works too. To get it back, remove it from Blocked Words in the settings.",
    value: currentWord(),
  });
  const word = answer?.trim();
  if (word) await addBlockedWord(word);
}

export async function chooseModel(): Promise<void> {
  const browse = { label: "Browse…", description: "add a file made with nextword build" };
  const reset = { label: "Use only the built-in models" };
  const choice = await window.showQuickPick([browse, reset], { title: "Choose a Model File" });
  if (choice === reset) await writeSetting("modelPath", "");
  if (choice !== browse) return;
  const filters = { "nextword models": ["sqlite"], "All files": ["*"] };
  const [file] = (await window.showOpenDialog({ title: "Choose a Model File", filters })) ?? [];
  if (file) await writeSetting("modelPath", [...new Set([...readSettings().modelPaths, file.fsPath])]);
}

/** The selected words, else the word that the ghost text offers, else the one at or before the cursor. */
function currentWord(): string {
  const editor = window.activeTextEditor;
  if (!editor) return "";
  const { document, selection } = editor;
  if (!selection.isEmpty) return document.getText(selection).trim().replace(/\s+/g, " ");
  const line = document.lineAt(selection.active).text;
  const column = selection.active.character;
  const [ahead = ""] = /^\s*\S+/.exec(restOfGhost(editor)) ?? /^\S*/.exec(line.slice(column)) ?? [];
  const words = (line.slice(0, column) + ahead).trim().split(/\s/);
  return words.at(-1)?.replace(MARKS_AROUND, "") ?? "";
}
