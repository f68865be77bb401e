/** Decides which documents get suggestions, by their language and their URI scheme. */

import { type TextDocument, type TextEditor, window, workspace } from "vscode";
import { readSettings } from "./settings";

// Other schemes are left out so that the server does not learn from them, such as git's old versions of a
// file.
const SCHEMES = ["file", "untitled", "vscode-scm", "vscode-notebook-cell", "vscode-userdata", "vscode-vfs"];

/** The URI schemes of the documents that are sent to the server, including that of a virtual workspace. */
export function servedSchemes(): string[] {
  const ofFolders = workspace.workspaceFolders?.map(({ uri }) => uri.scheme) ?? [];
  return [...new Set([...SCHEMES, ...ofFolders])];
}

export function isServed({ languageId, uri }: TextDocument): boolean {
  return readSettings().languages.includes(languageId) && servedSchemes().includes(uri.scheme);
}

/** The active editor, if it gets suggestions. */
export function servedEditor(): TextEditor | undefined {
  const editor = window.activeTextEditor;
  return editor && isServed(editor.document) ? editor : undefined;
}
