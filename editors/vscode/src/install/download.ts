/**
 * Records in a file that the network is being downloaded. The file outlasts a window that closes or reloads
 * meanwhile, so the next window can clean up and say so. Any window stops the download by deleting the file.
 */

import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "./programs";

export const CHECK_INTERVAL_MS = 500;

/** The marker file of a download. It holds the chosen network and the id of the downloading process. */
export class DownloadRecord {
  private readonly path: string;

  constructor(home: string) {
    this.path = join(home, "network-download");
  }

  /** Reads the marker, if there is one. If its process is not running, the download was interrupted. */
  read(): { choice: string; isRunning: boolean } | undefined {
    try {
      const { choice, pid } = JSON.parse(readFileSync(this.path, "utf8"));
      return { choice, isRunning: isAlive(pid) };
    } catch {
      return undefined;
    }
  }

  /** Keeps the record while `work` runs, and calls `stop` if it is cleared before then. */
  async during(choice: string, stop: () => void, work: () => Promise<void>): Promise<void> {
    writeFileSync(this.path, JSON.stringify({ choice, pid: process.pid }));
    const timer = setInterval(() => this.read() || stop(), CHECK_INTERVAL_MS);
    try {
      await work();
    } finally {
      clearInterval(timer);
      this.clear();
    }
  }

  clear(): void {
    rmSync(this.path, { force: true });
  }
}
