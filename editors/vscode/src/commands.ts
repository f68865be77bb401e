/** The commands that change a setting, most of them after asking the user for a value. */

import {
  type Extension,
  type Memento,
  InputBoxValidationSeverity as Severity,
  window,
  workspace,
} from "vscode";
import { untypedGhostText } from "./ghost";
import type { Session } from "./session";
import { addBlockedWord, addOwnShortForm, readSettings, SECTION, writeSetting } from "./settings";

const LAST_MODE = "lastMode";
const SURROUNDING_PUNCTUATION = /^\p{P}+|[^\p{L}\p{M}\p{N}+#]+$/gu;

/** Turns suggestions off, or back to the mode that was in use before. */
export async function toggle(memory: Memento): Promise<void> {
  const { mode } = readSettings();
  if (mode !== "off") await memory.update(LAST_MODE, mode);
  await writeSetting("mode", mode === "off" ? memory.get(LAST_MODE, "ghost") : "off");
}

export async function blockWord(session: Session): Promise<void> {
  const answer = await window.showInputBox({
    title: "Never Suggest This Word",
    prompt: "A phrase works too. To get it back, remove it from Blocked Words in the settings.",
    value: currentWord(),
    validateInput: (word) => word.trim() && session.check("blockedWords", word.trim()),
  });
  const word = answer?.trim();
  if (word) await addBlockedWord(word);
}

export async function addShortForm(session: Session): Promise<void> {
  const title = "Add a Short Form";
  const editor = window.activeTextEditor;
  const selected = editor?.document.getText(editor.selection).replaceAll("\r\n", "\n").trim();
  const text =
    selected || (await window.showInputBox({ title, prompt: "The full text, such as: let me know" }));
  if (!text) return;
  const answer = await window.showInputBox({
    title,
    prompt: "What you will type for that text. To remove it later, see Short Forms in the settings.",
    placeHolder: `The short form of: ${text}`,
    validateInput: async (input) => {
      const form = input.trim();
      if (!form) return undefined;
      const old = workspace.getConfiguration(SECTION).get<Record<string, string>>("shortForms") ?? {};
      const message = `This will replace its present text: ${old[form]}`;
      const warning = Object.hasOwn(old, form) ? { message, severity: Severity.Warning } : undefined;
      return (await session.check("shortForms", { [form]: text })) || warning;
    },
  });
  const form = answer?.trim();
  if (form) await addOwnShortForm(form, text);
}

/** This is a command because the Settings editor has no control for a value that is "all" or a list. */
export async function chooseLanguages({ packageJSON }: Extension<unknown>): Promise<void> {
  const schema: { enum: string[]; enumDescriptions: string[] } =
    packageJSON.contributes.configuration.properties["nextword.builtInModels"].items;
  const present = workspace.getConfiguration(SECTION).get("builtInModels");
  const languages = schema.enum.map((code, at) => ({
    code,
    label: schema.enumDescriptions[at] ?? code,
    picked: !Array.isArray(present) || present.includes(code),
  }));
  languages.sort((a, b) => a.label.localeCompare(b.label));
  const chosen = await window.showQuickPick(languages, { title: "Choose Languages", canPickMany: true });
  if (!chosen) return;
  await writeSetting(
    "builtInModels",
    chosen.length === languages.length ? "all" : chosen.map(({ code }) => code),
  );
}

/** This is a command because the Settings editor has no control for a value that is "auto" or a number. */
export async function chooseSpeed(): Promise<void> {
  const isSpeed = (input: string) => input.trim() === "auto" || (Number(input) >= 1 && Number(input) <= 300);
  const answer = await window.showInputBox({
    title: "Typing Speed",
    prompt: "Your words a minute, or auto to have them measured.",
    value: `${workspace.getConfiguration(SECTION).get("typingSpeed")}`,
    validateInput: (input) => (isSpeed(input) ? undefined : "Type a number from 1 to 300, or auto."),
  });
  if (answer) await writeSetting("typingSpeed", Number(answer) || "auto");
}

/** The selected words, else the word that the ghost text offers, else the one at or before the cursor. */
function currentWord(): string {
  const editor = window.activeTextEditor;
  if (!editor) return "";
  const { document, selection } = editor;
  if (!selection.isEmpty) return document.getText(selection).trim().replace(/\s+/g, " ");
  const line = document.lineAt(selection.active).text;
  const column = selection.active.character;
  const [ahead = ""] = /^\s*\S+/.exec(untypedGhostText(editor)) ?? /^\S*/.exec(line.slice(column)) ?? [];
  const words = (line.slice(0, column) + ahead).trim().split(/\s/);
  return words.at(-1)?.replace(SURROUNDING_PUNCTUATION, "") ?? "";
}
