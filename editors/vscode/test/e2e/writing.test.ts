/** Keys, settings and kinds of document, with the server from this clone. Each test can run alone. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { Editor } from "./editor";
import { Machine, PROJECT, readJson, SERVER } from "./machine";
import { neighboursRequests, packNeighbour } from "./neighbour";
import { steps } from "./steps";
import { eventually, steadily } from "./waiting";

const CLOSING = "Minutes taken by Ottoline O'Brack-Water for the harbour committee.";

const machine = new Machine({
  "security.workspace.trust.enabled": false,
  "nextword.blockedWords": ["Marrowgate"],
});
let editor: Editor;
const step = steps(() => editor, startAfresh);

before(async () => {
  for (const name of ["draft.md", "SKILL.md", "review.prompt.md", "plain.txt"]) machine.write(name, "");
  machine.configure({});
  machine.write("book.ipynb", JSON.stringify({ cells: [], metadata: {}, nbformat: 4, nbformat_minor: 2 }));
  for (let week = 1; week <= 8; week++) {
    machine.write(`notes/${week}.md`, `We reached Zephyrine Bay.\n\nWe left Marrowgate.\n\n${CLOSING}\n`);
  }
  machine.write("journal/days.md", "We met Quillhaven there.\n\n".repeat(5));
  machine.write(machine.machineSettings, JSON.stringify({ "nextword.serverPath": SERVER }));
  const page = readFileSync(join(PROJECT, "docs", "editors.md"), "utf8");
  machine.write(join(machine.userSettings, "..", "keybindings.json"), /^\[$.*?^\]$/ms.exec(page)?.[0] ?? "");
  editor = await Editor.open(await machine.start([], [await packNeighbour(machine)]));
});

after(async () => {
  await editor?.close();
  await machine.stop();
});

async function startAfresh(): Promise<void> {
  await editor.openFile("draft.md");
  await editor.configure(machine, {});
  await editor.shows("status", /Suggestions are on.*Model: built in/s);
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

async function restart(): Promise<void> {
  const [old] = machine.languageServers();
  await editor.runCommand("nextword: Restart");
  await eventually(() => assert.ok(machine.languageServers().some((server) => server !== old)));
  await editor.shows("status", /Suggestions are on.*Model/s);
}

async function useListMode(): Promise<void> {
  machine.configure({ mode: "list" });
  await editor.listOpensAfter("Thank you very ", "much");
}

async function offers(text: string, word: string, isOffered: boolean): Promise<void> {
  await editor.listAfter(text, (rows) => assert.ok(rows.length > 0 && rows.includes(word) === isOffered));
}

step("no start, accept or Tab hands another provider an explicit request", async () => {
  await editor.configure(machine, { ghostConfidence: 1, ghostPause: 0 });
  await editor.write("Thank you very ");
  await restart();
  await editor.offersNothing();
  await editor.press("Control+Space");
  await editor.listsFirst("much");
  await editor.press("Tab");
  for (let word = 0; word < 2; word++) {
    await editor.offersNothing();
    await editor.press("Tab");
    await editor.shows("ghost", /\S/);
    await editor.press("Tab");
  }
  await editor.shows("text", /^Thank you very much.+\S$/);
  assert.ok(neighboursRequests(machine, "Automatic") > 0);
  assert.equal(neighboursRequests(machine, "Invoke"), 0);
  await editor.runCommand("Trigger Inline Suggestion");
  await eventually(() => assert.equal(neighboursRequests(machine, "Invoke"), 1));
});

step("pointing at ghost text asks no other provider, also in a language that the user adds", async () => {
  const point = async () => {
    await editor.ghostAfter("Thank you very m", /^uch/);
    await editor.page.locator(".ghost-text-decoration").first().hover();
  };
  const requests = () => neighboursRequests(machine, "Invoke");
  await editor.configure(machine, { languages: ["markdown", "plaintext"] });
  for (const name of ["plain.txt", "SKILL.md", "draft.md"]) {
    await editor.openFile(name);
    await point();
    const before = requests();
    await steadily(() => assert.equal(requests(), before));
    await editor.write("");
  }
  // The same gesture does reach the other provider for a user who asks for the toolbar.
  const before = requests();
  machine.configure({}, { "[markdown]": { "editor.inlineSuggest.showToolbar": "onHover" } });
  await eventually(async () => {
    await point();
    await eventually(() => assert.ok(requests() > before), 3);
  });
  await editor.page.mouse.move(0, 0);
});

step("Tab after an accept asks for the next word, and the next Tab takes it", async () => {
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

step("a pause brings a word that is not worth a fast typist's look", async () => {
  await editor.configure(machine, { typingSpeed: 300, ghostPause: 0 });
  await editor.write("Thank you very ");
  await editor.offersNothing();
  machine.configure({ typingSpeed: 300 });
  await editor.ghostAfter("Thank you very ", /^much/);
});

step("once the writer has typed on, Tab is theirs again", async () => {
  const text = await acceptThenDismiss("- ");
  await editor.press("Enter");
  await editor.shows("text", `${text}\n- `);
  await editor.offersNothing();
  await editor.press("Tab");
  await editor.shows("text", `${text}\n    - `);
});

step("each Ctrl+Right takes a whole word, and leaves the rest showing", async () => {
  await editor.ghostAfter("Minutes taken by Ott", /^oline O'Brack-Water for the/);
  let text = "Minutes taken by Ott";
  for (const word of ["oline", " O'Brack-Water", " for"]) {
    await editor.press("Control+ArrowRight");
    text += word;
    await editor.shows("text", text);
    await editor.shows("ghost", /^ \S/);
    await steadily(async () => assert.equal(await editor.text(), text), 0.3);
  }
});

step("where anything follows in the paragraph, Ctrl+Right moves on and writes nothing", async () => {
  for (const [after, expected] of [
    [" at noon", "We reached Zeph at| noon"],
    [".", "We reached Zeph.|"],
    ["\nat noon", "We reached Zeph\nat| noon"],
    ["\n- noon", "We reached Zephyrine|\n- noon"],
  ] as const) {
    await editor.write("");
    await editor.page.keyboard.insertText(`We reached ${after}`);
    await editor.press("Control+Home", ...Array(11).fill("ArrowRight"));
    await editor.type("Zeph");
    await editor.shows("ghost", /^yrine/);
    await editor.press("Control+ArrowRight");
    await editor.type("|");
    await editor.shows("text", expected);
  }
});

step("Shift+Enter and Shift+Tab over the list pick nothing", async () => {
  for (const [key, expected] of [
    ["Shift+Enter", "Thank you very m\n|"],
    ["Shift+Tab", "Thank you very m|"],
  ] as const) {
    await editor.listAfter("Thank you very m", (rows) => assert.equal(rows[0], "much"));
    await editor.press(key);
    await editor.type("|");
    await editor.shows("text", expected);
  }
});

step("in Vim's Normal mode, Tab writes nothing, and a changed letter opens no list", async () => {
  const text = await acceptThenDismiss("");
  await editor.press("F7");
  await editor.atColumn(text.length);
  await editor.press("Tab");
  await steadily(async () => assert.equal(await editor.text(), text));
  await editor.press("i");

  await useListMode();
  await editor.type("m");
  await editor.press("Escape", "F7");
  await editor.atColumn(16);
  await editor.press("Shift+Backquote");
  await editor.shows("text", "Thank you very M");
  await editor.offersNothing();
  await editor.press("i");
});

step("a word is corrected in whichever direction it was selected", async () => {
  for (const keys of [["Control+Shift+ArrowLeft"], ["Control+ArrowLeft", "Control+Shift+ArrowRight"]]) {
    await editor.write("It is neccessary");
    await editor.press(...keys, "Control+Space");
    await editor.listsFirst("necessary");
    await editor.press("Tab");
    await editor.shows("text", "It is necessary");
  }
});

step("in list mode, the manual's function keys pick, and a digit is a digit", async () => {
  await useListMode();
  const word = await editor.numbered(2);
  await editor.press("F2");
  await editor.shows("text", `Thank you very ${word}`);
  await editor.numbered(1);
  await editor.press("1");
  await editor.shows("text", `Thank you very ${word} 1`);
});

step("in list mode, Tabs after a pick insert no white space of their own", async () => {
  await useListMode();
  for (const delay of [0, 20, 60]) {
    await editor.write("Thank you very ");
    await editor.listsFirst("much");
    for (let count = 0; count < 8; count++) await editor.page.keyboard.press("Tab", { delay });
    await editor.type("x");
    await editor.shows("text", /^Thank you very much( \S+)+$/);
  }
});

step("several cursors get ghost text only if they stand in the same word", async () => {
  await editor.ghostAfter("We reached Zeph", /^yrine/);
  for (const [below, ghost] of [
    ["Now off to Zep", /^yrine.*yrine/],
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
  await useListMode();
  for (const start of ["- ", "We reached "]) {
    await editor.write("");
    const [server = 0] = machine.languageServers();
    assert.ok(server);
    process.kill(server, "SIGSTOP");
    await editor.type(`${start}Zeph`).finally(() => process.kill(server, "SIGCONT"));
    await editor.listsFirst("Zephyrine");
  }
});

step("a change of mode while the server starts leaves one server, and no message", async () => {
  const [old] = machine.languageServers();
  await editor.runCommand("nextword: Restart");
  const starting = await eventually(
    () => machine.languageServers().find((pid) => pid !== old) ?? assert.fail(),
  );
  process.kill(starting, "SIGSTOP");
  await useListMode().finally(
    () => machine.languageServers().includes(starting) && process.kill(starting, "SIGCONT"),
  );
  await eventually(() => assert.equal(machine.languageServers().length, 1));
  await editor.showsMessages();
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

step("a term with signs in it can be blocked, with no warning", async () => {
  await editor.write("We wrote it in (C++");
  await editor.runCommand("nextword: Never Suggest This Word");
  await eventually(async () => assert.equal(await editor.input.inputValue(), "C++"));
  await editor.press("Enter");
  await eventually(() =>
    assert.match(`${readJson(machine.userSettings)["nextword.blockedWords"]}`, /C\+\+$/),
  );
  await editor.showsMessages();
});

step("a word that cannot be blocked is refused with the reason, and not saved", async () => {
  await editor.runCommand("nextword: Never Suggest This Word");
  await editor.page.getByText("A phrase works too").waitFor();
  await editor.input.fill("syn*");
  await editor.press("Enter");
  await editor.inputMessage.getByText(/syn\*/).waitFor();
  await editor.press("Escape");
  assert.doesNotMatch(readFileSync(machine.userSettings, "utf8"), /syn\*/);
});

