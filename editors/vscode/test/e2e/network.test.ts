/** A new user has a Python and no way to fetch another, and accepts the notice. This downloads the real network. */

import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { serve } from "../mirror";
import { Editor } from "./editor";
import { Machine, readJson } from "./machine";
import { steps } from "./steps";
import { eventually } from "./waiting";

const INSTALL_SECONDS = 300;
const IN_USE = /The neural network is in use/;

const machine = new Machine({ "security.workspace.trust.enabled": false, "nextword.neuralWait": 5000 });
let editor: Editor;
/** Whether the proxy keeps a request waiting, where it would otherwise refuse it. */
let isProxySilent = false;
const step = steps(() => editor);

/** The network's weights and libraries, wherever they are on this machine. */
function networkFiles(): string[] {
  const files = readdirSync(machine.root, { recursive: true, encoding: "utf8" });
  return files.filter((file) => /\.onnx|\.safetensors$|onnxruntime|\.incomplete$/.test(file));
}

async function setProxy(address: string | undefined): Promise<void> {
  const settings = { ...readJson(machine.userSettings), "http.proxy": address };
  machine.write(machine.userSettings, JSON.stringify(settings));
  await editor.reload("draft.md");
}

/** Turns VS Code's proxy setting to a server that refuses all, and returns the hosts that it is asked for. */
async function goOffline(): Promise<string[]> {
  const hosts: string[] = [];
  const proxy = await serve(({ url = "", socket }) => {
    hosts.push(url);
    if (isProxySilent) socket.on("error", () => {}).unref();
    else socket.destroy();
  });
  await setProxy(proxy);
  return hosts;
}

async function add(size: string): Promise<void> {
  await editor.runCommand("nextword: Add the Neural Network");
  await editor.pick(size);
}

function showsMessage(pattern: RegExp): Promise<void> {
  return eventually(async () => assert.match((await editor.messages()).join(), pattern), INSTALL_SECONDS);
}

async function showsDownload(): Promise<void> {
  await editor.runCommand("Notifications: Show Notifications");
  await showsMessage(/Adding nextword's network.*\d+%/);
}

/** Counts of words cannot know the answer, as it stands too far back. */
function knowsTheCapital(isKnown: boolean): Promise<void> {
  return editor.listAfter("We flew to Japan and spent a week in its capital city, ", (rows) =>
    assert.ok(rows.length > 0 && rows.includes("Tokyo") === isKnown, rows.join()),
  );
}

before(async () => {
  machine.installPython();
  machine.env.UV_PYTHON_INSTALL_MIRROR = await serve((request) => request.socket.destroy());
  machine.write("draft.md", "");
  editor = await Editor.open(await machine.start());
  await editor.openFile("draft.md");
});

after(async () => {
  await editor?.close();
  await machine.stop();
});

step("one click on the notice starts the download, and a reload says that it was interrupted", async () => {
  await editor.shows("status", /Model/, INSTALL_SECONDS);
  await editor.ghostAfter("Thank you very m", /^uch/);
  await editor.press("Tab");
  await showsMessage(/twice as much time.*270 MB.*runs on this machine/);
  assert.deepEqual(networkFiles(), []);
  await editor.clickInNotifications("Download");
  await showsDownload();
  await editor.reload("draft.md");
  await showsMessage(/download of the network was interrupted/);
  await eventually(() => assert.deepEqual(networkFiles(), []));
});

step("one more click installs the network, with progress", async () => {
  await editor.clickInNotifications("Download Again");
  await showsDownload();
  await editor.shows("status", IN_USE, INSTALL_SECONDS);
  // The list of notifications is open, and also shows the server's own progress while that lasts.
  await eventually(async () => assert.deepEqual(await editor.messages(), []));
  assert.notDeepEqual(networkFiles(), []);
  await editor.press("Escape");
  await knowsTheCapital(true);
});

step(
  "a later start uses it with no connection, and the larger one is fetched through the proxy",
  async () => {
    const hosts = await goOffline();
    await editor.shows("status", IN_USE);
    await editor.showsMessages();
    await add("SmolLM2-360M");
    await showsMessage(/cannot install \S*SmolLM2-360M/);
    assert.notDeepEqual(hosts, []);
    await editor.runCommand("Notifications: Clear All Notifications");
    await editor.shows("status", IN_USE);
    await knowsTheCapital(true);
  },
);

step("a command removes all of it with no connection, says so, and stops no suggestions", async () => {
  const servers = machine.languageServers();
  await editor.runCommand("nextword: Remove the Neural Network");
  await editor.showsMessages(/network is removed/);
  assert.deepEqual(networkFiles(), []);
  assert.doesNotMatch(await editor.status(), IN_USE);
  await knowsTheCapital(false);
  assert.deepEqual(machine.languageServers(), servers);
  await editor.runCommand("Notifications: Clear All Notifications");
});

step("with no network, Remove says that there is none", async () => {
  await editor.runCommand("nextword: Remove the Neural Network");
  await editor.showsMessages(/no network to remove/);
  await editor.runCommand("Notifications: Clear All Notifications");
});

step("Remove stops a download", async () => {
  isProxySilent = true;
  await add("SmolLM2-135M");
  await showsMessage(/Adding nextword's network.*Downloading libraries/);
  await editor.runCommand("nextword: Remove the Neural Network");
  await editor.showsMessages(/download of nextword's network is stopped/);
  assert.equal(existsSync(join(machine.storage, "network")), false);
  await editor.runCommand("Notifications: Clear All Notifications");
  isProxySilent = false;
});

step("the libraries are fetched through the proxy too", async () => {
  await add("SmolLM2-135M");
  await showsMessage(/Downloading libraries failed\. There is no connection/);
  await setProxy(undefined);
});

step("cancelling the download leaves nothing", async () => {
  await editor.shows("status", /Model/);
  await add("SmolLM2-135M");
  await showsMessage(/Adding nextword's network.*\d+%/);
  await editor.click("Cancel");
  await eventually(() => assert.deepEqual(networkFiles(), []));
  await editor.showsMessages();
  await editor.ghostAfter("Thank you very m", /^uch/);
  assert.doesNotMatch(await editor.status(), IN_USE);
});
