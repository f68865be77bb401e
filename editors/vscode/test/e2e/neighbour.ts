/**
 * Another extension. It takes Enter and Tab in Markdown as Markdown All in One does, and has virtual files.
 * It also provides ghost text, and writes down the kind of each request that it gets.
 * F7 enters a Normal mode like VSCodeVim's, where `~` capitalises a letter and `i` ends the mode.
 */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import type { Machine } from "./machine";

const WHEN = "editorTextFocus && editorLangId == markdown && !suggestWidgetVisible";
// How far down a list a binding stands decides which extension gets the key.
const EARLIER_BINDINGS = Array(20).fill({ key: "ctrl+alt+shift+f9", command: "noop" });

const MANIFEST = {
  publisher: "yzhang",
  name: "markdown-all-in-one",
  version: "0.0.1",
  engines: { vscode: "^1.100.0" },
  main: "main.js",
  files: ["main.js"],
  activationEvents: ["onStartupFinished"],
  contributes: {
    commands: [
      { command: "virtual.open", title: "Open a Virtual File" },
      { command: "virtual.show", title: "Show an Old Version" },
    ],
    keybindings: [
      ...EARLIER_BINDINGS,
      { key: "f7", command: "vim.normal" },
      { key: "shift+`", command: "vim.capitalise", when: "vim.mode == Normal" },
      { key: "i", command: "vim.insert", when: "vim.mode == Normal" },
      { key: "enter", command: "markdown.extension.onEnterKey", when: WHEN },
      { key: "tab", command: "markdown.extension.onTabKey", when: `${WHEN} && !inlineSuggestionVisible` },
      { key: "tab", command: "noop", when: "vim.mode == Normal" },
    ],
  },
};

const MAIN = String.raw`
const { appendFileSync } = require("node:fs");
const { commands, InlineCompletionTriggerKind, languages, Range, Selection, Uri, window, workspace } = require("vscode");
const line = () => window.activeTextEditor.document.lineAt(window.activeTextEditor.selection.active).text;
const type = (text) => commands.executeCommand("type", { text });
exports.activate = () => {
  commands.registerCommand("markdown.extension.onEnterKey", () => type(line().startsWith("- ") ? "\n- " : "\n"));
  commands.registerCommand("markdown.extension.onTabKey", () =>
    commands.executeCommand(line() === "- " ? "editor.action.indentLines" : "tab"));
  const setMode = (mode) => commands.executeCommand("setContext", "vim.mode", mode);
  commands.registerCommand("vim.insert", () => setMode("Insert"));
  commands.registerCommand("vim.normal", async () => {
    await commands.executeCommand("setContext", "vim.active", true);
    await setMode("Normal");
    await commands.executeCommand("cursorLeft");
  });
  commands.registerCommand("vim.capitalise", () => {
    const editor = window.activeTextEditor;
    const letter = new Range(editor.selection.active, editor.selection.active.translate(0, 1));
    const capital = editor.document.getText(letter).toUpperCase();
    return editor.edit((edit) => edit.replace(letter, capital))
      .then(() => { editor.selection = new Selection(letter.end, letter.end); });
  });
  languages.registerInlineCompletionItemProvider("*", {
    provideInlineCompletionItems(document, position, { triggerKind }) {
      appendFileSync(process.env.HOME + "/requests", InlineCompletionTriggerKind[triggerKind] + "\n");
      return [];
    },
  });
  workspace.registerFileSystemProvider("vscode-vfs", {
    onDidChangeFile: () => ({ dispose() {} }),
    watch: () => ({ dispose() {} }),
    stat: () => ({ type: 1, ctime: 0, mtime: 0, size: 0 }),
    readFile: () => new Uint8Array(),
    writeFile() {}, readDirectory() {}, createDirectory() {}, delete() {}, rename() {},
  });
  workspace.registerTextDocumentContentProvider("old", { provideTextDocumentContent: () => "" });
  commands.registerCommand("virtual.open", () => window.showTextDocument(Uri.parse("vscode-vfs:/virtual.md")));
  commands.registerCommand("virtual.show", () => window.showTextDocument(Uri.parse("old:/version.md")));
};
`;

/** How many requests for ghost text it has had of one kind. */
export function neighboursRequests(machine: Machine, kind: "Invoke" | "Automatic"): number {
  const kinds = readFileSync(join(machine.root, "home", "requests"), "utf8").split("\n");
  return kinds.filter((other) => other === kind).length;
}

/** Returns the .vsix. */
export async function packNeighbour(machine: Machine): Promise<string> {
  const cwd = join(machine.root, "neighbour");
  machine.write(join(cwd, "package.json"), JSON.stringify(MANIFEST));
  machine.write(join(cwd, "main.js"), MAIN);
  const packagePath = join(machine.root, "neighbour.vsix");
  await createVSIX({
    cwd,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
  return packagePath;
}
