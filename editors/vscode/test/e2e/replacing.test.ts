/** The server's edits to text that was just typed: autocorrect, short forms, and the spaces around a pick. */

import assert from "node:assert/strict";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Editor } from "./editor";
import { Machine, readJson, SERVER } from "./machine";
import { steps } from "./steps";
import { eventually, steadily } from "./waiting";

const FAST = 40; // milliseconds a key
const MARK = '.view-lines [class*="TextEditorDecorationType"]';

const machine = new Machine({
  "security.workspace.trust.enabled": false,
  "files.trimTrailingWhitespace": true,
  "files.autoSave": "off",
  "nextword.shortForms": { lmk: "let me know", tyv: "thank you very", cost: "$1 or $2" },
});
let editor: Editor;
const step = steps(() => editor);

before(async () => {
  machine.write("draft.md", "");
  machine.configure({});
  machine.write(machine.machineSettings, JSON.stringify({ "nextword.serverPath": SERVER }));
  editor = await Editor.open(await machine.start());
  await editor.openFile("draft.md");
});

after(async () => {
  await editor?.close();
  await machine.stop();
});

async function useAutocorrect(): Promise<void> {
  await editor.configure(machine, { autoCorrect: true });
  await eventually(async () => {
    await editor.write("We saw somethign ");
    await editor.shows("text", "We saw something ", 3);
  });
}

async function useListMode(): Promise<void> {
  await editor.configure(machine, { mode: "list" });
  await editor.listOpensAfter("Thank you very m", "much");
}

/** Picks "much", and waits for the list of next words. */
async function pickMuch(start = "", key = "Tab"): Promise<void> {
  await editor.write(`${start}Thank you very m`);
  await editor.listsFirst("much");
  await editor.press(key);
  await editor.shows("text", /very much/);
  await eventually(async () => assert.notEqual((await editor.numbered(1)).trim(), "much"));
}

/** Waits for the text, and sees that no late edit changes it. */
async function settlesOn(text: string): Promise<void> {
  await editor.shows("text", text, 20);
  await steadily(async () => assert.equal(await editor.text(), text), 0.3);
}

async function whileServerIsStopped(action: () => Promise<void>): Promise<void> {
  const [server] = machine.languageServers();
  assert.ok(server);
  process.kill(server, "SIGSTOP");
  await action().finally(() => process.kill(server, "SIGCONT"));
}

step("a corrected word is marked for a moment, and one undo restores what was typed", async () => {
  await useAutocorrect();
  await editor.write("It is not ");
  const mark = editor.page.locator(MARK, { hasText: "available" }).first();
  await Promise.all([mark.waitFor(), editor.type("availabel. ")]);
  await editor.shows("text", "It is not available. ");
  await mark.waitFor({ state: "detached" });
  await editor.press("Control+z");
  await settlesOn("It is not availabel. ");
});

step("Backspace restores what was typed, with the cursor behind it", async () => {
  await useAutocorrect();
  for (const [typed, replaced] of [
    ["becuase", "because"],
    ["didnt", "didn't"],
    ["lmk", "let me know"],
  ]) {
    await editor.write(`Well, I ${typed} `);
    await editor.shows("text", `Well, I ${replaced} `);
    await editor.press("Backspace");
    await editor.shows("text", `Well, I ${typed}`);
    await editor.type(" so");
    await settlesOn(`Well, I ${typed} so`);
  }
});

step("a save that trims the space after a correction does not bring the typo back", async () => {
  await useAutocorrect();
  await editor.press("Control+s");
  await settlesOn("We saw something");
  await editor.type(" in teh ");
  await settlesOn("We saw something in the ");
});

step("ghost text follows on from a replacement", async () => {
  await useAutocorrect();
  await editor.write("Tyv ");
  await editor.shows("text", "Thank you very ");
  await editor.shows("ghost", /^much/);
});

step("no key is lost or misplaced, however fast it is typed or however late the edit", async () => {
  await useAutocorrect();
  const typed = "Please lmk if teh house has somethign for us, and lmk\nwhen teh rain ends.";
  const expected =
    "Please let me know if the house has something for us, and let me know\nwhen the rain ends.";
  for (const delay of [FAST, 10, 0]) {
    await editor.write("");
    await editor.type(typed, delay);
    await settlesOn(expected);
  }
  await editor.write("");
  await whileServerIsStopped(() => editor.type(typed, 0));
  await settlesOn(expected);
});

