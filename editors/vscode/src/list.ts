/** Opens the list in list mode, and tells the Enter key binding when the list is ours. */

import { setImmediate } from "node:timers/promises";
import {
  CompletionTriggerKind,
  commands,
  extensions,
  type Position,
  type TextDocument,
  type TextDocumentChangeEvent,
  window,
} from "vscode";
import { CompletionRequest, type LanguageClient, type Middleware } from "vscode-languageclient/node";
import { isServed } from "./documents";
import { readSettings } from "./settings";

// Where VS Code's link and path completion takes over. Enter goes on accepting those.
const LINK_CHARACTERS = /[(/#]/;
const FIRST_LETTER = /(?<![\p{L}\p{M}\p{N}])\p{L}$/u;
const AFTER_WORDS = /\p{L}{2}.* \p{L}$/u;
const WORD_LOOK_BACK = 40;
const WORD_START = /^[\p{L}\p{N}]/u;
const OPEN_LINK = /(\]\([^)]*|[[\]]\[[^\]]*|[#@/]\S*)$/;
const LINK_LOOK_BACK = 200;

let hasList = false;
let linksTyped = 0; // an answer that comes after one is about a list that has closed
let lastTyped = "";

export async function noteList(
  client: LanguageClient,
  ...[document, position, context, token, next]: Parameters<NonNullable<Middleware["provideCompletionItem"]>>
) {
  const links = linksTyped;
  const { version } = document;
  const list = await next(document, position, context, token);
  if (links !== linksTyped || !list) return list;
  const items = Array.isArray(list) ? list : list.items;
  // A list that began as ours stays so when only snippets are left in it.
  const isNewRequest = context.triggerKind === CompletionTriggerKind.Invoke && readSettings().mode !== "list";
  if (items.length > 0) setHasList(true);
  else if (document.version !== version) void openList(client, document, position);
  else if (isBeforeWord(document, position)) setHasList(true);
  else if (isNewRequest) setHasList(false);
  return list;
}

/** The server may offer nothing there, and Enter would glue one of VS Code's own words to the next. */
function isBeforeWord(document: TextDocument, position: Position): boolean {
  const { text } = document.lineAt(position);
  const before = text.substring(position.character - LINK_LOOK_BACK, position.character);
  return WORD_START.test(text.slice(position.character)) && !OPEN_LINK.test(before);
}

/** Markdown All in One continues a bullet on Enter, but not over an open list. Our key binding calls it. */
export function noteAllInOne(): void {
  const isInstalled = Boolean(extensions.getExtension("yzhang.markdown-all-in-one"));
  void commands.executeCommand("setContext", "nextword.hasAllInOne", isInstalled);
}

/** The server's trigger character is the space. No letter can be one, so other words need this. */
export async function followTyping(event: TextDocumentChangeEvent, client: LanguageClient): Promise<void> {
  const { document, contentChanges, reason } = event;
  const change = contentChanges[0];
  if (!change || !isServed(document)) return;
  const isAfterSpace = lastTyped === " ";
  lastTyped = change.text;
  if (LINK_CHARACTERS.test(change.text)) {
    linksTyped += 1;
    setHasList(false);
  }
  if (readSettings().mode !== "list" || reason || change.text.length !== 1) return;

  const cursor = change.range.start.translate(0, 1);
  const before = document.lineAt(cursor).text.substring(cursor.character - WORD_LOOK_BACK, cursor.character);
  if (!FIRST_LETTER.test(before) || (isAfterSpace && AFTER_WORDS.test(before))) return;
  await setImmediate(); // or the request overtakes the edit
  await openList(client, document, cursor);
}

/** Only if the server has words. With none, as in code, VS Code would fill the list with its own. */
async function openList(client: LanguageClient, document: TextDocument, start: Position): Promise<void> {
  const links = linksTyped;
  const word = () => document.getWordRangeAtPosition(start);
  let version: number;
  let hasWords: boolean;
  // The server gives nothing for a request that later typing has overtaken, so that one is made again.
  do {
    version = document.version;
    const end = word()?.end;
    if (!end) return;
    hasWords = await offersWords(client, document, end);
  } while (!hasWords && version !== document.version);

  const editor = window.activeTextEditor;
  const isInSameWord = editor?.document === document && word()?.contains(editor.selection);
  if (hasWords && isInSameWord && links === linksTyped) {
    setHasList(true);
    await commands.executeCommand("editor.action.triggerSuggest", { auto: true });
  }
}

async function offersWords(
  client: LanguageClient,
  document: TextDocument,
  cursor: Position,
): Promise<boolean> {
  const place = client.code2ProtocolConverter.asTextDocumentPositionParams(document, cursor);
  const list = await client.sendRequest(CompletionRequest.type, place).catch(() => null);
  return Boolean(list && "items" in list && list.items.length > 0);
}

function setHasList(value: boolean): void {
  if (value !== hasList) void commands.executeCommand("setContext", "nextword.hasList", value);
  hasList = value;
}
