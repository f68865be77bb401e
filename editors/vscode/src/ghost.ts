/**
 * Ghost text, which VS Code calls inline completions. This module sees each request and answer, asks for
 * ghost text when VS Code would not, and lets Ctrl+Right accept a whole word.
 */

import {
  commands,
  InlineCompletionTriggerKind,
  type Position,
  type TextDocument,
  type TextEditor,
  window,
} from "vscode";
import { InlineCompletionRequest, type LanguageClient, type Middleware } from "vscode-languageclient/node";
import {
  acceptCommand,
  type CursorState,
  cursorOf,
  isAt,
  recordSuggestions,
  type Suggestion,
  untypedPart,
} from "./accepting";

// The arguments of VS Code's trigger command. Without both, it sends an explicit request to every provider,
// and so hands the text to extensions such as Copilot even where they are turned off.
const OUR_PROVIDER_ONLY = { providerId: "nextword.nextword:*", explicit: false };
// A line that does not continue the paragraph above it: an empty one, a list item or a heading.
const NEW_BLOCK = /^[\s>]*($|([-*+]|\d+[.)]|#+)(\s|$))/;

let ghost: Suggestion | undefined;
let askedAt: CursorState | undefined;

type Request = Parameters<NonNullable<Middleware["provideInlineCompletionItems"]>>;

/** The middleware for inline completions. It marks a request from `askForGhost` as explicit. */
export async function provideGhostText(...[document, position, context, token, next]: Request) {
  const isAsked = isAt(askedAt, { document, version: document.version, position });
  const triggerKind = isAsked ? InlineCompletionTriggerKind.Invoke : context.triggerKind;
  const answer = await next(document, position, { ...context, triggerKind }, token);
  if (token.isCancellationRequested) return answer;

  const [item] = (Array.isArray(answer) ? answer : answer?.items) ?? [];
  if (item?.range?.isEmpty === false) {
    // The item replaces typed text, which ghost text cannot show. Open the list, where it comes first.
    void commands.executeCommand("editor.action.triggerSuggest");
    return [];
  }
  if (item) {
    item.command = acceptCommand(document, item.command);
    ghost = { document, start: position, text: `${item.insertText}` };
    recordSuggestions([ghost]);
  }
  // This context key decides whether Ctrl+Right accepts a word or moves the cursor.
  const kind = item && (endsParagraph(document, position) ? "atEnd" : "beforeText");
  void commands.executeCommand("setContext", "nextword.ghost", kind);
  return answer;
}

/** Whether no text follows in this paragraph. If some does, Ctrl+Right is meant to move over it. */
function endsParagraph(document: TextDocument, { line, character }: Position): boolean {
  const nextLine = line + 1 < document.lineCount ? document.lineAt(line + 1).text : "";
  return !document.lineAt(line).text.slice(character).trim() && NEW_BLOCK.test(nextLine);
}

/** Makes an automatic request for ghost text, as a typed key does. */
export async function refreshGhost(): Promise<void> {
  await commands.executeCommand("editor.action.inlineSuggest.trigger", OUR_PROVIDER_ONLY);
}

/** Asks for the best next word, however unsure. Only our server is told that the request is explicit. */
export async function askForGhost(client: LanguageClient, editor: TextEditor): Promise<void> {
  const cursor = cursorOf(editor);
  if (isAt(askedAt, cursor)) return;
  askedAt = cursor;
  // VS Code caches an automatic request for each position. Registering the provider again discards that
  // cache.
  const feature = client.getFeature(InlineCompletionRequest.method);
  const documentSelector = client.clientOptions.documentSelector ?? null;
  feature?.clear();
  feature?.register({ id: "ghost", registerOptions: { documentSelector } });
  await refreshGhost();
  if (askedAt === cursor) askedAt = undefined;
}

/** The untyped part of the latest ghost text, or "" if the cursor is not in it. */
export function untypedGhostText(editor: TextEditor): string {
  return (ghost && untypedPart(ghost, editor)) ?? "";
}

/**
 * Accepts the rest of the current word. Ctrl+Right runs this after VS Code's own "accept next word", which
 * stops after a leading space, and at an apostrophe or a hyphen.
 */
export async function finishWord(): Promise<void> {
  const editor = window.activeTextEditor;
  const shown = ghost;
  let version: number | undefined;
  while (
    editor &&
    shown &&
    version !== editor.document.version &&
    /^\S/.test(untypedPart(shown, editor) ?? "")
  ) {
    version = editor.document.version;
    await commands.executeCommand("editor.action.inlineSuggest.acceptNextWord");
  }
}
