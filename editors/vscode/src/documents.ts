/** Which documents get suggestions. */

import { type TextDocument, type TextEditor, window, workspace } from "vscode";
import { readSettings } from "./settings";

// Not git's old versions of a file, for one: the server would learn from them.
const SCHEMES = ["file", "untitled", "vscode-scm", "vscode-notebook-cell", "vscode-userdata", "vscode-vfs"];

/** A virtual workspace brings a scheme of its own. */
export function servedSchemes(): string[] {
  const ofFolders = workspace.workspaceFolders?.map(({ uri }) => uri.scheme) ?? [];
  return [...new Set([...SCHEMES, ...ofFolders])];
}

export function isServed({ languageId, uri }: TextDocument): boolean {
  return readSettings().languages.includes(languageId) && servedSchemes().includes(uri.scheme);
}

/** The active editor, if it gets suggestions. */
export function writingEditor(): TextEditor | undefined {
  const editor = window.activeTextEditor;
  return editor && isServed(editor.document) ? editor : undefined;
}
