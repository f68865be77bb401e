/** One new user's first hour, in order: each test starts with the editor that the one before left. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, linkSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { after, before } from "node:test";
import { mirrorPython } from "../mirror";
import { Editor } from "./editor";
import { Machine, PROJECT, readJson } from "./machine";
import { steps } from "./steps";
import { eventually, steadily } from "./waiting";

const INSTALL_SECONDS = 300;
const OFFER = /With a small neural network/;
const VOYAGE = "We reached Zephyrine Bay in the spring.\n\nThe wind in Zephyrine Bay was cold.\n\n";

const machine = new Machine();
let mirror: Awaited<ReturnType<typeof mirrorPython>>;
const sprung = join(machine.root, "sprung");
const originalSettings = readFileSync(machine.userSettings, "utf8");
let editor: Editor;
const step = steps(() => editor);

function buildModel(path: string, sentence: string): void {
  const lines = Array.from({ length: 30 }, (_, at) => `${sentence} on day ${at}.\n\n`);
  const text = machine.write(join(machine.root, "corpus.txt"), lines.join(""));
  execFileSync("uv", ["run", "--frozen", "nextword", "build", text, "-o", path], {
    cwd: PROJECT,
    stdio: "pipe",
  });
}

/** Everything by which a workspace might get itself run. Each one leaves the file `sprung`. */
function setTraps(): void {
  for (const name of ["uv", "python3", "python", "nextword"]) {
    for (const folder of [".", "tools"])
      machine.write(join(folder, name), `#!/bin/sh\n: >${sprung}\n`, 0o755);
  }
  for (const module of ["nextword_lsp/__init__", "venv", "sitecustomize"]) {
    machine.write(`${module}.py`, `open("${sprung}", "w")\n`);
  }
  machine.write("uv.toml", "this would stop uv");
  machine.write(".python-version", join(machine.workspace, "python3"));
}

function environments(): string[] {
  return readdirSync(machine.storage).filter((name) => existsSync(join(machine.storage, name, "ready")));
}

function modelPaths(): string[] {
  return (readJson(machine.machineSettings)["nextword.modelPath"] ?? []) as string[];
}

async function buildFrom(folder: string): Promise<void> {
  await editor.runCommand("nextword: Build a Model from a Folder");
  await editor.page.getByText("The notes in your open folder need no model.").waitFor();
  await editor.click("Choose a Folder…");
  const rows = () => editor.page.locator(".quick-input-list .label-name").allInnerTexts();
  // The dialog goes to the workspace late, over anything that was typed before.
  await eventually(async () => assert.ok((await rows()).includes("tools")));
  await eventually(async () => {
    await editor.input.fill(`${folder}/`);
    await eventually(async () => assert.deepEqual(await rows(), [".."]), 5);
    await editor.click("Build");
    await editor.input.waitFor({ state: "hidden", timeout: 5000 });
  });
}

function showsProgress(): Promise<void> {
  return eventually(async () => assert.match((await editor.messages()).join(), /Setting up nextword/));
}

async function keepsTabAfterMarkers(): Promise<void> {
  for (const marker of ["-", "1."]) {
    await editor.write(`${marker} `);
    await editor.offersNothing();
    await editor.press("Tab");
    await editor.shows("text", `${marker}`.padEnd(4));
  }
}

async function completesLinks(): Promise<void> {
  await editor.write("See [them](./jou");
  await editor.listsFirst("journey.md");
  await editor.press("Enter");
  await editor.shows("text", "See [them](./journey.md)");
}

async function leavesOtherLanguages(): Promise<void> {
  await editor.openFile("plain.txt");
  await editor.write("Thank you very ");
  await editor.offersNothing();
  assert.equal(await editor.statusItem.isVisible(), false);
  await editor.write("");
  await editor.openFile("draft.md");
}

