/** Opens the list in list mode, and tells the Enter key binding when the list is ours. */

import { commands, type TextDocumentChangeEvent, window } from "vscode";
import { CompletionRequest, CompletionTriggerKind, type Middleware } from "vscode-languageclient/node";
import type { Client } from "./client";
import { readSettings } from "./settings";

// Where VS Code's link and path completion takes over. Enter goes on accepting those.
const LINK_CHARACTERS = /[(/#]/;
// A word after a space needs no help: the space is the server's trigger character.
const FIRST_LETTER = /(^|[^\p{L}\p{M}\p{N} '’])\p{L}$|(^|[ \t])['’]\p{L}$|^[^\p{L}]*\p{L}$/u;

let hasList = false;

export const noteList: NonNullable<Middleware["provideCompletionItem"]> = async (
  document,
  position,
  context,
  token,
  next,
) => {
  const list = await next(document, position, context, token);
  if (list) setHasList((Array.isArray(list) ? list : list.items).length > 0);
  return list;
};

/** VS Code opens no list for a letter in Markdown, unless quick suggestions are on in every mode. */
export async function followTyping(event: TextDocumentChangeEvent, client: Client): Promise<void> {
  const { document, contentChanges, reason } = event;
  const { mode, languages } = readSettings();
  const change = contentChanges[0];
  if (!change || !languages.includes(document.languageId)) return;
  if (LINK_CHARACTERS.test(change.text)) setHasList(false);
  if (mode !== "list" || reason || change.text.length > 2) return;
  if (document !== window.activeTextEditor?.document) return;

  const cursor = change.range.start.translate(0, change.text.length);
  const before = document
    .lineAt(cursor.line)
    .text.slice(Math.max(0, cursor.character - 40), cursor.character);
  if (!change.text || !FIRST_LETTER.test(before)) return;
  // With no words from us, as in code, VS Code would fill the list with its own.
  const list = await client
    .sendRequest(CompletionRequest.type, {
      ...client.code2ProtocolConverter.asTextDocumentPositionParams(document, cursor),
      context: { triggerKind: CompletionTriggerKind.Invoked },
    })
    .catch(() => null);
  const editor = window.activeTextEditor;
  const isInSameWord =
    editor?.document === document && document.getWordRangeAtPosition(cursor)?.contains(editor.selection);
  if (list && "items" in list && list.items.length > 0 && isInSameWord) {
    await commands.executeCommand("editor.action.triggerSuggest", { auto: true });
  }
}

function setHasList(value: boolean): void {
  if (value !== hasList) void commands.executeCommand("setContext", "nextword.hasList", value);
  hasList = value;
}