step("a command says why there is no suggestion", async () => {
  const explains = async (reason: RegExp) => {
    await editor.runCommand("nextword: Why Is There No Suggestion?");
    await eventually(async () => assert.match((await editor.messages()).join(), reason));
    await editor.runCommand("Notifications: Clear All Notifications");
  };
  await editor.write("~~~\nThank you very m");
  await explains(/\bcode\b/);
  await editor.openFile("plain.txt");
  await explains(/plaintext, which is not in the setting nextword\.languages/);
});

step("the status item names the keys, and counts what was accepted", async () => {
  await restart();
  await editor.shows("status", /Tab accepts the ghost text/);
  await editor.ghostAfter("Thank you very m", /^uch/);
  await editor.press("Tab");
  await editor.shows("status", /Suggestions accepted: 1\./);
});

step("languages and a typing speed can be chosen from the Settings screen", async () => {
  const follow = async (link: string) => {
    await editor.page.locator(".settings-editor").getByText(link, { exact: true }).click();
    await editor.page.locator(".quick-input-title").waitFor();
  };
  const saves = (name: string, value: unknown) =>
    eventually(() =>
      assert.deepEqual(readJson(join(machine.workspace, ".vscode", "settings.json"))[name], value),
    );
  await editor.configure(machine, { builtInModels: ["en"], typingSpeed: "auto" });
  await searchSettings("nextword.builtInModels,nextword.typingSpeed");
  await follow("Choose Languages");
  await editor.pick("Catalan");
  await editor.click("OK");
  await saves("nextword.builtInModels", ["ca", "en"]);
  await follow("Set a speed");
  await editor.input.fill("25");
  await editor.press("Enter");
  await saves("nextword.typingSpeed", 25);
  await editor.click(/^Close Modal Editor/);
  await editor.runCommand("Notifications: Clear All Notifications");
});

