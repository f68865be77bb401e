/**
 * Knows when the cursor stands straight after an accept, where Tab asks for a word and inserts no white space.
 * A second Tab can come before the extension hears of the first. So the key bindings that accept also set
 * the context `nextword.isAfterAccept` themselves, and the extension clears it once the writer does something else.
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

export type Place = { document: TextDocument; version: number; position: Position };
/** Ghost text, or a word of the list. */
export type Offer = { document: TextDocument; start: Position; text: string };

let offers: Offer[] = [];
let accepted: Place | undefined;

export function noteOffers(newest: Offer[]): void {
  offers = newest;
}

/** What a suggestion runs once it is accepted, by a key or the mouse. It carries the server's own command. */
export function acceptCommand(document: TextDocument, attached: Command | undefined): Command {
  return { command: "nextword.afterAccept", title: "Accept", arguments: [`${document.uri}`, attached] };
}

/** `uri` tells an accept in the Source Control box, which is never the active editor. */
export function noteAccept(uri?: string): void {
  const editor = window.activeTextEditor;
  if (editor && (!uri || uri === `${editor.document.uri}`)) setAccepted(cursorOf(editor));
}

/** While an offer may be showing, the context stays: clearing it could cross with the next accept. */
export function followCursor(): void {
  const editor = window.activeTextEditor;
  if (!accepted || (editor && isAt(accepted, cursorOf(editor)))) return;
  if (!editor || offers.every((offer) => restOf(offer, editor) === undefined)) setAccepted(undefined);
}

/** Tab, while the context is set and nothing is on offer. */
export async function offerNextWord<T>(
  client: T | undefined,
  ask: (client: T, editor: TextEditor) => unknown,
) {
  const editor = window.activeTextEditor;
  if (editor && isAt(accepted, cursorOf(editor))) return client && ask(client, editor);
  setAccepted(undefined);
  await commands.executeCommand("tab");
}

/** What is left of an offer, if the text up to the cursor is the start of it. */
export function restOf(offer: Offer, { document, selection }: TextEditor): string | undefined {
  if (offer.document !== document || selection.active.isBefore(offer.start)) return undefined;
  const typed = document.getText(new Range(offer.start, selection.active));
  return offer.text.startsWith(typed) ? offer.text.slice(typed.length) : undefined;
}

export function cursorOf({ document, selection }: TextEditor): Place {
  return { document, version: document.version, position: selection.active };
}

export function isAt(place: Place | undefined, { document, version, position }: Place): boolean {
  return place?.document === document && place.version === version && place.position.isEqual(position);
}

function setAccepted(place: Place | undefined): void {
  accepted = place;
  void commands.executeCommand("setContext", "nextword.isAfterAccept", place !== undefined);
}
