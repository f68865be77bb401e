/** VS Code in a browser, driven by keys and read from the screen. */

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { type Browser, chromium, type Page } from "playwright-core";
import { type Machine, which } from "./machine";
import { eventually, steadily } from "./waiting";

const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"];
const GHOST = ".ghost-text-decoration, .ghost-text-decoration-preview, .ghost-text";

export class Editor {
  private constructor(
    private readonly browser: Browser,
    readonly page: Page,
  ) {}

  static async open(
    address: string,
    viewport = { width: 1100, height: 700 },
    userAgent?: string,
  ): Promise<Editor> {
    const browser = await chromium.launch({
      executablePath: which("chromium", "CHROMIUM"),
      args: [...QUIET, "--no-first-run", "--disable-quic"],
    });
    const page = await browser.newPage({ viewport, userAgent });
    page.setDefaultTimeout(60_000);
    await page.goto(address);
    return new Editor(browser, page);
  }

  close(): Promise<void> {
    return this.browser.close();
  }

  click(button: string | RegExp): Promise<void> {
    return this.page.getByRole("button", { name: button, exact: true }).first().click();
  }

  /** A pop-up hides after a while, and then its buttons are under the bell. */
  async clickInNotifications(button: string): Promise<void> {
    await this.runCommand("Notifications: Show Notifications");
    await this.click(button);
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  type(text: string, delay = 30): Promise<void> {
    return this.page.keyboard.type(text, { delay });
  }

  async openFile(name: string): Promise<void> {
    await this.page.locator(".explorer-folders-view .monaco-list-row", { hasText: name }).dblclick();
    await this.page.locator(`.editor-instance .monaco-editor[data-uri$="/${name}"] .view-lines`).click();
  }

  /** Replaces the document with `text`, typed. */
  async write(text: string): Promise<void> {
    await this.page.locator(".editor-instance .monaco-editor").click();
    await this.press("ControlOrMeta+a", "Delete");
    await this.type(text);
  }

  get input() {
    return this.page.locator(".quick-input-box input");
  }

  async runCommand(title: string, exact = true): Promise<void> {
    await this.press("ControlOrMeta+Shift+p");
    await this.input.fill(`>${title}`);
    await this.pick(title, exact);
  }

  pick(label: string, exact = true): Promise<void> {
    return this.page.locator(".quick-input-list").getByText(label, { exact }).first().click();
  }

  /** The document, without ghost text. */
  text(): Promise<string> {
    return this.page.locator(".editor-instance .view-lines > .view-line").evaluateAll((lines, ghost) => {
      const top = (line: HTMLElement | SVGElement) => Number.parseFloat(line.style.top);
      const copies = lines.sort((a, b) => top(a) - top(b)).map((line) => line.cloneNode(true) as Element);
      for (const span of copies.flatMap((copy) => [...copy.querySelectorAll(ghost)])) span.remove();
      return copies.map((copy) => copy.textContent?.replaceAll("\u00a0", " ")).join("\n");
    }, GHOST);
  }

  async ghost(): Promise<string> {
    return (await this.page.locator(GHOST).allTextContents()).join("").replaceAll("\u00a0", " ");
  }

  /** The list's visible rows, in order. */
  rows(): Promise<string[]> {
    return this.page
      .locator(".suggest-widget.visible:not(.message) .monaco-list-row")
      .evaluateAll((rows) =>
        rows
          .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
          .map((row) => row.querySelector(".label-name")?.textContent ?? ""),
      );
  }

  /** The word that shows `number`, once the list is open. */
  numbered(number: number): Promise<string> {
    const has = this.page.locator(".details-label", { hasText: new RegExp(`^${number}$`) });
    return this.page
      .locator(".suggest-widget.visible .monaco-list-row", { has })
      .locator(".label-name")
      .innerText();
  }

  selectedDetail(): Promise<string> {
    return this.page.locator(".suggest-widget.visible .focused .details-label").innerText();
  }

  get statusItem() {
    return this.page.locator('[id="nextword.nextword.nextword.status"]');
  }

  /** The status item's tooltip. */
  async status(): Promise<string> {
    return (await this.statusItem.getAttribute("aria-label")) ?? "";
  }

  /** The pop-ups that come from nextword. */
  messages(): Promise<string[]> {
    return this.page.locator(".notification-list-item-message", { hasText: /nextword/i }).allTextContents();
  }

  /** Waits until `read` gives `expected`. */
  shows(read: "text" | "ghost" | "status", expected: string | RegExp, seconds?: number): Promise<void> {
    return eventually(async () => {
      const actual = await this[read]();
      if (typeof expected === "string") assert.equal(actual, expected);
      else assert.match(actual, expected);
    }, seconds);
  }

  listsFirst(word: string, seconds?: number): Promise<void> {
    return eventually(async () => assert.equal((await this.rows())[0], word), seconds);
  }

  /** Waits for these pop-ups, and sees that no other comes. */
  async showsMessages(...expected: RegExp[]): Promise<void> {
    const check = async () => {
      const messages = await this.messages();
      assert.equal(messages.length, expected.length, messages.join("\n"));
      for (const [at, pattern] of expected.entries()) assert.match(messages[at] ?? "", pattern);
    };
    await eventually(check);
    await steadily(check);
  }

  /** Retypes, because a change of settings may be restarting the server. */
  ghostAfter(text: string, ghost: RegExp): Promise<void> {
    return eventually(async () => {
      await this.write(text);
      await this.shows("ghost", ghost, 5);
    });
  }

  offersNothing(): Promise<void> {
    const check = async () => assert.deepEqual([await this.ghost(), await this.rows()], ["", []]);
    return eventually(check).then(() => steadily(check));
  }

  /** Waits until VS Code has read the settings. Its watcher may miss a file that is written while it starts. */
  configure(machine: Machine, settings: Record<string, unknown>): Promise<void> {
    const title = randomUUID();
    return eventually(async () => {
      machine.configure(settings, { "window.title": title });
      await eventually(async () => assert.equal(await this.page.title(), title), 5);
    });
  }

  /** Retypes until the list opens by itself, because a change to list mode restarts the server. */
  listOpensAfter(text: string, first: string): Promise<void> {
    return eventually(async () => {
      await this.write(text);
      await this.listsFirst(first, 3);
    });
  }

  /** Waits until the cursor is at this column of its line. */
  atColumn(column: number): Promise<void> {
    return this.page
      .locator(".statusbar")
      .getByText(new RegExp(`Col ${column}$`))
      .waitFor();
  }

  /** What an input box says of the text in it. */
  get inputMessage() {
    return this.page.locator(".quick-input-message");
  }

  /** A browser does not always save which files were open. */
  async reload(name: string): Promise<void> {
    await this.page.reload();
    await this.openFile(name);
  }

  /** Inserts `text` and opens the list until `check` passes, for a change that the server makes in its own time. */
  listAfter(text: string, check: (rows: string[]) => void): Promise<void> {
    return eventually(async () => {
      await this.write("");
      await this.page.keyboard.insertText(text);
      await this.press("Control+Space");
      await eventually(async () => assert.notDeepEqual(await this.rows(), []), 20);
      await eventually(async () => check(await this.rows()), 1);
    });
  }
}
