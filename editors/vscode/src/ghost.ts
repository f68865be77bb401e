/**
 * Follows the ghost text, so that Tab straight after an accept asks for a word and inserts no white space.
 *
 * A second Tab can come before the extension hears of the first. So the key binding that accepts also sets
 * the context `nextword.isAfterAccept` itself, and the extension clears it once the writer does something else.
 */

import {
  commands,
  InlineCompletionTriggerKind,
  type Position,
  Range,
  type TextDocument,
  type TextEditor,
  window,
} from "vscode";
import type { Middleware } from "vscode-languageclient/node";

const WORDS = /[\p{L}\p{M}\p{N}]+(?:['’.-][\p{L}\p{M}\p{N}]+)*/gu;
const LOOK_AROUND = 60;

interface Place {
  document: TextDocument;
  version: number;
  position: Position;
}

let ghost: (Place & { text: string }) | undefined;
let accepted: Place | undefined;
let isRefreshing = false;

export const noteGhost: NonNullable<Middleware["provideInlineCompletionItems"]> = async (
  document,
  position,
  context,
  token,
  next,
) => {
  const { version } = document;
  const triggerKind = isRefreshing ? InlineCompletionTriggerKind.Automatic : context.triggerKind;
  const asked = { ...context, triggerKind };
  const answer = hasUnlikeCursors(document) ? [] : await next(document, position, asked, token);
  if (token.isCancellationRequested) return answer;
  const [item] = (Array.isArray(answer) ? answer : answer?.items) ?? [];
  if (item)
    item.command = { command: "nextword.noteAccept", title: "Accept", arguments: [`${document.uri}`] };
  const text = item?.insertText;
  ghost = typeof text === "string" ? { document, version, position, text } : undefined;
  return answer;
};

/** `uri` tells an accept in the Source Control box, which is never the active editor. */
export function noteAccept(uri?: string): void {
  const editor = window.activeTextEditor;
  if (!editor || (uri && uri !== `${editor.document.uri}`)) return;
  const { document, selection } = editor;
  setAccepted({ document, version: document.version, position: selection.active });
}

/** While ghost text may be showing, the context stays: clearing it could cross with the next accept. */
export function followCursor(editor: TextEditor | undefined): void {
  if (!accepted) return;
  if (editor && (isAt(accepted, editor) || isWithinGhost(editor))) return;
  setAccepted(undefined);
}

/** Tab, while the context is set and no ghost text shows. */
export async function offerNextWord(): Promise<void> {
  const editor = window.activeTextEditor;
  if (editor && accepted && isAt(accepted, editor)) {
    await commands.executeCommand("editor.action.inlineSuggest.trigger");
  } else {
    setAccepted(undefined);
    await commands.executeCommand("tab");
  }
}

/** Asks again as typing does. VS Code calls this an explicit request, which would get even an unsure word. */
export async function refreshGhost(): Promise<void> {
  isRefreshing = true;
  try {
    await commands.executeCommand("editor.action.inlineSuggest.trigger");
  } finally {
    isRefreshing = false;
  }
}

/** The selected words, else the word that the ghost text offers, else the one at or before the cursor. */
export function currentWord(): string {
  const editor = window.activeTextEditor;
  if (!editor) return "";
  const { document, selection } = editor;
  if (!selection.isEmpty) return document.getText(selection).trim().replace(/\s+/g, " ");

  let line = document.lineAt(selection.active).text;
  let column = selection.active.character;
  if (ghost && isAt(ghost, editor)) {
    line = line.slice(0, column) + ghost.text;
    column += ghost.text.search(/[\p{L}\p{N}]/u);
  }
  return [...line.matchAll(WORDS)].findLast((word) => word.index <= column)?.[0] ?? "";
}

function setAccepted(place: Place | undefined): void {
  accepted = place;
  void commands.executeCommand("setContext", "nextword.isAfterAccept", place !== undefined);
}

function isAt(place: Place, { document, selection }: TextEditor): boolean {
  const isSameText = place.document === document && place.version === document.version;
  return isSameText && place.position.isEqual(selection.active);
}

function isWithinGhost({ document, selection }: TextEditor): boolean {
  if (ghost?.document !== document || selection.active.isBefore(ghost.position)) return false;
  return ghost.text.startsWith(document.getText(new Range(ghost.position, selection.active)));
}

/** VS Code asks about one cursor, and inserts the answer at all of them. */
function hasUnlikeCursors(document: TextDocument): boolean {
  const editor = window.activeTextEditor;
  if (editor?.document !== document) return false;
  return new Set(editor.selections.map(({ active }) => wordAround(document, active))).size > 1;
}

/** Between words, it is the one before. */
function wordAround(document: TextDocument, cursor: Position): string {
  const { text } = document.lineAt(cursor);
  const before = text.substring(cursor.character - LOOK_AROUND, cursor.character);
  const after = text.substring(cursor.character, cursor.character + LOOK_AROUND);
  return `${/\S*\s*$/.exec(before)}\n${/^[\p{L}\p{M}\p{N}]*/u.exec(after)}`;
}
