/** nextword on this machine: the user's own program or the bundled one, with or without the network. */

import { existsSync, mkdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { workspace } from "vscode";
import { log } from "../log";
import { proxyVariables, readSettings } from "../settings";
import { NETWORK_LIBRARIES, prepareEnvironment, prepareLibraries, remove } from "./environment";
import { type Command, type Job, Programs } from "./programs";

// A file, because VS Code's own store for an extension is shared between local and remote windows.
const HAS_NETWORK = "has-network";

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
    const { programs, command, addLibraries } = await this.prepare(job);
    // An upgrade may need other libraries. Without them, the server says why the network is not in use.
    if (this.hasNetwork) await addLibraries().catch((error) => log.warn(`${error}`));
    const [program, ...args] = command;
    return { command: program, args: [...args, "serve"], options: { cwd: this.home, env: programs.env } };
  }

  /** Without a checkpoint, only the libraries are added. A failure leaves things as they were. */
  async addNetwork(job: Job, checkpoint: string | undefined): Promise<void> {
    const { programs, command, addLibraries } = await this.prepare(job);
    try {
      await addLibraries();
      if (checkpoint) await programs.run([...command, "neural", "install", checkpoint], job);
      await writeFile(join(this.home, HAS_NETWORK), "");
    } finally {
      if (!this.hasNetwork) await remove(join(this.home, NETWORK_LIBRARIES));
    }
  }

  async removeNetwork(job: Job): Promise<void> {
    const { programs, command } = await this.prepare(job);
    await programs.run([...command, "neural", "remove"], job);
    for (const name of [HAS_NETWORK, NETWORK_LIBRARIES]) await remove(join(this.home, name));
  }

  private async prepare(
    job: Job,
  ): Promise<{ programs: Programs; command: Command; addLibraries(): Promise<void> }> {
    const { serverPath } = readSettings();
    const env = { ...process.env, ...proxyVariables() };
    const programs = new Programs(this.home, env, workspaceFolders(), (text) => log.info(text));
    if (serverPath) return { programs, command: [ownServer(serverPath, programs)], async addLibraries() {} };
    const setup = { ...job, programs, bundleFolder: this.bundleFolder };
    const environment = await prepareEnvironment(setup);
    programs.env.PYTHONPATH = environment.libraries;
    const addLibraries = () => prepareLibraries(setup, environment);
    return { programs, command: [environment.python, "-P", "-m", "nextword_lsp"], addLibraries };
  }
}

/** A window with no folder may still have been opened from a project's shell, on one of its files. */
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
