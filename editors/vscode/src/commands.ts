/** The commands that change a setting. */

import { type Memento, window } from "vscode";
import { currentWord } from "./ghost";
import { addBlockedWord, readSettings, writeSetting } from "./settings";

const LAST_MODE = "lastMode";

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
  const browse = { label: "Browse…", description: "a file made with nextword build" };
  const reset = { label: "Use the default model" };
  const choice = await window.showQuickPick([browse, reset], { title: "Choose a Model File" });
  if (choice === reset) await writeSetting("modelPath", "");
  if (choice !== browse) return;
  const filters = { "nextword models": ["sqlite"], "All files": ["*"] };
  const [file] = (await window.showOpenDialog({ title: "Choose a Model File", filters })) ?? [];
  if (file) await writeSetting("modelPath", file.fsPath);
}
