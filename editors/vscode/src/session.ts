/** Starts, restarts and stops the server, so that what runs is what the settings ask for. */

import { once } from "node:events";
import { ProgressLocation, window, workspace } from "vscode";
import { Client } from "./client";
import { isServed, servedEditor, servedSchemes } from "./documents";
import { refreshGhost } from "./ghost";
import type { Installation } from "./install/installation";
import { log } from "./log";
import { failure, showProblem } from "./problems";
import { applyPathSettings, readSettings, serverSettings } from "./settings";
import { setStatus } from "./status";

const CRASHES_TO_GIVE_UP = 3;
const CRASH_WINDOW_MS = 3 * 60_000;

/**
 * The server's life cycle in one window. Starts and stops are queued, so that only one server runs at a time.
 */
export class Session {
  private client: Client | undefined;
  /** The settings whose change needs a restart, as JSON. It is empty while the server is stopped. */
  private launchSettings = "";
  private sentSettings = "";
  private queue = Promise.resolve();
  private starting = new AbortController();
  private crashTimes: number[] = [];

  constructor(
    private readonly installation: Installation,
    private readonly onStart: () => void,
  ) {}

  get runningClient(): Client | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  /**
   * Asks the server why `value` is not a valid entry of a setting. Returns "" if it is valid, or if no server
   * runs.
   */
  async check(setting: string, value: unknown): Promise<string> {
    await this.queue; // the server may be starting
    const answer = this.runningClient?.sendRequest<string>("nextword/check", { setting, value });
    return (await answer?.catch(() => "")) ?? "";
  }

  /**
   * Restarts the server or tells it of new settings, as needed. Nothing is installed or started until a
   * document needs suggestions.
   */
  update(): void {
    const { mode, languages, serverPath } = readSettings();
    const isNeeded = mode !== "off" && (this.launchSettings || workspace.textDocuments.some(isServed));
    const wanted = isNeeded ? JSON.stringify([mode === "list", languages, servedSchemes(), serverPath]) : "";
    // The server looks for the network whenever it hears of settings, and another window may have added it.
    const settings = JSON.stringify([serverSettings(), this.installation.hasNetwork]);
    if (wanted !== this.launchSettings) this.switchTo(wanted);
    else if (this.runningClient && settings !== this.sentSettings) {
      this.sentSettings = settings;
      void this.runningClient.sendNotification("workspace/didChangeConfiguration", { settings: null });
    }
  }

  restart(): void {
    applyPathSettings();
    this.crashTimes = [];
    this.switchTo("");
    this.update();
  }

  stop(): Promise<void> {
    this.switchTo("");
    return this.queue;
  }

  /** Stops the server, and starts a new one unless `launchSettings` is empty. */
  private switchTo(launchSettings: string): void {
    this.launchSettings = launchSettings;
    this.sentSettings = "";
    this.starting.abort();
    this.starting = new AbortController();
    const { signal } = this.starting;
    setStatus({ isStarting: Boolean(launchSettings) });
    this.queue = this.queue.then(async () => {
      await this.client?.dispose().catch(() => {});
      this.client = undefined;
      if (!launchSettings || signal.aborted) return;
      await this.start(signal).catch((error: Error) => signal.aborted || fail(error.message));
    });
  }

  private async start(signal: AbortSignal): Promise<void> {
    const server = await this.installation.findServer({ signal, report: showStep });
    signal.throwIfAborted();
    let hasStarted = false;
    const client = new Client(server, signal, () => hasStarted && this.recover());
    this.client = client;
    // The library cannot stop a client that is starting, so one that is dismissed meanwhile stops afterwards.
    const started = client.start().then(() => (signal.aborted ? client.dispose() : undefined));
    // A program that is not a language server may never answer, and must not hold up the next one.
    await Promise.race([started, once(signal, "abort")]).catch(() => {
      throw new Error(`The server did not start: ${server.command}`);
    });
    signal.throwIfAborted();
    hasStarted = true;
    log.info(`The server has started: ${server.command}`);
    // Catch up with settings that were changed, and text that was typed, while the server started.
    this.onStart();
    if (readSettings().mode === "ghost" && servedEditor()) void refreshGhost();
  }

  /** Restarts a server that has crashed, unless it keeps crashing. */
  private recover(): void {
    const now = Date.now();
    this.crashTimes = [...this.crashTimes.filter((time) => time > now - CRASH_WINDOW_MS), now];
    if (this.crashTimes.length < CRASHES_TO_GIVE_UP) this.switchTo(this.launchSettings);
    else fail("The server keeps stopping.");
  }
}

function showStep(step: string, done: Promise<unknown>): void {
  const options = { location: ProgressLocation.Notification, title: `Setting up nextword: ${step}…` };
  void window.withProgress(options, () => done.catch(() => {}));
}

function fail(message: string): void {
  const problem = failure(message, "nextword.restart");
  setStatus({ problem });
  void showProblem(problem);
}
