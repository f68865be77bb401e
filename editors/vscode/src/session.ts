/** Starts, restarts and stops the server, so that what runs is what the settings ask for. */

import { commands, type ExtensionContext, type LogOutputChannel, window, workspace } from "vscode";
import { DidChangeConfigurationNotification, type Middleware } from "vscode-languageclient/node";
import { Client } from "./client";
import { findServer } from "./launch";
import { readSettings } from "./settings";
import type { ServerStatus, StatusItem } from "./status";

const CRASHES_TO_GIVE_UP = 3;
const CRASH_WINDOW_MS = 3 * 60_000;

export class Session {
  private client: Client | undefined;
  /** The settings that the server was launched with, and cannot take while it runs. Empty when stopped. */
  private launch = "";
  private queue = Promise.resolve();
  private starting = new AbortController();
  private crashes: number[] = [];

  constructor(
    private readonly context: ExtensionContext,
    private readonly log: LogOutputChannel,
    private readonly status: StatusItem,
    private readonly middleware: Middleware,
  ) {}

  get runningClient(): Client | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  /** Nothing is installed or started until a document needs it. */
  update(): void {
    const { mode, languages, serverPath } = readSettings();
    const isNeeded = this.launch || workspace.textDocuments.some((it) => languages.includes(it.languageId));
    const launch = mode !== "off" && isNeeded ? JSON.stringify([mode === "list", languages, serverPath]) : "";
    if (launch !== this.launch) this.switchTo(launch);
  }

  restart(): void {
    this.crashes = [];
    this.switchTo("");
    this.update();
  }

  resendSettings(): void {
    void this.runningClient?.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
  }

  stop(): Promise<void> {
    this.switchTo("");
    return this.queue;
  }

  private switchTo(launch: string): void {
    this.launch = launch;
    this.starting.abort();
    this.starting = new AbortController();
    const { signal } = this.starting;
    this.status.set({ isStarting: Boolean(launch) });
    this.queue = this.queue.then(async () => {
      await this.client?.dispose().catch(() => {});
      this.client = undefined;
      if (!launch || signal.aborted) return;
      await this.start(signal).catch((error: Error) => {
        if (!signal.aborted) this.fail(error.message);
      });
    });
  }

  private async start(signal: AbortSignal): Promise<void> {
    const server = await findServer(this.context, this.log, signal);
    let hasStarted = false;
    const client = new Client(server, this.middleware, this.log, () => {
      if (hasStarted && !signal.aborted) this.recover();
    });
    client.onNotification("nextword/status", (status: ServerStatus) => {
      if (!signal.aborted) this.status.set(status);
    });
    this.client = client;
    // A program that is not a language server may never answer, and must not hold up the next one.
    const aborted = new Promise((resolve) => signal.addEventListener("abort", resolve));
    await Promise.race([client.start(), aborted]).catch(() => {
      throw new Error(`The server, ${server.command}, did not start.`);
    });
    hasStarted = true;
    // What was typed during the start has not been asked about.
    const { mode, languages } = readSettings();
    if (mode === "ghost" && languages.includes(window.activeTextEditor?.document.languageId ?? "")) {
      void commands.executeCommand("editor.action.inlineSuggest.trigger");
    }
  }

  private recover(): void {
    this.crashes = [...this.crashes.filter((time) => time > Date.now() - CRASH_WINDOW_MS), Date.now()];
    if (this.crashes.length < CRASHES_TO_GIVE_UP) this.switchTo(this.launch);
    else this.fail("The server keeps stopping.");
  }

  private fail(problem: string): void {
    this.log.error(problem);
    this.status.set({ error: problem, hasFailed: true });
    void window.showErrorMessage(`nextword: ${problem}`, "Try Again", "Show Log").then((choice) => {
      if (choice === "Try Again") this.restart();
      if (choice === "Show Log") this.log.show();
    });
  }
}
