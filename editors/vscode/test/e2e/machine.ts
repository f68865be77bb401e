/** A new user's machine: a home folder, a PATH with next to nothing on it, and code-server. */

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { homedir, tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { eventually } from "./waiting";

export const EXTENSION = resolve(__dirname, "..", "..");
export const PROJECT = resolve(EXTENSION, "..", "..");
export const SERVER = join(PROJECT, ".venv", "bin", "nextword");
export const PYTHON = realpathSync(join(PROJECT, ".venv", "bin", "python"));
export const OPEN_WALKTHROUGH = "workbench.welcomePage.walkthroughs.openOnInstall";
const SHELL_TOOLS = ["sh", "bash", "env", "dirname", "readlink", "uname", "git", "ps"];

export class Machine {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "nextword-")));
  readonly workspace = join(this.root, "writing");
  readonly userSettings = join(this.root, "data", "User", "settings.json");
  /** The browser is a remote window, and this file is where it keeps paths. */
  readonly machineSettings = join(this.root, "data", "Machine", "settings.json");
  readonly dataFolder = join(this.root, "home", "data", "nextword");
  readonly storage = join(this.root, "data", "User", "globalStorage", "nextword.nextword");
  readonly bin = join(this.root, "bin");
  /** Added to the environment of code-server. */
  readonly env: NodeJS.ProcessEnv = {};
  private server: ChildProcess | undefined;

  constructor(settings: object = {}) {
    for (const folder of [this.bin, this.workspace, join(this.root, "home")]) mkdirSync(folder);
    const quiet = {
      "workbench.startupEditor": "none",
      "workbench.secondarySideBar.defaultVisibility": "hidden",
      "chat.disableAIFeatures": true,
      "nextword.typingSpeed": 5, // for ghost text wherever it is likely
    };
    this.write(this.userSettings, JSON.stringify({ ...quiet, ...settings }));
  }

  /** A relative path is in the workspace. */
  write(path: string, text: string, mode?: number): string {
    const file = resolve(this.workspace, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { mode });
    return file;
  }

  /** The workspace's settings, because code-server does not follow edits to the user's. */
  configure(settings: Record<string, unknown>, others: object = {}): void {
    const named = Object.entries(settings).map(([name, value]) => [`nextword.${name}`, value]);
    this.write(".vscode/settings.json", JSON.stringify({ ...Object.fromEntries(named), ...others }));
  }

  installPython(): void {
    symlinkSync(PYTHON, join(this.bin, "python3"));
  }

  /** Installs the .vsix and returns the workspace's address. */
  async start(pathFirst: string[] = [], otherExtensions: string[] = []): Promise<string> {
    // A remote window takes this setting only from the machine's file.
    const own = existsSync(this.machineSettings) ? readJson(this.machineSettings) : {};
    this.write(this.machineSettings, JSON.stringify({ [OPEN_WALKTHROUGH]: false, ...own }));
    const program = which("code-server", "CODE_SERVER");
    const ownNode = join(dirname(program), "node");
    symlinkSync(existsSync(ownNode) ? ownNode : process.execPath, join(this.bin, "node"));
    for (const name of SHELL_TOOLS) symlinkSync(which(name), join(this.bin, name));
    const env = {
      ...process.env,
      ...this.env,
      HOME: join(this.root, "home"),
      PATH: [...pathFirst, this.bin].join(delimiter),
      XDG_DATA_HOME: join(this.root, "home", "data"),
      XDG_CONFIG_HOME: process.env.XDG_CONFIG_HOME ?? join(homedir(), ".config"), // for a package mirror
      EXTENSIONS_GALLERY: "{}",
      VSCODE_CLI: "1", // or it takes the PATH of a login shell
    };
    const profile = [
      ...["--config", join(this.root, "config.yaml")],
      ...["--user-data-dir", join(this.root, "data")],
      ...["--extensions-dir", join(this.root, "extensions")],
    ];
    const packages = [join(EXTENSION, "nextword.vsix"), ...otherExtensions];
    execFileSync(program, [...profile, ...packages.flatMap((path) => ["--install-extension", path])], {
      env,
    });

    const options = "--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check";
    this.server = spawn(program, [...profile, ...options.split(" ")], { env, detached: true });
    // In its own process group, code-server would outlive an interrupted test.
    for (const signal of ["SIGINT", "SIGTERM"]) {
      process.once(signal, () => this.stop().finally(() => process.exit(1)));
    }
    let output = "";
    for (const stream of [this.server.stdout, this.server.stderr]) {
      stream?.on("data", (data) => {
        output += data;
      });
    }
    const address = await eventually(() => {
      const found = /listening on (http:\S+)/.exec(output)?.[1];
      if (!found) throw new Error(`code-server has not started: ${output}`);
      return found;
    });
    return `${address}?folder=${this.workspace}`;
  }

  /** The process ids of the language servers that this machine's extension has started. */
  languageServers(): number[] {
    // code-server leads a process group of its own, which its servers share.
    return execFileSync("ps", ["-A", "-ww", "-o", "pid=,pgid=,args="], { encoding: "utf8" })
      .split("\n")
      .filter((line) => line.endsWith(" serve"))
      .map((line) => line.trim().split(/\s+/).map(Number))
      .flatMap(([pid, group]) => (pid && group === this.server?.pid ? [pid] : []));
  }

  async stop(): Promise<void> {
    const { server } = this;
    this.server = undefined;
    if (server?.pid && server.exitCode === null) {
      process.kill(-server.pid, "SIGKILL");
      await once(server, "exit");
    }
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function readJson(path: string): Record<string, unknown> {
  return JSON.parse(readFileSync(path, "utf8"));
}

export function which(name: string, variable?: string): string {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => resolve(folder, name));
  const found = (variable && process.env[variable]) || onPath.find(existsSync);
  if (!found) throw new Error(`Put ${name} on PATH${variable ? `, or its path in ${variable}` : ""}.`);
  return found;
}
