/** Applies the server's edits to text that was just typed, and marks a word that it has replaced. */

import { setTimeout as sleep } from "node:timers/promises";
import {
  DecorationRangeBehavior,
  Range,
  TextDocumentSaveReason,
  type TextDocumentWillSaveEvent,
  type TextEditor,
  type TextEditorEdit,
  type TextEditorSelectionChangeEvent,
  TextEditorSelectionChangeKind,
  ThemeColor,
  window,
  workspace,
} from "vscode";
import type * as lsp from "vscode-languageclient/node";
import { CancellationToken, TextDocumentEdit } from "vscode-languageclient/node";

const NOT_TYPING = "not typing"; // the refusal after which the server does not try again
const SAVE_NOTICE_MS = 250; // the notice came 20 ms after the trim on a busy machine
const MARK_MS = 1500;
const SPACING = "Spacing"; // the server's label for an edit that only adds or removes spaces

export interface Replaced {
  textDocument: lsp.VersionedTextDocumentIdentifier;
  range: lsp.Range;
}

let wasLastMoveTyped = false; // Backspace does not count
let isSavedSinceKey = false;

export function noteSave({ reason }: TextDocumentWillSaveEvent): void {
  if (reason !== TextDocumentSaveReason.AfterDelay) isSavedSinceKey = true;
}

export function noteKey({ kind }: TextEditorSelectionChangeEvent): void {
  wasLastMoveTyped = kind === TextEditorSelectionChangeKind.Keyboard;
  if (wasLastMoveTyped) isSavedSinceKey = false;
}

/** `next` applies an edit as an undo step of its own, so that one undo restores what was typed. */
export async function applyEdit(
  params: lsp.ApplyWorkspaceEditParams,
  next: lsp.ApplyWorkspaceEditRequest.HandlerSignature,
): Promise<lsp.ApplyWorkspaceEditResult> {
  const [change] = params.edit.documentChanges ?? [];
  if (!change || !TextDocumentEdit.is(change)) return { applied: false };
  const { uri } = change.textDocument;
  const editor = window.activeTextEditor;
  const isActive = editor && `${editor.document.uri}` === uri;
  if (params.label === SPACING && isActive) return { applied: await joinLastUndoStep(editor, change) };
  if (isActive && (await followsTrim(editor))) return { applied: false, failureReason: NOT_TYPING };
  const result = await next({ ...params, edit: annotated(change) }, CancellationToken.None);
  return "applied" in result ? result : { applied: false };
}

/**
 * A save may trim the space after a replacement, which the server cannot tell from a Backspace. VS Code
 * announces a save only after it has trimmed, so the answer has to wait for that.
 */
async function followsTrim({ document }: TextEditor): Promise<boolean> {
  if (wasLastMoveTyped || !workspace.getConfiguration("files", document).get("trimTrailingWhitespace"))
    return false;
  await sleep(SAVE_NOTICE_MS);
  return isSavedSinceKey;
}

/** A space that the server supplies belongs to the key before it. Undone alone, it would leave two words joined. */
async function joinLastUndoStep(
  editor: TextEditor,
  { textDocument, edits }: TextDocumentEdit,
): Promise<boolean> {
  if (editor.document.version !== textDocument.version) return false;
  const build = (builder: TextEditorEdit) => {
    for (const { range, newText } of edits as lsp.TextEdit[]) {
      // At the cursor, replacing an empty range would select the new text.
      const where = toRange(range);
      if (where.isEmpty) builder.insert(where.start, newText);
      else builder.replace(where, newText);
    }
  };
  // VS Code refuses this too if a key has been typed that the extension has not yet heard of.
  return editor.edit(build, { undoStopBefore: false, undoStopAfter: false });
}

/**
 * Makes VS Code apply an edit to the version that it names, or not at all. VS Code checks the version of a
 * plain edit, then waits for a worker to shrink the edit, and applies the result unchecked, so a key typed
 * meanwhile would misplace it. An edit with an annotation is not shrunk, and is checked as it is applied.
 */
function annotated(change: TextDocumentEdit): lsp.WorkspaceEdit {
  const edits = change.edits.map((edit) => ({ ...edit, annotationId: "typed" }));
  return { documentChanges: [{ ...change, edits }], changeAnnotations: { typed: { label: "nextword" } } };
}

/** Each mark has a decoration type of its own, so that it follows its word and ends in its own time. */
export async function markReplaced({ textDocument, range }: Replaced): Promise<void> {
  const mark = window.createTextEditorDecorationType({
    backgroundColor: new ThemeColor("editor.findMatchHighlightBackground"),
    textDecoration: "underline dotted", // for high-contrast themes, which have no such background
    rangeBehavior: DecorationRangeBehavior.ClosedClosed,
  });
  for (const editor of window.visibleTextEditors) {
    if (`${editor.document.uri}` === textDocument.uri) editor.setDecorations(mark, [toRange(range)]);
  }
  await sleep(MARK_MS);
  mark.dispose();
}

function toRange({ start, end }: lsp.Range): Range {
  return new Range(start.line, start.character, end.line, end.character);
}
