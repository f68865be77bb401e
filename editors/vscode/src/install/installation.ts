/**
 * The entry point of install/. It runs the `nextword` program for the rest of the extension: the one that
 * `serverPath` names, or else the bundled one, which environment.ts installs with uv.
 */

import { existsSync, mkdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { workspace } from "vscode";
import { log } from "../log";
import { proxyVariables, readSettings } from "../settings";
import { type Extra, prepareEnvironment, prepareLibraries, remove } from "./environment";
import { thisHost } from "./platform";
import { type Command, type Job, lastLine, Programs } from "./programs";

// The file that marks the network as installed. VS Code's `globalState` would not do, because local and
// remote windows share it.
const HAS_NETWORK = "has-network";

/** The `nextword` command, set up to find the libraries of one extra. */
interface Prepared {
  programs: Programs;
  command: Command;
  addLibraries(): Promise<void>;
}

/** nextword's installation on this machine. `home` is the extension's storage folder. */
export class Installation {
  constructor(
    readonly home: string,
    private readonly bundleFolder: string,
  ) {
    mkdirSync(home, { recursive: true });
  }

  get hasNetwork(): boolean {
    return existsSync(join(this.home, HAS_NETWORK));
  }

  /** Installs the server if need be. An error's message is written for the user. */
  async findServer(job: Job) {
    const { programs, command, addLibraries } = await this.prepare(job, "network");
    // An upgrade may need other libraries. Without them, the server says why the network is not in use.
    if (this.hasNetwork) await addLibraries().catch((error) => log.warn(`${error}`));
    const [program, ...args] = command;
    return { command: program, args: [...args, "serve"], options: { cwd: this.home, env: programs.env } };
  }

  /** Without a checkpoint, only the libraries are added. A failure leaves things as they were. */
  async addNetwork(job: Job, checkpoint: string | undefined): Promise<void> {
    const { programs, command, addLibraries } = await this.prepare(job, "network");
    try {
      await addLibraries();
      if (checkpoint) await programs.run([...command, "neural", "install", checkpoint], job);
      await writeFile(join(this.home, HAS_NETWORK), "");
    } finally {
      await this.removeUnusedLibraries();
    }
  }

  /** Removes the network and its libraries, and returns whether there was a network. */
  async removeNetwork(job: Job): Promise<boolean> {
    const { programs, command } = await this.prepare(job, "network");
    const output = await programs.run([...command, "neural", "remove"], job);
    const wasThere = this.hasNetwork || lastLine(output).startsWith("Removed");
    await remove(join(this.home, HAS_NETWORK));
    await this.removeUnusedLibraries();
    return wasThere;
  }

  /** Deletes the network's libraries, unless there is a network. */
  async removeUnusedLibraries(): Promise<void> {
    if (!this.hasNetwork) await remove(join(this.home, "network" satisfies Extra));
  }

  /** Installs the builder's libraries if need be. Returns what the builder printed. */
  async buildModel(job: Job, folder: string, model: string): Promise<string> {
    const { programs, command, addLibraries } = await this.prepare(job, "builder");
    await addLibraries();
    return programs.run([...command, "build", folder, "--output", model, "--progress"], job);
  }

  /**
   * Throws an error with the reason if the file is not a usable model. It is used when no server is running.
   */
  async tryModel(job: Job, model: string): Promise<void> {
    const { programs, command } = await this.prepare(job, "network");
    await programs.run([...command, "predict", "--model", model, ""], job);
  }

  private async prepare(job: Job, extra: Extra): Promise<Prepared> {
    const { serverPath } = readSettings();
    const env = { ...process.env, ...proxyVariables() };
    const programs = new Programs(this.home, env, workspaceFolders(), (text) => log.info(text));
    if (serverPath) return { programs, command: [ownServer(serverPath, programs)], async addLibraries() {} };
    const setup = { ...job, programs, bundleFolder: this.bundleFolder, host: thisHost() };
    const environment = await prepareEnvironment(setup);
    programs.env.PYTHONPATH = environment.libraries(extra);
    const addLibraries = () => prepareLibraries(setup, environment, extra);
    return { programs, command: [environment.python, "-P", "-m", "nextword_lsp"], addLibraries };
  }
}

/**
 * The folders from which no program may be run. In a window without a folder, these are the folders of the
 * open files, because it may have been started from a shell with a project's environment active.
 */
function workspaceFolders(): string[] {
  const folders = workspace.workspaceFolders?.filter(({ uri }) => uri.scheme === "file");
  const files = workspace.textDocuments.filter(({ uri }) => uri.scheme === "file");
  return folders?.map(({ uri }) => uri.fsPath) ?? files.map(({ fileName }) => dirname(fileName));
}

function ownServer(setting: string, programs: Programs): string {
  const path = setting.replace(/^~(?=[\\/])/, homedir);
  const found = path === basename(path) ? programs.find(path) : path;
  if (found && isAbsolute(found) && existsSync(found)) return found;
  throw new Error(`nextword.serverPath is neither a program's full path nor a name on PATH: ${setting}`);
}
