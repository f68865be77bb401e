/** Which word the user means by "this word". */

import { type Position, type TextDocument, window } from "vscode";
import type { Middleware } from "vscode-languageclient/node";

const WORDS = /[\p{L}\p{M}]+(?:['’][\p{L}\p{M}]+)*/gu;

let ghost: { document: TextDocument; version: number; position: Position; text: string } | undefined;

export const noteGhost: NonNullable<Middleware["provideInlineCompletionItems"]> = async (
  document,
  position,
  context,
  token,
  next,
) => {
  const { version } = document;
  const items = await next(document, position, context, token);
  const text = (Array.isArray(items) ? items : items?.items)?.[0]?.insertText;
  ghost = typeof text === "string" ? { document, version, position, text } : undefined;
  return items;
};

/** The selected word, else the one that the ghost text offers, else the one at or before the cursor. */
export function currentWord(): string {
  if (!window.activeTextEditor) return "";
  const { document, selection } = window.activeTextEditor;
  if (!selection.isEmpty) return document.getText(selection).match(WORDS)?.[0] ?? "";

  const cursor = selection.active;
  let line = document.lineAt(cursor).text;
  let at = cursor.character;
  if (ghost?.document === document && ghost.version === document.version && ghost.position.isEqual(cursor)) {
    line = line.slice(0, at) + ghost.text;
    at += ghost.text.search(/\S/);
  }
  return [...line.matchAll(WORDS)].findLast((word) => word.index <= at)?.[0] ?? "";
}
