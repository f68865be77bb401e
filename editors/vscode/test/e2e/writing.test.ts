/** Keys, settings and kinds of document, with the server from this clone. Each test can run alone. */

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before } from "node:test";
import { Editor } from "./editor";
import { EXTENSION, Machine, readJson } from "./machine";
import { packNeighbour } from "./neighbour";
import { steps } from "./steps";
import { eventually, steadily } from "./waiting";

const SERVER = join(EXTENSION, "..", "..", ".venv", "bin", "nextword");
const CLOSING = "Minutes taken by Ottoline Brackwater for the harbour committee.";

const machine = new Machine({
  "security.workspace.trust.enabled": false,
  "nextword.blockedWords": ["Marrowgate"],
});
let editor: Editor;
const step = steps(() => editor, startAfresh);

before(async () => {
  for (const name of ["draft.md", "SKILL.md", "review.prompt.md"]) machine.write(name, "");
  machine.write("book.ipynb", JSON.stringify({ cells: [], metadata: {}, nbformat: 4, nbformat_minor: 2 }));
  for (let week = 1; week <= 8; week++) {
    machine.write(`notes/${week}.md`, `We reached Zephyrine Bay.\n\nWe left Marrowgate.\n\n${CLOSING}\n`);
  }
  machine.write("journal/days.md", "We met Quillhaven there.\n\n".repeat(5));
  machine.write(machine.machineSettings, JSON.stringify({ "nextword.serverPath": SERVER }));
  editor = await Editor.open(await machine.start([], [await packNeighbour(machine)]));
});

after(async () => {
  await editor?.close();
  await machine.stop();
});

async function startAfresh(): Promise<void> {
  machine.configure({});
  await editor.openFile("draft.md");
  await editor.shows("status", /Suggestions are on.*the one that nextword comes with/s);
}

/** Leaves the cursor after an accept, with no ghost text showing. */
async function acceptThenDismiss(start: string): Promise<string> {
  await editor.ghostAfter(`${start}Thank you very m`, /^uch/);
  await editor.press("Tab");
  await editor.shows("text", /very much/);
  await eventually(async () => {
    await editor.press("Escape");
    await steadily(async () => assert.equal(await editor.ghost(), ""), 0.5);
  });
  return editor.text();
}

async function offers(text: string, word: string, isOffered: boolean): Promise<void> {
  await editor.listAfter(text, (rows) => assert.ok(rows.length > 0 && rows.includes(word) === isOffered));
}

step("Tab after an accept asks for the next word, and the next Tab takes it", async () => {
  machine.configure({ ghostConfidence: 0.6 });
  const text = await acceptThenDismiss("- ");
  await editor.press("Tab");
  await editor.shows("ghost", /\S/);
  const ghost = await editor.ghost();
  assert.equal(await editor.text(), text);
  await editor.press("Tab");
  await editor.shows("text", text + ghost);
});

step("Tabs in quick succession insert no white space", async () => {
  for (const delay of [0, 20, 60]) {
    await editor.ghostAfter("Thank you very m", /^uch/);
    for (let count = 0; count < 8; count++) await editor.page.keyboard.press("Tab", { delay });
    await editor.type("|");
    await editor.shows("text", /^Thank you very much\S*( [^\s|]\S*)*\|$/);
  }
});

step("neither a start nor an accept asks for an unsure word", async () => {
  machine.configure({ ghostConfidence: 1 });
  await editor.write("Thank you very ");
  const [old] = machine.languageServers();
  await editor.runCommand("nextword: Restart");
  await eventually(() => assert.ok(machine.languageServers().some((server) => server !== old)));
  await editor.shows("status", /Suggestions are on.*Model/s);
  await editor.offersNothing();
  await editor.write("Thank you very ");
  await editor.runCommand("Trigger Inline Suggestion");
  await editor.shows("ghost", /^much/);
  await editor.press("Tab");
  await editor.shows("text", /^Thank you very much/);
  await editor.offersNothing();
});

step("once the writer has typed on, Tab is theirs again", async () => {
  const text = await acceptThenDismiss("- ");
  await editor.press("Enter");
  await editor.shows("text", `${text}\n- `);
  await editor.offersNothing();
  await editor.press("Tab");
  await editor.shows("text", `${text}\n    - `);
});

step("Ctrl+Right takes a word and leaves the rest showing", async () => {
  await editor.ghostAfter("Minutes taken by Ott", /^oline Brackwater/);
  const rest = (await editor.ghost()).slice("oline".length);
  await editor.press("Control+ArrowRight");
  await editor.shows("text", "Minutes taken by Ottoline");
  await steadily(async () => assert.equal(await editor.ghost(), rest));
});

step("several cursors get ghost text only if they stand in the same word", async () => {
  await editor.ghostAfter("We reached Zeph", /^yrine/);
  for (const [below, ghost] of [
    ["We reached Zep", /^yrine.*yrine/],
    ["We reached gov", /^$/],
  ] as const) {
    await editor.write("We reached Zep");
    await editor.press("Shift+Enter");
    await editor.type(below);
    await editor.press("Control+Home", "End", "Shift+Alt+ArrowDown");
    await editor.type("h");
    await editor.shows("text", `We reached Zeph\n${below}h`);
    await editor.shows("ghost", ghost);
    await steadily(async () => assert.match(await editor.ghost(), ghost));
  }
});

step("Enter over a list that was opened before a word makes a new line", async () => {
  await editor.write("Please today");
  await editor.press("Control+ArrowLeft", "Control+Space");
  await eventually(async () => assert.notDeepEqual(await editor.rows(), []));
  await editor.press("Enter");
  await editor.shows("text", "Please \ntoday");
});