step("an edit that VS Code is still applying cannot land on newer text", async () => {
  await useAutocorrect();
  await editor.write("Please lmk");
  // VS Code shrinks a plain edit in a worker, and the keys below come while the worker is busy.
  const busy = Promise.all(
    editor.page
      .workers()
      .map((one) => one.evaluate("for (const end = Date.now() + 2000; Date.now() < end; );")),
  );
  assert.ok(editor.page.workers().length > 0);
  await editor.type(" ");
  await editor.shows("text", /know/, 1).catch(() => {});
  await editor.press("Home");
  await editor.type("So: ", 0);
  await busy;
  await settlesOn("So: Please let me know ");
});

step("a word is corrected at each cursor", async () => {
  await useAutocorrect();
  await editor.write("We saw\nYou saw");
  await editor.press("Shift+Alt+ArrowUp", "End");
  await editor.type(" teh house ", FAST);
  await settlesOn("We saw the house \nYou saw the house ");
  await editor.press("Escape");
});

step("a command adds a short form from the selection, and its text is never a snippet", async () => {
  await editor.configure(machine, {});
  await editor.write("Quillhaven Harbour");
  await editor.press("Shift+Home");
  await editor.runCommand("nextword: Add a Short Form");
  await editor.inputMessage.getByText("What you will type").waitFor();
  await editor.input.fill("q h");
  await editor.inputMessage.getByText(/q h/).waitFor();
  await editor.input.fill("qh");
  await editor.press("Enter");
  await eventually(() => {
    const saved = readJson(machine.userSettings)["nextword.shortForms"] as object;
    assert.deepEqual(Object.keys(saved), ["lmk", "tyv", "cost", "qh"]);
  });
  await eventually(async () => {
    await editor.write("At qh they cost ");
    await editor.shows("text", "At Quillhaven Harbour they $1 or $2 ", 3);
  });
});

step("after a pick, what is typed next gets a space only if it needs one", async () => {
  await useListMode();
  for (const [typed, expected] of [
    ["indeed", " indeed"],
    [" indeed", " indeed"],
    [", Ann", ", Ann"],
    ["\nAnn", "\nAnn"],
    [":)", " :)"],
    ["1", " 1"],
  ] as const) {
    await pickMuch();
    await editor.type(typed, FAST);
    await settlesOn(`Thank you very much${expected}`);
  }
  await pickMuch();
  await whileServerIsStopped(() => editor.type("indeed, Ann", 0));
  await settlesOn("Thank you very much indeed, Ann");
});

step("picks by Tab and by number follow one another, also in brackets", async () => {
  await useListMode();
  await pickMuch("(", "Alt+1");
  const word = (await editor.numbered(2)).trim();
  await editor.press("Alt+2");
  await settlesOn(`(Thank you very much ${word})`);
  await pickMuch("(");
  await editor.type("ind");
  await editor.listsFirst("indeed");
  await editor.press("Tab");
  await settlesOn("(Thank you very much indeed)");
});

step("a pick that comes before the list has caught up keeps the typed letters", async () => {
  await useListMode();
  for (const key of ["Tab", "Alt+1"]) {
    await pickMuch();
    // With the server stopped, the list stays as it was before the letter, however slow the machine is.
    await whileServerIsStopped(async () => {
      await editor.type("i");
      await sleep(500);
      await editor.press(key);
    });
    await editor.shows("text", /^Thank you very much i[a-z]+$/, 20);
  }
});

step("an undo takes back a letter with its space, and closes the list", async () => {
  await useListMode();
  await pickMuch();
  await editor.type("i");
  await editor.shows("text", "Thank you very much i");
  await editor.press("Control+z");
  await settlesOn("Thank you very much");
  await pickMuch();
  await editor.press("Control+z");
  await editor.shows("text", "Thank you very m");
  await editor.offersNothing();
});

step("a pick over a word selected leftwards leaves one space on each side", async () => {
  await useListMode();
  for (const key of ["Tab", "Alt+1"]) {
    for (const rest of ["", " now"]) {
      await editor.write(`It is neccessary${rest}`);
      await editor.press(
        "Escape",
        ...Array(rest.length).fill("ArrowLeft"),
        "Control+Shift+ArrowLeft",
        "Control+Space",
      );
      await editor.listsFirst("necessary");
      await editor.press(key);
      await settlesOn(`It is necessary${rest}`);
    }
  }
});

step("a pick is made at each cursor", async () => {
  await useListMode();
  for (const key of ["Tab", "Alt+1"]) {
    await editor.write("Thank you very\nThank you very");
    await editor.press("Escape", "Shift+Alt+ArrowUp");
    await editor.type(" m");
    await editor.listsFirst("much");
    await editor.press(key);
    await editor.shows("text", "Thank you very much\nThank you very much");
    await editor.type("indeed", FAST);
    await settlesOn("Thank you very much indeed\nThank you very much indeed");
  }
});
