/** Opens the list in list mode, picks from it by number, and tells the key bindings when the list is ours. */

import { setImmediate } from "node:timers/promises";
import type {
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
  window,
} from "vscode";
import { CompletionRequest, type LanguageClient, type Middleware } from "vscode-languageclient/node";
import { acceptCommand, cursorOf, isAt, noteOffers, type Place } from "./accepting";
import { writingEditor } from "./documents";
import { readSettings } from "./settings";

// Where VS Code's link and path completion takes over. Enter goes on accepting those.
const LINK_CHARACTERS = /[(/#]/;
// VS Code does not let a letter be a trigger character.
const LETTER = /^\p{L}$/u;
const AUTOMATIC = { triggerKind: 2 } as const; // the protocol's TriggerCharacter

let listed: { place: Place; items: CompletionItem[] } | undefined;
let linksTyped = 0; // an answer that comes after one is about a list that has closed
let hasNewLetter = false; // from an edit until the cursor's move that follows it

type Request = Parameters<NonNullable<Middleware["provideCompletionItem"]>>;

export async function noteList(...[document, position, context, token, next]: Request) {
  const links = linksTyped;
  const place = { document, version: document.version, position };
  const list = await next(document, position, context, token);
  if (links !== linksTyped || !list) return list;
  const items = Array.isArray(list) ? list : list.items;
  listed = { place, items };
  if (items.length > 0) {
    for (const item of items) item.command = acceptCommand(document, item.command);
    noteOffers(
      items.map((item) => ({ document, start: (item.range as Range).start, text: `${item.insertText}` })),
    );
    setHasList(true);
  } else if (context.triggerKind === CompletionTriggerKind.Invoke && readSettings().mode !== "list") {
    // The list is VS Code's own. Still, in front of a word, Enter would glue one of its words to that one.
    setHasList(document.getWordRangeAtPosition(position)?.start.isEqual(position) ?? false);
  }
  return list;
}

/** Takes the item that shows `number`, and does nothing if there is none. */
export async function pick(number: number): Promise<void> {
  const editor = window.activeTextEditor;
  const item = listed?.items[number - 1];
  if (!editor || !item || !isAt(listed?.place, cursorOf(editor))) return;
  void commands.executeCommand("hideSuggestWidget");
  await editor.insertSnippet(
    new SnippetString().appendText(`${item.insertText}`),
    atEachCursor(editor, item.range as Range),
  );
  if (item.command) await commands.executeCommand(item.command.command, ...(item.command.arguments ?? []));
}

/** As with Tab, a cursor that does not stand in the same text as the first one replaces nothing. */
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
export function noteAllInOne(): void {
  const isInstalled = Boolean(extensions.getExtension("yzhang.markdown-all-in-one"));
  void commands.executeCommand("setContext", "nextword.hasAllInOne", isInstalled);
}

export function followEdit({ document, contentChanges, reason }: TextDocumentChangeEvent): void {
  const [change] = contentChanges;
  if (writingEditor()?.document !== document || !change) return;
  if (LINK_CHARACTERS.test(change.text)) {
    linksTyped += 1;
    setHasList(false);
  }
  // After an undo or a redo, an open list is about text that is gone.
  if (reason) void commands.executeCommand("hideSuggestWidget");
  hasNewLetter = !reason && LETTER.test(change.text);
}

/** Only the cursor's move tells a typed letter from one that a command wrote, such as Vim's `~`. */
export function followTyping(
  { kind }: TextEditorSelectionChangeEvent,
  client: LanguageClient | undefined,
): void {
  if (hasNewLetter && kind === TextEditorSelectionChangeKind.Keyboard) void reopenList(client);
  hasNewLetter = false;
}

/** In list mode, after a letter, a pick or an edit by the server. VS Code itself opens the list after a space. */
export async function reopenList(client: LanguageClient | undefined): Promise<void> {
  await setImmediate(); // or the request overtakes the edit
  const editor = writingEditor();
  if (client && editor && readSettings().mode === "list") await openList(client, editor);
}

/** Only if the server has words. With none, as in code, VS Code would fill the list with its own. */
export async function openList(client: LanguageClient, editor: TextEditor): Promise<void> {
  const place = cursorOf(editor);
  if (!(await hasWords(client, place)) || !isAt(place, cursorOf(editor))) return;
  await commands.executeCommand("editor.action.triggerSuggest", { auto: true });
  // A fast typist may have been further on by the time it opened.
  for (let now = cursorOf(editor); !isAt(place, now); now = cursorOf(editor)) {
    if (await hasWords(client, now)) return;
    if (isAt(now, cursorOf(editor))) return commands.executeCommand("hideSuggestWidget");
  }
}

async function hasWords(client: LanguageClient, { document, position }: Place): Promise<boolean> {
  const where = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
  const list = await client
    .sendRequest(CompletionRequest.type, { ...where, context: AUTOMATIC })
    .catch(() => null);
  return Boolean(list && "items" in list && list.items.length > 0);
}

function setHasList(value: boolean): void {
  void commands.executeCommand("setContext", "nextword.hasList", value);
}
