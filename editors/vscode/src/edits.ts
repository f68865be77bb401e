/**
 * Applies the edits that the server makes to text that was just typed: autocorrect, short forms and the
 * automatic spaces of list mode. It also highlights a replaced word for a moment.
 */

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

// The server retries a rejected edit, unless this is given as the reason.
const NOT_TYPING = "not typing";
// How long to wait for the event of a save. It came 20 ms after the trimming on a busy machine.
const SAVE_EVENT_WAIT_MS = 250;
const HIGHLIGHT_MS = 1500;
const SPACING = "Spacing"; // the server's label for an edit that only adds or removes spaces

/** The parameters of the server's `nextword/replaced` notification. */
export interface Replaced {
  textDocument: lsp.VersionedTextDocumentIdentifier;
  range: lsp.Range;
}

let wasLastMoveTyped = false; // Backspace does not count
let isSavedSinceKey = false;

export function recordSave({ reason }: TextDocumentWillSaveEvent): void {
  if (reason !== TextDocumentSaveReason.AfterDelay) isSavedSinceKey = true;
}

export function recordCursorMove({ kind }: TextEditorSelectionChangeEvent): void {
  wasLastMoveTyped = kind === TextEditorSelectionChangeKind.Keyboard;
  if (wasLastMoveTyped) isSavedSinceKey = false;
}

/**
 * Handles `workspace/applyEdit`. The default handler, `next`, makes the edit an undo step of its own, so that
 * one undo restores what was typed.
 */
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
  if (isActive && (await wasTrimmedBySave(editor))) return { applied: false, failureReason: NOT_TYPING };
  const result = await next({ ...params, edit: annotated(change) }, CancellationToken.None);
  return "applied" in result ? result : { applied: false };
}

/**
 * Whether the latest change was a save that trimmed trailing white space. To the server that looks like
 * Backspace after a correction, so it would undo the correction. VS Code announces a save only after
 * trimming, so this waits for the announcement.
 */
async function wasTrimmedBySave({ document }: TextEditor): Promise<boolean> {
  if (wasLastMoveTyped || !workspace.getConfiguration("files", document).get("trimTrailingWhitespace"))
    return false;
  await sleep(SAVE_EVENT_WAIT_MS);
  return isSavedSinceKey;
}

/**
 * Applies an automatic space as part of the previous key's undo step. As a step of its own, undoing it would
 * leave two words joined.
 */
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
  // VS Code also rejects the edit if a key was typed that the extension has not heard of yet.
  return editor.edit(build, { undoStopBefore: false, undoStopAfter: false });
}

/**
 * Adds a change annotation, so that VS Code applies the edit to the version that it names or not at all.
 * Without one, VS Code checks the version, waits for a worker to minimize the edit, and applies the result
 * unchecked, so a key typed meanwhile would misplace it. An annotated edit skips the worker.
 */
function annotated(change: TextDocumentEdit): lsp.WorkspaceEdit {
  const edits = change.edits.map((edit) => ({ ...edit, annotationId: "typed" }));
  return { documentChanges: [{ ...change, edits }], changeAnnotations: { typed: { label: "nextword" } } };
}

/**
 * Highlights a replaced word. Each highlight has its own decoration type, so that it moves with its word and
 * expires independently of the others.
 */
export async function highlightReplaced({ textDocument, range }: Replaced): Promise<void> {
  const highlight = window.createTextEditorDecorationType({
    backgroundColor: new ThemeColor("editor.findMatchHighlightBackground"),
    textDecoration: "underline dotted", // for high-contrast themes, which have no such background
    rangeBehavior: DecorationRangeBehavior.ClosedClosed,
  });
  for (const editor of window.visibleTextEditors) {
    if (`${editor.document.uri}` === textDocument.uri) editor.setDecorations(highlight, [toRange(range)]);
  }
  await sleep(HIGHLIGHT_MS);
  highlight.dispose();
}

function toRange({ start, end }: lsp.Range): Range {
  return new Range(start.line, start.character, end.line, end.character);
}