step("with Markdown All in One, Enter over an open list continues a bullet", async () => {
  await editor.listAfter("- Thank you very ", (rows) => assert.equal(rows[0], "much"));
  await editor.press("Enter");
  await editor.shows("text", "- Thank you very \n- ");
});

step("in list mode, the list opens for a typist who outruns the server", async () => {
  machine.configure({ mode: "list" });
  await eventually(async () => {
    await editor.write("Thank you very ");
    await editor.listsFirst("much", 3);
  });
  for (const start of ["- ", "We reached "]) {
    await editor.write("");
    const [server = 0] = machine.languageServers();
    assert.ok(server);
    process.kill(server, "SIGSTOP");
    await editor.type(`${start}Zeph`).finally(() => process.kill(server, "SIGCONT"));
    await editor.listsFirst("Zephyrine");
  }
});

step("a folder's blocked words add to the user's", async () => {
  await offers("We reached Z", "Zephyrine", true);
  machine.configure({ blockedWords: ["Zephyrine"] });
  await offers("We reached Z", "Zephyrine", false);
  await offers("We left Mar", "Marrowgate", false);
});

step("blocking a phrase keeps a word that another window has just blocked", async () => {
  const others = { ...readJson(machine.userSettings), "nextword.blockedWords": ["Marrowgate", "Other"] };
  await editor.write("Anne Vandersnoot");
  await editor.press("Shift+Home");
  await editor.runCommand("nextword: Never Suggest This Word");
  await eventually(async () => assert.equal(await editor.input.inputValue(), "Anne Vandersnoot"));
  machine.write(machine.userSettings, JSON.stringify(others));
  await editor.press("Enter");
  const expected = ["Marrowgate", "Other", "Anne Vandersnoot"];
  await eventually(() => assert.deepEqual(readJson(machine.userSettings)["nextword.blockedWords"], expected));
});

step("an excluded folder is not learned from", async () => {
  await offers("We met Qui", "Quillhaven", true);
  machine.configure({ exclude: ["journal/**"] });
  await offers("We met Qui", "Quillhaven", false);
});

step("skills and prompts are Markdown", async () => {
  for (const name of ["SKILL.md", "review.prompt.md"]) {
    await editor.openFile(name);
    await editor.ghostAfter("Thank you very m", /^uch/);
    assert.deepEqual(await editor.rows(), []);
    await editor.write(""); // or the server learns that the line ends there
  }
});

step("a virtual file gets suggestions, and a document that gets none says why", async () => {
  await editor.runCommand("Open a Virtual File");
  await editor.page.locator('.monaco-editor[data-uri^="vscode-vfs:"]').waitFor();
  await editor.ghostAfter("Thank you very m", /^uch/);
  await editor.write("");
  await editor.runCommand("Show an Old Version");
  await editor.shows("status", /No suggestions here/);
});

step("with inline suggestions off, the status item says so, and a click mends it", async () => {
  machine.configure({}, { "editor.inlineSuggest.enabled": false });
  await editor.shows("status", /editor\.inlineSuggest\.enabled is off/);
  await editor.statusItem.click();
  await editor.click("Turn It On for This Language");
  await editor.shows("status", /Suggestions are on/);
  await editor.ghostAfter("Thank you very m", /^uch/);
});

/** Types into the Settings screen, and pauses after each piece until VS Code has saved it. */
async function typeSetting(name: string, ...pieces: string[]): Promise<void> {
  await editor.runCommand("Preferences: Open Remote Settings", false);
  await editor.page.locator(".settings-editor .suggest-input-container").click();
  await editor.press("ControlOrMeta+a");
  await editor.type(`@id:${name}`);
  const field = editor.page.locator(`.setting-item-contents[data-key="${name}"] input[type="text"]`);
  await eventually(async () => assert.equal(await editor.page.locator(".setting-item-contents").count(), 1));
  await field.fill("");
  let typed = "";
  for (const piece of pieces) {
    await field.pressSequentially(piece);
    typed += piece;
    await eventually(() => assert.equal(readJson(machine.machineSettings)[name], typed));
    await editor.showsMessages();
  }
  await editor.click(/^Close Modal Editor/);
}

step(
  "a wrong model path gives one message after the typing, and the status item offers the mend",
  async () => {
    await typeSetting("nextword.modelPath", "/no", "/such", ".sqlite");
    await editor.showsMessages(/^nextword: There is no such file.*\/no\/such\.sqlite/);
    await editor.runCommand("Notifications: Clear All Notifications");
    await editor.statusItem.click();
    await editor.click("Use the Default Model");
    await editor.shows("status", /Suggestions are on/);
    assert.equal("nextword.modelPath" in readJson(machine.machineSettings), false);
  },
);

step("a wrong server path gives one message, and a right one in quotes gives none", async () => {
  await typeSetting("nextword.serverPath", '"/no', '"');
  await editor.showsMessages(/^nextword: There is no such file.*serverPath/);
  await editor.page.getByRole("button", { name: "Use the Bundled Server" }).waitFor();
  await editor.runCommand("Notifications: Clear All Notifications");
  await typeSetting("nextword.serverPath", `"${SERVER.slice(0, -4)}`, `${SERVER.slice(-4)}"`);
  await editor.ghostAfter("Thank you very m", /^uch/);
  await editor.showsMessages();
});

step("a notebook's Markdown cell gets suggestions", async () => {
  await editor.page.locator(".explorer-folders-view .monaco-list-row", { hasText: "book.ipynb" }).dblclick();
  await editor.page.locator(".notebook-toolbar-container").getByText("Markdown").click();
  await editor.page.locator('.monaco-editor[data-uri^="vscode-notebook-cell:"]').click();
  await eventually(async () => {
    await editor.press("ControlOrMeta+a", "Delete");
    await editor.type("Thank you very m");
    await editor.shows("ghost", /^uch/, 5);
  });
});
