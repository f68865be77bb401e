/** nextword on this machine: the user's own program, or the bundled one with or without the network's libraries. */

import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { type ExtensionContext, type LogOutputChannel, ProgressLocation, window, workspace } from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { type Libraries, readBundle } from "./bundle";
import { prepareEnvironment } from "./environment";
import type { Report } from "./installers";
import { type Command, Programs, usualFolders } from "./programs";

// Files, because VS Code's own store for an extension is shared between local and remote windows.
const HAS_NETWORK = "has-network";
const NETWORK_OFFERED = "network-offered";

export interface Job {
  /** The setting. Empty for the bundled server. */
  serverPath: string;
  signal: AbortSignal;
  /** Without it, an install shows a notification of its own. */
  report?: Report;
}

export class Installation {
  private readonly home: string;

  constructor(
    private readonly context: ExtensionContext,
    private readonly log: LogOutputChannel,
  ) {
    this.home = context.globalStorageUri.fsPath;
  }

  get hasNetwork(): boolean {
    return existsSync(join(this.home, HAS_NETWORK));
  }

  /** Installs the server if need be. An error's message is written for the user. */
  async findServer(job: Job): Promise<Executable> {
    const [command, ...args] = await this.findUsualProgram(job);
    const { cwd, env } = this.programs();
    const options = { cwd, env, windowsHide: true };
    return { command, args: [...args, "serve"], options };
  }

  /** True once on a machine, however many windows ask. */
  async claimOffer(): Promise<boolean> {
    try {
      await writeFile(join(this.home, NETWORK_OFFERED), "", { flag: "wx" });
      return true;
    } catch {
      return false;
    }
  }

  /** The libraries go in a second environment, so the one in use is untouched if this fails. */
  async addNetwork(job: Job, needsWeights: boolean, onOutput: (text: string) => void): Promise<void> {
    const program = await this.findProgram("neural", job);
    if (needsWeights) await this.programs().run([...program, "neural", "install"], job.signal, onOutput);
    if (!job.serverPath) await writeFile(join(this.home, HAS_NETWORK), "");
  }

  async removeNetwork(job: Job): Promise<void> {
    const program = await this.findUsualProgram(job);
    await this.programs().run([...program, "neural", "remove"], job.signal);
    await this.claimOffer();
    // The libraries stay until there is an environment without them, which may need a connection.
    try {
      await this.findProgram("core", job);
      await rm(join(this.home, HAS_NETWORK), { force: true });
    } catch (error) {
      this.log.warn(`The network's libraries stay. ${error}`);
    }
  }

  private async findUsualProgram(job: Job): Promise<Command> {
    if (!this.hasNetwork) return this.findProgram("core", job);
    try {
      return await this.findProgram("neural", job);
    } catch (error) {
      job.signal.throwIfAborted();
      this.log.warn(`Going on without the network. ${error}`);
      return this.findProgram("core", job);
    }
  }

  private async findProgram(libraries: Libraries, { serverPath, signal, report }: Job): Promise<Command> {
    await mkdir(this.home, { recursive: true });
    const programs = this.programs();
    if (serverPath) return [resolveServerPath(serverPath, programs)];
    const python = await prepareEnvironment({
      bundle: await readBundle(this.context.asAbsolutePath("server"), libraries),
      programs,
      signal,
      withProgress: report ? (work) => work(report) : withNotification,
    });
    return [python, "-I", "-m", "nextword_lsp"];
  }

  private programs(): Programs {
    return new Programs({
      cwd: this.home,
      env: process.env,
      workspaces: workspaceFolders(),
      fallbacks: usualFolders(),
      log: (text) => this.log.info(text),
    });
  }
}

function withNotification(work: (report: Report) => Promise<string>): PromiseLike<string> {
  const options = { location: ProgressLocation.Notification, title: "Setting up nextword" };
  return window.withProgress(options, (progress) => work((step) => progress.report({ message: `${step}…` })));
}

/** A window with no folder may still have been opened from a project's shell, on one of its files. */
function workspaceFolders(): string[] {
  const folders = workspace.workspaceFolders?.filter(({ uri }) => uri.scheme === "file");
  if (folders) return folders.map(({ uri }) => uri.fsPath);
  const files = workspace.textDocuments.filter(({ uri }) => uri.scheme === "file");
  return files.map(({ fileName }) => dirname(fileName));
}

function resolveServerPath(setting: string, programs: Programs): string {
  const path = setting.replace(/^~(?=[\\/])/, homedir);
  const isName = path === basename(path);
  const found = isName ? programs.find(path)[0] : path;
  if (found && isAbsolute(found) && existsSync(found)) return found;
  let cause = "There is no such file";
  if (isName) cause = "No such program is on PATH";
  else if (!isAbsolute(path)) cause = "The path is not a full one";
  throw new Error(`${cause}, so nextword.serverPath cannot be used: ${setting}`);
}
