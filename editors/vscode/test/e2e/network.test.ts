/** A new user accepts the notice. This downloads the real network. */

import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { after, before } from "node:test";
import { Editor } from "./editor";
import { Machine } from "./machine";
import { steps } from "./steps";
import { eventually } from "./waiting";

const INSTALL_SECONDS = 900;
const IN_USE = /The neural network is in use/;

const machine = new Machine({ "security.workspace.trust.enabled": false, "nextword.neuralWait": 5000 });
let editor: Editor;
const step = steps(() => editor);

function weights(): string[] {
  if (!existsSync(machine.dataFolder)) return [];
  const files = readdirSync(machine.dataFolder, { recursive: true, encoding: "utf8" });
  return files.filter((file) => /\.(onnx|safetensors)/.test(file));
}

function showsMessage(pattern: RegExp): Promise<void> {
  return eventually(async () => assert.match((await editor.messages()).join(), pattern), INSTALL_SECONDS);
}

/** Counts of words cannot know the answer, as it stands too far back. */
function knowsTheCapital(isKnown: boolean): Promise<void> {
  return editor.listAfter("We flew to Japan and spent a week in its capital city, ", (rows) =>
    assert.ok(rows.length > 0 && rows.includes("Tokyo") === isKnown, rows.join()),
  );
}

before(async () => {
  machine.install("uv");
  machine.write("draft.md", "");
  editor = await Editor.open(await machine.start());
  await editor.openFile("draft.md");
});

after(async () => {
  await editor?.close();
  await machine.stop();
});

step("one click on the notice installs the network, with progress", async () => {
  await showsMessage(/half as many more.*270 MB.*runs on this machine/);
  assert.deepEqual(weights(), []);
  await editor.clickInNotifications("Download");
  await editor.runCommand("Notifications: Show Notifications");
  await showsMessage(/Adding nextword's network.*\d+%/);
  await editor.shows("status", IN_USE, INSTALL_SECONDS);
  await editor.showsMessages();
  assert.notDeepEqual(weights(), []);
  await editor.press("Escape");
  await knowsTheCapital(true);
});

step("a later start uses it, with no notice", async () => {
  await editor.reload("draft.md");
  await editor.shows("status", IN_USE);
  await editor.showsMessages();
});

step("a command removes it, and suggestions go on", async () => {
  await editor.runCommand("nextword: Remove the Neural Network");
  await eventually(() => assert.deepEqual(weights(), []));
  await editor.shows("status", /Suggestions are on\.\s+Model: [^.]*Click/, INSTALL_SECONDS);
  await knowsTheCapital(false);
  await editor.showsMessages();
});

step("adding it can be cancelled", async () => {
  await editor.runCommand("nextword: Add the Neural Network");
  await editor.click("Cancel");
  await editor.showsMessages();
  await editor.ghostAfter("Thank you very m", /^uch/);
  assert.doesNotMatch(await editor.status(), IN_USE);
  assert.deepEqual(weights(), []);
});
