/** A new user on a Mac, in a folder that they have not trusted, who follows the walkthrough step by step. */

import assert from "node:assert/strict";
import { after, before } from "node:test";
import { Editor } from "./editor";
import { Machine, OPEN_WALKTHROUGH, readJson, SERVER } from "./machine";
import { steps } from "./steps";
import { eventually, steadily } from "./waiting";

// In a browser, VS Code takes its key bindings from the system that the browser names.
const MAC =
  "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 Chrome/140.0.0.0 Safari/537.36";

const machine = new Machine({ "nextword.typingSpeed": undefined });
let editor: Editor;
const step = steps(() => editor);

before(async () => {
  machine.write("draft.md", "");
  machine.write(
    machine.machineSettings,
    JSON.stringify({ "nextword.serverPath": SERVER, [OPEN_WALKTHROUGH]: true }),
  );
  // VS Code accepts a setting in both of these forms.
  const nested = {
    nextword: { autoCorrect: true, shortForms: { saw: "missed" }, serverPath: "/no/such/server" },
  };
  machine.configure({}, { ...nested, "nextword.autoCorrect": true, "nextword.shortForms": { We: "They" } });
  editor = await Editor.open(await machine.start(), { width: 1400, height: 800 }, MAC);
  await editor.click(/^No, I don't trust the authors/);
});

after(async () => {
  await editor?.close();
  await machine.stop();
});

/** Types on a new line at the end of the sample note. */
async function typeLine(text: string): Promise<void> {
  await editor.page.locator(".editor-instance .monaco-editor").click();
  await editor.press("Meta+ArrowDown", "Enter");
  await editor.type(text);
}

async function follow(title: string, button: string): Promise<void> {
  await editor.page.locator(".getting-started-step", { hasText: title }).click();
  await editor.click(button);
}

step("the walkthrough opens, and its sample note gives ghost text with the default settings", async () => {
  await follow("Try it on a sample note", "Open a Sample Note");
  await editor.showsMessages(/nextword is ready.*Tab/);
  await editor.type("Thank you very m");
  await editor.shows("ghost", /^uch/);
  await editor.press("Tab");
  await editor.shows("text", /\nThank you very much\S*$/);
  await typeLine("The ferry l");
  await editor.shows("ghost", /^eaves/);
});

step("an untrusted folder neither turns on autocorrect nor adds a short form", async () => {
  await typeLine("We saw teh house ");
  await editor.shows("text", /\nWe saw teh house $/);
  await steadily(async () => assert.match(await editor.text(), /\nWe saw teh house $/));
});

step("the walkthrough turns on autocorrect", async () => {
  await follow("Turn on autocorrect", "Turn On Autocorrect");
  await eventually(() => assert.equal(readJson(machine.userSettings)["nextword.autoCorrect"], true));
  await eventually(async () => {
    await typeLine("We saw somethign ");
    await editor.shows("text", /\nWe saw something $/, 3);
  });
});

step("the walkthrough turns on the list, where Cmd or Ctrl and a number picks", async () => {
  await follow("Pick words from a list", "Use the List");
  for (const key of ["Meta+1", "Control+1"]) {
    // The server restarts, and the walkthrough may take the focus once more.
    await eventually(async () => {
      await typeLine("It is necces");
      await editor.listsFirst("necessary", 3);
    });
    await editor.press(key);
    await editor.shows("text", /\nIt is necessary$/);
  }
});

step("a later start has no greeting", async () => {
  const tab = editor.page.locator(".tab", { hasText: /Walkthrough|Welcome/ });
  await tab.click();
  await tab.getByRole("button", { name: /^Close/ }).click();
  await tab.waitFor({ state: "detached" });
  // Unlike the browser's reload, this command saves which editors are open.
  await editor.press("F1");
  await editor.input.fill(">Developer: Reload Window");
  await Promise.all([editor.page.waitForEvent("load"), editor.pick("Developer: Reload Window")]);
  await editor.openFile("draft.md");
  await editor.shows("status", /Suggestions are on.*Model/s);
  await editor.showsMessages();
  assert.equal(await tab.count(), 0);
});
