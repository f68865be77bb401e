/** Records capture.gif and the README's transcript: a writer who presses Tab when the ghost text is right. */

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Editor } from "./e2e/editor";
import { EXTENSION, Machine, which } from "./e2e/machine";

const EARLIER_TOPICS = [
  "ferry timetable",
  "harbour dues",
  "winter moorings",
  "new slipway",
  "regatta",
  "budget",
];
const OPENING = "The minutes of the last meeting were approved.";
const CLOSING = "Next meeting: Tuesday, Quillhaven boathouse.";
const TEXT = `${OPENING}
Ottoline reported on the lighthouse.
Please let me know what you think.
${CLOSING}`;
const VIEW = { width: 760, height: 270 };
const LOOK = {
  "nextword.typingSpeed": 45,
  "nextword.ghostPause": 0, // or the time that a screenshot takes would count as a pause
  "nextword.neural": false, // or the first Tab would bring the offer to download it
  "editor.fontSize": 16,
  "editor.lineNumbers": "off",
  "editor.minimap.enabled": false,
  "editor.cursorBlinking": "solid",
  "editor.occurrencesHighlight": "off",
  "editor.renderLineHighlight": "none",
  "editor.padding.top": 12,
  "breadcrumbs.enabled": false,
  "security.workspace.trust.enabled": false,
  "workbench.activityBar.location": "hidden",
  "screencastMode.fontSize": 20,
  "screencastMode.verticalOffset": 9,
  "screencastMode.keyboardOverlayTimeout": 500,
  "screencastMode.keyboardOptions": { showKeys: false, showKeybindings: true, showCommands: false },
};

async function record(machine: Machine, editor: Editor): Promise<void> {
  const frames: string[] = [];
  async function frame(hundredths: number): Promise<void> {
    const path = join(machine.root, `${frames.length}.png`);
    await editor.page.screenshot({ path, clip: { x: 0, y: 35, ...VIEW }, caret: "initial" });
    frames.push("-delay", String(hundredths), path);
  }

  let transcript = "";
  for (let rest = TEXT; rest; ) {
    await sleep(600);
    const ghost = await editor.ghost();
    const isRight = ghost && rest.startsWith(ghost) && !/\w/.test(rest.charAt(ghost.length));
    await frame(isRight ? 70 : 12);
    if (isRight) {
      await editor.press("Tab");
      await sleep(150);
      await frame(35);
      await sleep(500);
    } else {
      await editor.type(rest.charAt(0));
    }
    transcript += isRight ? `[${ghost}]` : rest.charAt(0);
    rest = rest.slice(isRight ? ghost.length : 1);
  }
  await sleep(700);
  await frame(250);
  execFileSync(which("convert", "CONVERT"), [
    ...frames,
    "+dither",
    "-layers",
    "Optimize",
    join(EXTENSION, "capture.gif"),
  ]);
  const readme = join(EXTENSION, "README.md");
  writeFileSync(readme, readFileSync(readme, "utf8").replace(/(?<=```text\n)[^`]*/, `${transcript}\n`));
}

async function main(): Promise<void> {
  const machine = new Machine(LOOK);
  let editor: Editor | undefined;
  try {
    machine.installPython();
    for (const [week, topic] of EARLIER_TOPICS.entries()) {
      machine.write(`week-${week + 1}.md`, `${OPENING}\nOttoline reported on the ${topic}.\n${CLOSING}\n`);
    }
    machine.write("minutes.md", "");
    // Tab and Shift+Tab are both bound to "runCommands", and the overlay would name Shift+Tab for either.
    const unbinding = [{ key: "shift+tab", command: "-runCommands" }];
    machine.write(join(machine.userSettings, "..", "keybindings.json"), JSON.stringify(unbinding));
    editor = await Editor.open(await machine.start());
    await editor.openFile("minutes.md");
    await editor.shows("status", /Suggestions are on.*Model/s, 300);
    await editor.runCommand("Developer: Toggle Screencast Mode");
    await editor.runCommand("View: Toggle Primary Side Bar Visibility");
    await editor.page.setViewportSize({ ...VIEW, height: VIEW.height + 35 });
    await editor.write("");
    await editor.page.mouse.move(0, 0);
    await sleep(2000);
    await record(machine, editor);
  } finally {
    await editor?.close();
    await machine.stop();
  }
}

void main();
