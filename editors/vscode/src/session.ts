/** Starts, restarts and stops the server, so that what runs is what the settings ask for. */

import { type LogOutputChannel, workspace } from "vscode";
import { DidChangeConfigurationNotification, ShowMessageNotification } from "vscode-languageclient/node";
import { Client } from "./client";
import { isServed, servedSchemes, writingEditor } from "./documents";
import { refreshGhost } from "./ghost";
import type { Installation } from "./install/installation";
import { offerNetwork } from "./network";
import { serverFailure, serverWarning, showProblem } from "./problems";
import { readSettings, serverSettings } from "./settings";
import type { StatusItem } from "./status";

const CRASHES_TO_GIVE_UP = 3;
const CRASH_WINDOW_MS = 3 * 60_000;

/** The server's `nextword/status` notification. */
interface ServerStatus {
  model?: string;
  neural?: boolean;
  indexing?: boolean;
  error?: string;
}

export class Session {
  private client: Client | undefined;
  /** The settings that the server was launched with, and cannot take while it runs. Empty when stopped. */
  private launchSettings = "";
  private sentSettings = "";
  private queue = Promise.resolve();
  private starting = new AbortController();
  private crashTimes: number[] = [];

  constructor(
    private readonly installation: Installation,
    private readonly log: LogOutputChannel,
    private readonly status: StatusItem,
  ) {}

  get runningClient(): Client | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  /** Nothing is installed or started until a document needs it. */
  update(): void {
    const { mode, languages, serverPath } = readSettings();
    const isNeeded = mode !== "off" && (this.launchSettings || workspace.textDocuments.some(isServed));
    const fixed = [mode === "list", languages, servedSchemes(), serverPath, this.installation.hasNetwork];
    const wanted = isNeeded ? JSON.stringify(fixed) : "";
    if (wanted !== this.launchSettings) this.switchTo(wanted);
    else this.sendSettings();
  }

  restart(): void {
    this.crashTimes = [];
    this.switchTo("");
    this.update();
  }

  stop(): Promise<void> {
    this.switchTo("");
    return this.queue;
  }

  /** Any start waits in the queue until `work` is over. */
  whileStopped(work: () => Promise<void>): Promise<void> {
    const done = this.stop().then(work);
    this.queue = done.catch(() => {});
    this.update();
    return done;
  }

  private sendSettings(): void {
    const settings = JSON.stringify(serverSettings());
    if (!this.runningClient || settings === this.sentSettings) return;
    this.sentSettings = settings;
    void this.runningClient.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
  }

  private switchTo(launchSettings: string): void {
    this.launchSettings = launchSettings;
    this.starting.abort();
    this.starting = new AbortController();
    const { signal } = this.starting;
    this.status.set({ isStarting: Boolean(launchSettings) });
    this.queue = this.queue.then(async () => {
      await this.client?.dispose().catch(() => {});
      this.client = undefined;
      if (!launchSettings || signal.aborted) return;
      await this.start(signal).catch((error: Error) => {
        if (!signal.aborted) this.fail(error.message);
      });
    });
  }

  private async start(signal: AbortSignal): Promise<void> {
    const server = await this.installation.findServer({ serverPath: readSettings().serverPath, signal });
    let hasStarted = false;
    const client = new Client(server, this.log, () => {
      if (hasStarted && !signal.aborted) this.recover();
    });
    this.sentSettings = JSON.stringify(serverSettings());
    client.onNotification("nextword/status", ({ error, ...status }: ServerStatus) => {
      if (!signal.aborted) this.status.set({ ...status, problem: error ? serverWarning(error) : undefined });
    });
    client.onNotification(ShowMessageNotification.type, ({ message }) => {
      void showProblem(serverWarning(message));
    });
    this.client = client;
    // A program that is not a language server may never answer, and must not hold up the next one.
    const aborted = new Promise((resolve) => signal.addEventListener("abort", resolve));
    await Promise.race([client.start(), aborted]).catch(() => {
      throw new Error(`The server did not start: ${server.command}`);
    });
    if (signal.aborted) return;
    hasStarted = true;
    // What was changed or typed during the start has not been heard of.
    this.sendSettings();
    if (readSettings().mode === "ghost" && writingEditor()) void refreshGhost();
    void offerNetwork(this.installation);
  }

  private recover(): void {
    const now = Date.now();
    this.crashTimes = this.crashTimes.filter((time) => time > now - CRASH_WINDOW_MS);
    this.crashTimes.push(now);
    if (this.crashTimes.length < CRASHES_TO_GIVE_UP) this.switchTo(this.launchSettings);
    else this.fail("The server keeps stopping.");
  }

  private fail(message: string): void {
    const problem = serverFailure(message, Boolean(readSettings().serverPath), this.log);
    this.log.error(message);
    this.status.set({ problem });
    void showProblem(problem);
  }
}
