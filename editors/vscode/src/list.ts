/**
 * The list of words, shown in VS Code's suggest widget. This module opens the list as the writer types in
 * list mode, and picks an item by its number. It sets two context keys for the key bindings:
 *
 *   nextword.hasList         The widget holds our words, so Enter must not accept one.
 *   nextword.isListPending   The widget may be behind the text, so Tab must not accept what it shows.
 */

import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type {
  CancellationToken,
  CompletionItem,
  TextDocumentChangeEvent,
  TextEditor,
  TextEditorSelectionChangeEvent,
} from "vscode";
import {
  CompletionTriggerKind,
  commands,
  extensions,
  Range,
  SnippetString,
  TextEditorSelectionChangeKind,
} from "vscode";
import { CompletionRequest, type LanguageClient, type Middleware } from "vscode-languageclient/node";
import { acceptCommand, type CursorState, cursorOf, isAt, recordSuggestions } from "./accepting";
import { servedEditor } from "./documents";
import { readSettings } from "./settings";

// After these characters VS Code completes links and paths, which Enter should still accept.
const LINK_CHARACTERS = /[(/#]/;
// VS Code does not let a letter be a trigger character.
const LETTER = /^\p{L}$/u;
const AUTOMATIC = { triggerKind: 2 } as const; // the protocol's TriggerCharacter
// How long the widget may take to show a list once the server has answered. Chosen by hand.
const WIDGET_UPDATE_MS = 200;

/** The latest answer that VS Code got. */
let listed: { cursor: CursorState; items: CompletionItem[] } | undefined;
// These counts let an asynchronous step see whether the writer has typed meanwhile.
let linksTyped = 0;
let lettersTyped = 0;
let keysTyped = 0;
/** True from an edit that inserts a letter until the cursor's move that follows it. */
let hasNewLetter = false;
/** The cursor states for which `openList` is telling VS Code to open the list. */
const opening = new Set<CursorState>();

type Request = Parameters<NonNullable<Middleware["provideCompletionItem"]>>;

/** The middleware for completion requests. */
export async function provideList(...[document, position, context, token, next]: Request) {
  const links = linksTyped;
  const cursor = { document, version: document.version, position };
  // VS Code reports a list that we open as one that the writer invoked. A fast typist may be in code or after
  // a list marker by now, where only an automatic request gets the empty answer that is wanted.
  const isAutomatic = opening.size > 0 && context.triggerKind === CompletionTriggerKind.Invoke;
  const triggerKind = isAutomatic ? CompletionTriggerKind.TriggerCharacter : context.triggerKind;
  const list = await next(document, position, { ...context, triggerKind }, token);
  if (links !== linksTyped || !list) return list;
  const items = Array.isArray(list) ? list : list.items;
  if (isAutomatic && items.length === 0) return withholdList(token);
  listed = { cursor, items };
  if (items.length > 0) {
    for (const item of items) item.command = acceptCommand(document, item.command);
    recordSuggestions(
      items.map((item) => ({ document, start: (item.range as Range).start, text: `${item.insertText}` })),
    );
    setHasList(true);
  } else if (context.triggerKind === CompletionTriggerKind.Invoke && readSettings().mode !== "list") {
    // VS Code will show its own words. In front of a word, Enter would join one of them to it, so Enter is
    // kept as a new line there.
    setHasList(document.getWordRangeAtPosition(position)?.start.isEqual(position) ?? false);
  }
  return list;
}

/**
 * Inserts the item with this number, and returns false if there is none. If the list is older than the text,
 * a new one is requested, so that the result does not depend on the writer's speed.
 */
export async function pick(client: LanguageClient | undefined, number: number): Promise<boolean> {
  const editor = servedEditor();
  // The list may belong to the Source Control box, which is never the active editor.
  if (!client || !editor || listed?.cursor.document !== editor.document) return false;
  const keysBefore = keysTyped;
  for (;;) {
    const cursor = cursorOf(editor);
    const items = isAt(listed?.cursor, cursor) ? listed?.items : await requestItems(client, cursor);
    // If the writer has typed on, it is too late to insert anything.
    if (keysTyped !== keysBefore) return true;
    // The server may have added a space meanwhile, which makes the items' ranges wrong.
    if (!isAt(cursor, cursorOf(editor))) continue;
    const item = items?.[number - 1];
    if (!item) return false;
    if ((await insert(editor, item)) || isAt(cursor, cursorOf(editor))) return true;
  }
}

/** Handles Tab while `nextword.isListPending` is set. Where there are no words, it is a plain Tab. */
export async function pickFirstOrTab(client: LanguageClient | undefined): Promise<void> {
  if (!(await pick(client, 1))) await commands.executeCommand("tab");
}

/** Returns false if VS Code rejects the edit, as it does when the document has changed. */
async function insert(editor: TextEditor, item: CompletionItem): Promise<boolean> {
  void commands.executeCommand("hideSuggestWidget");
  const text = new SnippetString().appendText(`${item.insertText}`);
  if (!(await editor.insertSnippet(text, atEachCursor(editor, item.range as Range)))) return false;
  if (item.command) await commands.executeCommand(item.command.command, ...(item.command.arguments ?? []));
  return true;
}

/**
 * The range to replace at each cursor. As when VS Code accepts an item, a cursor that is not in the same text
 * as the first one replaces nothing.
 */
function atEachCursor({ document, selection, selections }: TextEditor, range: Range): Range[] {
  const { start, end } = range;
  return selections.map(({ active }) => {
    const shift = active.character - selection.active.character;
    const moved = new Range(
      active.line,
      Math.max(start.character + shift, 0),
      active.line,
      end.character + shift,
    );
    return document.getText(moved) === document.getText(range) ? moved : new Range(active, active);
  });
}

/** Markdown All in One continues a bullet on Enter, but not over an open list. Our key binding calls it. */
export function detectMarkdownAllInOne(): void {
  const isInstalled = Boolean(extensions.getExtension("yzhang.markdown-all-in-one"));
  void commands.executeCommand("setContext", "nextword.hasAllInOne", isInstalled);
}

export function handleTextChange({ document, contentChanges, reason }: TextDocumentChangeEvent): void {
  const [change] = contentChanges;
  if (servedEditor()?.document !== document || !change) return;
  if (LINK_CHARACTERS.test(change.text)) {
    linksTyped += 1;
    opening.clear();
    setHasList(false);
  }
  // After an undo or a redo, an open list is about text that is gone.
  if (reason) void commands.executeCommand("hideSuggestWidget");
  hasNewLetter = !reason && LETTER.test(change.text);
}

/**
 * Opens the list after a typed letter. Only the kind of the cursor's move tells a typed letter from one that
 * a command wrote, such as Vim's `~`.
 */
export function handleCursorMove(
  { kind }: TextEditorSelectionChangeEvent,
  client: LanguageClient | undefined,
): void {
  const isTyped = kind === TextEditorSelectionChangeKind.Keyboard;
  if (isTyped) keysTyped += 1;
  if (isTyped && hasNewLetter && readSettings().mode === "list") void openAfterLetter(client);
  hasNewLetter = false;
}

/** Until the widget has caught up, its words are for the earlier text, and would overwrite the letter. */
async function openAfterLetter(client: LanguageClient | undefined): Promise<void> {
  const letter = ++lettersTyped;
  setIsPending(true);
  if (await reopenList(client)) await sleep(WIDGET_UPDATE_MS);
  if (letter === lettersTyped) setIsPending(false);
}

/**
 * Opens the list in list mode, after a pick or an edit by the server. After a space, VS Code opens it itself.
 */
export async function reopenList(client: LanguageClient | undefined): Promise<boolean> {
  await setImmediate(); // Otherwise the request would reach the server before the edit does.
  const editor = servedEditor();
  return client && editor && readSettings().mode === "list" ? openList(client, editor) : false;
}

/**
 * Opens the list if the server has words, and returns whether it has. If it has none, as in code, VS Code
 * would fill the list with the document's words.
 */
export async function openList(client: LanguageClient, editor: TextEditor): Promise<boolean> {
  const cursor = cursorOf(editor);
  if ((await requestItems(client, cursor)).length === 0) return false;
  if (isAt(cursor, cursorOf(editor))) {
    opening.add(cursor);
    await commands.executeCommand("editor.action.triggerSuggest", { auto: true });
    await setImmediate(); // This lets the request that the command caused reach `provideList`.
    opening.delete(cursor);
  }
  return true;
}

/**
 * Keeps a list that we asked for from opening. After an empty answer VS Code would show the document's words,
 * and "hideSuggestWidget" does nothing to a list that is not visible yet. So the request gets no answer until
 * VS Code cancels it, as it does when the next list is asked for.
 */
async function withholdList(token: CancellationToken): Promise<undefined> {
  if (!token.isCancellationRequested) await new Promise((resolve) => token.onCancellationRequested(resolve));
}

/** Makes an automatic request to the server directly, without showing the answer. */
async function requestItems(
  client: LanguageClient,
  { document, position }: CursorState,
): Promise<CompletionItem[]> {
  const where = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
  const answer = await client
    .sendRequest(CompletionRequest.type, { ...where, context: AUTOMATIC })
    .catch(() => null);
  if (!answer || !("items" in answer)) return [];
  const { items } = await client.protocol2CodeConverter.asCompletionResult(answer);
  for (const item of items) item.command = acceptCommand(document, item.command);
  return items;
}

function setIsPending(value: boolean): void {
  void commands.executeCommand("setContext", "nextword.isListPending", value);
}

function setHasList(value: boolean): void {
  void commands.executeCommand("setContext", "nextword.hasList", value);
}
