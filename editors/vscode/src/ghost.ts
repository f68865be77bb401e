/** Asks for ghost text, and lets Ctrl+Right take a whole word of it. */

import {
  commands,
  InlineCompletionTriggerKind,
  type Position,
  type TextDocument,
  type TextEditor,
  window,
} from "vscode";
import { InlineCompletionRequest, type LanguageClient, type Middleware } from "vscode-languageclient/node";
import { acceptCommand, cursorOf, isAt, noteOffers, type Offer, type Place, restOf } from "./accepting";

// Without both, the trigger command is an explicit request to every provider, and hands Copilot the text.
const ONLY_US = { providerId: "nextword.nextword:*", explicit: false };
// A line that does not continue the paragraph above it: an empty one, a list item or a heading.
const NEW_BLOCK = /^[\s>]*($|([-*+]|\d+[.)]|#+)(\s|$))/;

let ghost: Offer | undefined;
let askedAt: Place | undefined;

type Request = Parameters<NonNullable<Middleware["provideInlineCompletionItems"]>>;

export async function noteGhost(...[document, position, context, token, next]: Request) {
  const isAsked = isAt(askedAt, { document, version: document.version, position });
  const triggerKind = isAsked ? InlineCompletionTriggerKind.Invoke : context.triggerKind;
  const answer = await next(document, position, { ...context, triggerKind }, token);
  if (token.isCancellationRequested) return answer;

  const [item] = (Array.isArray(answer) ? answer : answer?.items) ?? [];
  if (item?.range?.isEmpty === false) {
    // A correction, which ghost text cannot show. The list leads with it.
    void commands.executeCommand("editor.action.triggerSuggest");
    return [];
  }
  if (item) {
    item.command = acceptCommand(document, item.command);
    ghost = { document, start: position, text: `${item.insertText}` };
    noteOffers([ghost]);
  }
  // For the key bindings of Ctrl+Right.
  const kind = item && (endsParagraph(document, position) ? "atEnd" : "beforeText");
  void commands.executeCommand("setContext", "nextword.ghost", kind);
  return answer;
}

/** Anywhere else, a writer who presses Ctrl+Right means to move over what follows. */
function endsParagraph(document: TextDocument, { line, character }: Position): boolean {
  const nextLine = line + 1 < document.lineCount ? document.lineAt(line + 1).text : "";
  return !document.lineAt(line).text.slice(character).trim() && NEW_BLOCK.test(nextLine);
}

/** Asks as typing does. */
export async function refreshGhost(): Promise<void> {
  await commands.executeCommand("editor.action.inlineSuggest.trigger", ONLY_US);
}

/** Asks for the best next word, however unsure. Only our server is told that the request is explicit. */
export async function askForGhost(client: LanguageClient, editor: TextEditor): Promise<void> {
  const place = cursorOf(editor);
  if (isAt(askedAt, place)) return;
  askedAt = place;
  // VS Code makes an automatic request only once for a place, unless the provider is a new one.
  const feature = client.getFeature(InlineCompletionRequest.method);
  const documentSelector = client.clientOptions.documentSelector ?? null;
  feature?.clear();
  feature?.register({ id: "ghost", registerOptions: { documentSelector } });
  await refreshGhost();
  if (askedAt === place) askedAt = undefined;
}

/** What is left of the last ghost text, if the cursor is in it. */
export function restOfGhost(editor: TextEditor): string {
  return (ghost && restOf(ghost, editor)) ?? "";
}

/** Follows VS Code's own command, which stops after a bare space, and at an apostrophe or a hyphen. */
export async function finishWord(): Promise<void> {
  const editor = window.activeTextEditor;
  const shown = ghost;
  let version: number | undefined;
  while (editor && shown && version !== editor.document.version && /^\S/.test(restOf(shown, editor) ?? "")) {
    version = editor.document.version;
    await commands.executeCommand("editor.action.inlineSuggest.acceptNextWord");
  }
}