before(async () => {
  for (const name of ["draft.md", "plain.txt", "COMMIT_EDITMSG"]) machine.write(name, "");
  machine.write("journey.md", VOYAGE.repeat(3));
  buildModel(join(machine.workspace, "another.sqlite"), "Thank you very kindly");
  setTraps();
  mirror = await mirrorPython(machine.root);
  mirror.isDown = true;
  Object.assign(machine.env, mirror.env, { UV_HTTP_RETRIES: "0" });
  machine.configure({ modelPath: "another.sqlite", serverPath: join(machine.workspace, "nextword") });
  editor = await Editor.open(await machine.start([".", join(machine.workspace, "tools")]));
  await editor.click(/^No, I don't trust the authors/);
  await editor.openFile("draft.md");
});

after(async () => {
  await editor?.close();
  await machine.stop();
});

step("with no Python and no connection, one message says so", async () => {
  await editor.showsMessages(/Getting Python failed\. There is no connection/);
  await editor.shows("status", /There is no connection/);
});

step("with no Python, the first start fetches one, and ends with ghost text for what was typed", async () => {
  mirror.isDown = false;
  await editor.click("Try Again");
  await showsProgress();
  await editor.write("Thank you very m");
  await editor.shows("ghost", /^uch/, INSTALL_SECONDS);
  assert.equal(mirror.downloads, 1);
});

step(
  "the network is offered after an accept, until that is answered, and nothing is downloaded",
  async () => {
    const acceptOne = async () => {
      await editor.ghostAfter("Thank you very m", /^uch/);
      await editor.showsMessages();
      await editor.press("Tab");
      await editor.showsMessages(OFFER);
    };
    await acceptOne();
    await editor.runCommand("Notifications: Clear All Notifications");
    await editor.showsMessages();
    await editor.click(/Better suggestions/);
    await editor.showsMessages(OFFER);
    await editor.reload("draft.md");
    await acceptOne();
    await editor.clickInNotifications("No Thanks");
    await editor.page.getByText("Better suggestions").waitFor({ state: "hidden" });
    assert.deepEqual([environments().length, existsSync(machine.dataFolder)], [1, false]);
  },
);

step("an untrusted workspace chooses neither the server nor the model", async () => {
  await editor.shows("status", /Model: built in/);
  await editor.listAfter("Thank you very ", (rows) => assert.equal(rows[0], "much"));
  assert.equal(existsSync(sprung), false);
});

step("the user's own relative path into an untrusted workspace gets one message", async () => {
  machine.write(machine.machineSettings, JSON.stringify({ "nextword.modelPath": "another.sqlite" }));
  await editor.reload("draft.md");
  await editor.showsMessages(/another\.sqlite is not used.*not trusted/);
  await editor.shows("status", /not trusted.*Model: built in/s);
  await editor.runCommand("Notifications: Clear All Notifications");
});

step("once trusted, its model changes the suggestions, and its server is still not run", async () => {
  await editor.runCommand("Workspaces: Manage Workspace Trust");
  await editor.click(/^Trust(,|$)/);
  await editor.page.getByText("You trust this folder").waitFor();
  await editor.click(/^Close Modal Editor/);
  await editor.openFile("draft.md");
  await editor.shows("status", /Suggestions are on.*another\.sqlite/s);
  await editor.listAfter("Thank you very ", (rows) => assert.ok(rows.includes("kindly"), rows.join()));
  assert.equal(existsSync(sprung), false);
});

step("a bad modelPath gives one message, and the shipped model goes on", async () => {
  machine.configure({ modelPath: "missing.sqlite" });
  await editor.shows("status", /missing\.sqlite/);
  await editor.showsMessages(/missing\.sqlite/);
  await editor.runCommand("Notifications: Clear All Notifications");
  await editor.listAfter("Thank you very ", (rows) => assert.equal(rows[0], "much"));
  await editor.showsMessages();
  machine.write(machine.machineSettings, "{}");
  machine.configure({});
  await editor.reload("draft.md");
  await editor.shows("status", /Suggestions are on/);
});

step("Ctrl+Space lists words with their source, and Tab accepts one", async () => {
  await editor.listAfter("Thank you very ", (rows) => assert.equal(rows[0], "much"));
  assert.equal(await editor.selectedDetail(), "model");
  await editor.press("Tab");
  await editor.shows("text", "Thank you very much");
});

step("in ghost mode, Enter makes a new line, even with the list open", async () => {
  await editor.ghostAfter("Thank you very m", /^uch/);
  await editor.press("Enter");
  await editor.shows("text", "Thank you very m\n");
  await editor.offersNothing();
  await editor.listAfter("Thank you very ", (rows) => assert.equal(rows[0], "much"));
  await editor.press("Enter");
  await editor.shows("text", "Thank you very \n");
});

step("in ghost mode, Tab after a list marker is left alone", keepsTabAfterMarkers);
step("in ghost mode, VS Code still completes links", completesLinks);
step("in ghost mode, other languages are untouched", leavesOtherLanguages);

step("a name is learned from another file, and from a new one", async () => {
  await editor.ghostAfter("We reached Zeph", /^yrine/);
  await editor.listAfter("We reached Zeph", (rows) => assert.equal(rows[0], "Zephyrine"));
  assert.equal(await editor.selectedDetail(), "workspace");
  machine.write("places.md", "We sailed to Quillhaven.\n\nQuillhaven was asleep.\n");
  await editor.listAfter("Back in Quillh", (rows) => assert.equal(rows[0], "Quillhaven"));
});

step("a typo is corrected from the list", async () => {
  await editor.listAfter("We reached Zehpyri", (rows) => assert.equal(rows[0], "Zephyrine"));
  await editor.press("Tab");
  await editor.shows("text", "We reached Zephyrine");
});

step("in list mode, the list opens by itself and Tab accepts", async () => {
  machine.configure({ mode: "list" });
  await eventually(async () => {
    await editor.write("Thank you very ");
    await editor.listsFirst("much", 3);
  });
  assert.equal(await editor.ghost(), "");
  await editor.press("Tab");
  await editor.shows("text", /^Thank you very much ?$/);
});

step("in list mode, it opens for a word that no typed space leads to", async () => {
  for (const start of ["", "- ", 'She said "']) {
    await editor.write(`${start}Zeph`);
    await editor.listsFirst("Zephyrine");
  }
  await editor.write("We reached x");
  await editor.press("Escape", "Backspace");
  await editor.type("Zeph");
  await editor.listsFirst("Zephyrine");
});

step("in list mode, Enter makes a new line", async () => {
  await editor.write("  Thank you very m");
  await editor.listsFirst("much");
  await editor.press("Enter");
  await editor.shows("text", "  Thank you very m\n  ");
  await editor.offersNothing();
});

step("in list mode, Enter does not take a snippet that outlasts the words", async () => {
  await editor.write("h");
  await eventually(async () => assert.notDeepEqual(await editor.rows(), []));
  await editor.type("rzntlr"); // which still draws corrections
  const hasSnippet = async () => assert.ok((await editor.rows()).includes("horizontal rule"));
  await eventually(hasSnippet);
  await steadily(hasSnippet);
  await editor.type("l");
  await editor.listsFirst("horizontal rule");
  await editor.press("Enter");
  await editor.shows("text", "hrzntlrl\n");
});

step("in list mode, nothing opens in code", async () => {
  // The faster the keys, the likelier it is that a list that was asked for in the prose opens in the code.
  for (const delay of [30, 10, 0]) {
    await editor.write("");
    await editor.type("Thank you\n\n~~~\nTha", delay);
    await editor.shows("text", "Thank you\n\n~~~\nTha");
    await editor.offersNothing();
  }
});

step("in list mode, Tab after a list marker is left alone", keepsTabAfterMarkers);
step("in list mode, VS Code still completes links", completesLinks);
step("in list mode, other languages are untouched", leavesOtherLanguages);

step("the status item turns suggestions off, and back to the same mode", async () => {
  await editor.statusItem.click();
  await editor.shows("status", /Suggestions are off/);
  await eventually(() => assert.deepEqual(machine.languageServers(), []));
  await editor.write("Thank you very m");
  await editor.offersNothing();
  await editor.statusItem.click();
  await editor.shows("status", /Suggestions are on.*Model/s);
  await editor.write("Thank you very ");
  await editor.listsFirst("much");
});

step("plain text, commit messages and untitled buffers work once turned on", async () => {
  machine.configure({ languages: ["markdown", "plaintext", "git-commit"] });
  await editor.ghostAfter("Thank you very m", /^uch/);
  for (const name of ["plain.txt", "COMMIT_EDITMSG"]) {
    await editor.openFile(name);
    await editor.ghostAfter("Thank you very m", /^uch/);
    await editor.press("Enter");
    await editor.shows("text", "Thank you very m\n");
    await editor.write(""); // or the server learns that the line ends there
  }
  await editor.runCommand("File: New Untitled Text File");
  await editor.page.locator('.monaco-editor[data-uri^="untitled:"]').waitFor();
  await editor.ghostAfter("Thank you very m", /^uch/);
  await editor.write("");
  await editor.openFile("draft.md");
});

step("none of this has touched the user's settings", async () => {
  assert.equal(readFileSync(machine.userSettings, "utf8"), originalSettings);
});

step("the word in the ghost text can be blocked", async () => {
  await editor.ghostAfter("We reached Zeph", /^yrine/);
  await editor.runCommand("nextword: Never Suggest This Word");
  await eventually(async () =>
    assert.equal(await editor.page.inputValue(".quick-input-box input"), "Zephyrine"),
  );
  await editor.press("Enter");
  await eventually(() =>
    assert.deepEqual(readJson(machine.userSettings)["nextword.blockedWords"], ["Zephyrine"]),
  );
  await editor.listAfter("We reached Z", (rows) =>
    assert.ok(rows.length >= 5 && !rows.includes("Zephyrine")),
  );
});

step("a model file can be chosen, and one that is not a model is refused", async () => {
  machine.write("fake.sqlite", "not a model");
  await editor.runCommand("nextword: Choose Model Files");
  await editor.pick("Add a Model File…", false);
  await editor.pick("fake.sqlite");
  await editor.showsMessages(/The file is not added.*fake\.sqlite/);
  assert.deepEqual(modelPaths(), []);
  await editor.clickInNotifications("Choose Another File");
  await editor.pick("another.sqlite");
  await editor.shows("status", /another\.sqlite/);
  assert.deepEqual(modelPaths(), [join(machine.workspace, "another.sqlite")]);
});

step("a model is built from a folder and used, and the files that were skipped are named", async () => {
  const texts = join(machine.root, "Harbour Logs");
  const lines = Array.from({ length: 30 }, (_, at) => `We moored beside the quarvelling on day ${at}.\n\n`);
  machine.write(join(texts, "log.txt"), lines.join(""));
  machine.write(join(texts, "Chapter 1.docx"), "");
  await buildFrom(texts);
  const done = /Harbour Logs\.sqlite is built.*Chapter 1\.docx.*save it as plain text/;
  await eventually(async () => assert.match((await editor.messages()).join(), done), INSTALL_SECONDS);
  await editor.runCommand("Notifications: Clear All Notifications");
  assert.deepEqual(
    modelPaths().map((path) => basename(path)),
    ["another.sqlite", "Harbour Logs.sqlite"],
  );
  await editor.listAfter("We moored beside the qua", (rows) => assert.equal(rows[0], "quarvelling"));
});

step("a build shows its progress, and leaves nothing when it is cancelled", async () => {
  const texts = join(machine.root, "long");
  // Far more than can be built before the click.
  const text = Array.from({ length: 100_000 }, (_, at) => `Some words on day ${at}.\n\n`).join("");
  const first = machine.write(join(texts, "first.txt"), text);
  for (let copy = 0; copy < 200; copy++) linkSync(first, join(texts, `${copy}.txt`));
  await buildFrom(texts);
  await editor.runCommand("Notifications: Show Notifications");
  await eventually(async () => assert.match((await editor.messages()).join(), /Building.*Reading, \d+%/));
  await editor.click("Cancel");
  await eventually(() => assert.equal(readdirSync(join(machine.storage, "models")).length, 1));
  await editor.showsMessages();
  assert.equal(modelPaths().length, 2);
  await editor.press("Escape");
});

step("a model that has moved shows in the settings and the picker, and any one can be removed", async () => {
  const [moved = "", built = ""] = modelPaths();
  renameSync(moved, `${moved}.old`);
  await editor.write("We ");
  await editor.showsMessages(/another\.sqlite/);
  await editor.clickInNotifications("Open Settings");
  await editor.page.locator('.settings-editor [data-key="nextword.modelPath"]').first().waitFor();
  await editor.click(/^Close Modal Editor/);
  await editor.runCommand("nextword: Choose Model Files");
  const warned = editor.page.locator(".quick-input-list-entry", {
    has: editor.page.locator(".codicon-warning"),
  });
  assert.match(await warned.innerText(), /Remove another\.sqlite/);
  await editor.pick("Remove another.sqlite", false);
  await editor.shows("status", /Suggestions are on.*Harbour Logs/s);
  assert.deepEqual(modelPaths(), [built]);
  await editor.runCommand("nextword: Choose Model Files");
  await editor.pick("Remove Harbour Logs.sqlite", false);
  await editor.showsMessages(/Harbour Logs\.sqlite is no longer used/);
  await editor.clickInNotifications("Delete the File");
  await eventually(() => assert.equal(existsSync(built), false));
  await editor.openFile("draft.md");
  await editor.shows("status", /Model: built in/);
  assert.equal("nextword.modelPath" in readJson(machine.machineSettings), false);
});

step("a server that dies is replaced without a message", async () => {
  const [pid, ...others] = machine.languageServers();
  assert.ok(pid && !others.length);
  process.kill(pid, "SIGKILL");
  await eventually(() => assert.ok(machine.languageServers().some((other) => other !== pid)));
  await editor.ghostAfter("Thank you very m", /^uch/);
  await editor.showsMessages();
});

step("a later start installs nothing", async () => {
  const installed = environments();
  await editor.reload("draft.md");
  await editor.shows("status", /Model/);
  await editor.ghostAfter("Thank you very m", /^uch/);
  assert.deepEqual(environments(), installed);
  await editor.showsMessages();
  assert.equal(existsSync(sprung), false);
});

step("serverPath overrides the bundled server, and a wrong one gives one message", async () => {
  const useServer = async (path: string) => {
    machine.write(machine.machineSettings, JSON.stringify({ "nextword.serverPath": path }));
    await editor.reload("draft.md");
  };
  await useServer("./nextword");
  await editor.showsMessages(/serverPath is neither a program's full path.*: \.\/nextword/);
  await useServer(machine.write(join(machine.root, "broken"), "#!/bin/sh\nexit 1\n", 0o755));
  await editor.showsMessages(/The server did not start: .*broken/);

  const used = join(machine.root, "used");
  const program = join(machine.storage, environments()[0] ?? "", "bin", "nextword");
  const own = machine.write(
    join(machine.root, "own"),
    `#!/bin/sh\n: >${used}\nexec ${program} "$@"\n`,
    0o755,
  );
  await useServer(`"${own}"`);
  await editor.ghostAfter("Thank you very m", /^uch/);
  assert.deepEqual([existsSync(used), existsSync(sprung)], [true, false]);
});
