/**
 * Tracks whether the cursor is directly after an accepted suggestion. There, Tab asks for the next word
 * instead of inserting white space. The key bindings learn of this through the context key
 * `nextword.isAfterAccept`.
 *
 * The extension runs in another process than the editor, so a second Tab can arrive before it hears of the
 * first. The key bindings that accept therefore set the context key themselves, and this module clears it
 * once the writer does something else.
 */

import {
  type Command,
  commands,
  type Position,
  Range,
  type TextDocument,
  type TextEditor,
  window,
} from "vscode";

/** A cursor position in one version of a document. It goes stale with any edit or move. */
export type CursorState = { document: TextDocument; version: number; position: Position };
/** A suggestion that may be on the screen: ghost text, or an item of the list. */
export type Suggestion = { document: TextDocument; start: Position; text: string };

let suggestions: Suggestion[] = [];
let accepted: CursorState | undefined;

export function recordSuggestions(newest: Suggestion[]): void {
  suggestions = newest;
}

/**
 * The command that VS Code runs when a suggestion is accepted, by key or mouse. It wraps the command that the
 * server attached to the suggestion.
 */
export function acceptCommand(document: TextDocument, attached: Command | undefined): Command {
  return { command: "nextword.afterAccept", title: "Accept", arguments: [`${document.uri}`, attached] };
}

/**
 * Remembers the cursor after an accept. An accept in a document other than the active editor's, such as the
 * Source Control box, is recognized by its `uri` and ignored.
 */
export function recordAccept(uri?: string): void {
  const editor = window.activeTextEditor;
  if (editor && (!uri || uri === `${editor.document.uri}`)) setAccepted(cursorOf(editor));
}

/**
 * Clears the context key when the cursor has left the accepted text. It stays set while a suggestion may be
 * showing, because clearing it could race with the key binding that sets it at the next accept.
 */
export function forgetAcceptIfMoved(): void {
  const editor = window.activeTextEditor;
  if (!accepted || (editor && isAt(accepted, cursorOf(editor)))) return;
  if (!editor || suggestions.every((suggestion) => untypedPart(suggestion, editor) === undefined))
    setAccepted(undefined);
}

/**
 * Handles Tab while the context key is set and no suggestion shows. If the key is stale, this is a plain Tab.
 */
export async function offerNextWord<T>(
  client: T | undefined,
  ask: (client: T, editor: TextEditor) => unknown,
) {
  const editor = window.activeTextEditor;
  if (editor && isAt(accepted, cursorOf(editor))) return client && ask(client, editor);
  setAccepted(undefined);
  await commands.executeCommand("tab");
}

/** The part of a suggestion that is not typed yet, or undefined if the writer has typed something else. */
export function untypedPart(suggestion: Suggestion, { document, selection }: TextEditor): string | undefined {
  if (suggestion.document !== document || selection.active.isBefore(suggestion.start)) return undefined;
  const typed = document.getText(new Range(suggestion.start, selection.active));
  return suggestion.text.startsWith(typed) ? suggestion.text.slice(typed.length) : undefined;
}

export function cursorOf({ document, selection }: TextEditor): CursorState {
  return { document, version: document.version, position: selection.active };
}

export function isAt(cursor: CursorState | undefined, { document, version, position }: CursorState): boolean {
  return cursor?.document === document && cursor.version === version && cursor.position.isEqual(position);
}

function setAccepted(cursor: CursorState | undefined): void {
  accepted = cursor;
  void commands.executeCommand("setContext", "nextword.isAfterAccept", cursor !== undefined);
}