step("the status item names the languages in use", async () => {
  await editor.ghostAfter("Je ne sais pas pourq", /^uoi/);
  await editor.shows("status", /Languages in use:.*French/);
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

step("with inline suggestions off, the status item says so, and a click fixes it", async () => {
  machine.configure({}, { "editor.inlineSuggest.enabled": false });
  await editor.shows("status", /editor\.inlineSuggest\.enabled is off/);
  await editor.statusItem.click();
  await editor.click("Turn It On for This Language");
  await editor.shows("status", /Suggestions are on/);
  await editor.ghostAfter("Thank you very m", /^uch/);
});

async function searchSettings(name: string): Promise<void> {
  await editor.runCommand("Preferences: Open Remote Settings", false);
  await editor.page.locator(".settings-editor .suggest-input-container").click();
  await editor.press("ControlOrMeta+a");
  await editor.type(`@id:${name}`);
}

/** Types into the Settings screen, and pauses after each piece until VS Code has saved it. */
async function typeSetting(name: string, ...pieces: string[]): Promise<void> {
  await searchSettings(name);
  const field = editor.page.locator(`.setting-item-contents[data-key="${name}"] input[type="text"]`);
  await eventually(async () => assert.equal(await editor.page.locator(".setting-item-contents").count(), 1));
  let typed = "";
  for (const piece of pieces) {
    typed += piece;
    // The screen may redraw the field with its old value.
    await eventually(async () => {
      await field.fill(typed);
      await eventually(() => assert.equal(readJson(machine.machineSettings)[name], typed), 10);
    });
    await editor.showsMessages();
  }
  await editor.click(/^Close Modal Editor/);
}

step("a wrong network path gives one message after the typing, with the fix", async () => {
  await typeSetting("nextword.neuralPath", "/no", "/such", "-folder");
  await editor.showsMessages(/\/no\/such-folder/);
  await editor.clickInNotifications("Use the Default Network");
  await eventually(() => assert.equal("nextword.neuralPath" in readJson(machine.machineSettings), false));
  await editor.runCommand("Notifications: Clear All Notifications");
});

step("a wrong server path gives one message, and a right one in quotes gives none", async () => {
  await typeSetting("nextword.serverPath", '"/no', '"');
  await editor.showsMessages(/^nextword: nextword\.serverPath is neither/);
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
