/** Opens the list in list mode, picks from it by number, and tells the key bindings when the list is ours. */

import { setImmediate } from "node:timers/promises";
import type { CompletionItem, Range, TextDocumentChangeEvent, TextEditor } from "vscode";
import { CompletionTriggerKind, commands, extensions, SnippetString, window } from "vscode";
import { CompletionRequest, type LanguageClient, type Middleware } from "vscode-languageclient/node";
import { cursorOf, isAt, noteAccept, noteOffers, type Place } from "./accepting";
import { writingEditor } from "./documents";
import { readSettings } from "./settings";

// Where VS Code's link and path completion takes over. Enter goes on accepting those.
const LINK_CHARACTERS = /[(/#]/;
// VS Code lets neither a letter nor the space that a pick brings be a trigger character.
const LETTER_OR_PICK = /^\p{L}$|. $/u;
const AUTOMATIC = { triggerKind: 2 } as const; // the protocol's TriggerCharacter

let listed: { place: Place; items: CompletionItem[] } | undefined;
let linksTyped = 0; // an answer that comes after one is about a list that has closed

type Request = Parameters<NonNullable<Middleware["provideCompletionItem"]>>;

export async function noteList(...[document, position, context, token, next]: Request) {
  const links = linksTyped;
  const place = { document, version: document.version, position };
  const list = await next(document, position, context, token);
  if (links !== linksTyped || !list) return list;
  const items = Array.isArray(list) ? list : list.items;
  listed = { place, items };
  if (items.length > 0) {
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
  await editor.insertSnippet(new SnippetString().appendText(`${item.insertText}`), item.range as Range);
  noteAccept();
}

/** Markdown All in One continues a bullet on Enter, but not over an open list. Our key binding calls it. */
export function noteAllInOne(): void {
  const isInstalled = Boolean(extensions.getExtension("yzhang.markdown-all-in-one"));
  void commands.executeCommand("setContext", "nextword.hasAllInOne", isInstalled);
}

export async function followTyping(event: TextDocumentChangeEvent, client: LanguageClient): Promise<void> {
  const [editor, change] = [writingEditor(), event.contentChanges[0]];
  if (editor?.document !== event.document || !change) return;
  if (LINK_CHARACTERS.test(change.text)) {
    linksTyped += 1;
    setHasList(false);
  }
  if (readSettings().mode !== "list" || event.reason || !LETTER_OR_PICK.test(change.text)) return;
  const place = { ...cursorOf(editor), position: change.range.start.translate(0, change.text.length) };
  await setImmediate(); // or the request overtakes the edit
  await openList(client, editor, place);
}

/** Only if the server has words. With none, as in code, VS Code would fill the list with its own. */
export async function openList(client: LanguageClient, editor: TextEditor, place = cursorOf(editor)) {
  if (!(await hasWords(client, place)) || !isAt(place, cursorOf(editor))) return;
  await commands.executeCommand("editor.action.triggerSuggest", { auto: true });
  // A fast typist may have been further on by the time it opened.
  const now = cursorOf(editor);
  if (isAt(place, now) || (await hasWords(client, now))) return;
  if (isAt(now, cursorOf(editor))) await commands.executeCommand("hideSuggestWidget");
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
