/** Finds and runs programs, without ever taking one, or its configuration, from a workspace. */

import { spawn } from "node:child_process";
import { accessSync, constants, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, relative, sep } from "node:path";

export const IS_WINDOWS = process.platform === "win32";
const PYTHON_VARIABLES = /^(PYTHON|VIRTUAL_ENV$|CONDA_PREFIX$|PIP_(USER|TARGET|PREFIX|ROOT)$)/i;
const INSTALLER_VARIABLES = /^(UV|PIP|PYENV)_/i;
const LONGEST_ANSWER_MS = 60_000;

export type Command = readonly [program: string, ...args: string[]];

/** Its message is the last line that the program printed. */
export class ProgramError extends Error {
  constructor(readonly output: string) {
    super(
      output
        .split(/[\r\n]/)
        .at(-1)
        ?.trim(),
    );
  }
}

export interface ProgramsOptions {
  /** The working directory of everything that is run. */
  cwd: string;
  env: NodeJS.ProcessEnv;
  workspaces: readonly string[];
  /** Searched after PATH. */
  fallbacks: readonly string[];
  log(text: string): void;
}

export class Programs {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv = {};
  private readonly folders: string[];
  private readonly workspaces: string[];
  private readonly log: (text: string) => void;

  constructor({ cwd, env, workspaces, fallbacks, log }: ProgramsOptions) {
    this.cwd = cwd;
    this.log = log;
    // Someone who opens their home folder still has their own programs in it.
    this.workspaces = workspaces
      .flatMap((folder) => [folder, realPath(folder)])
      .filter((folder) => !contains(folder, homedir()));
    let path: string[] = [];
    for (const [name, value = ""] of Object.entries(env)) {
      const isFromWorkspace = INSTALLER_VARIABLES.test(name) && this.isInWorkspace(value);
      if (name.toUpperCase() === "PATH") path = value.replaceAll('"', "").split(delimiter);
      else if (!PYTHON_VARIABLES.test(name) && !isFromWorkspace) this.env[name] = value;
    }
    this.folders = [...new Set([...path, ...fallbacks])].filter(
      (folder) => isAbsolute(folder) && !this.isInWorkspace(folder),
    );
    this.env.PATH = this.folders.join(delimiter);
  }

  /** Every program of that name, as a full path: given a bare name, Windows tries the working directory. */
  find(name: string): string[] {
    const file = IS_WINDOWS && !name.endsWith(".exe") ? `${name}.exe` : name;
    return this.folders
      .map((folder) => join(folder, file))
      .filter((path) => isExecutable(path) && !this.isInWorkspace(path));
  }

  /** Returns what the program printed, or rejects with a `ProgramError`. */
  run([program, ...args]: Command, signal?: AbortSignal, onOutput?: (text: string) => void): Promise<string> {
    this.log(`> ${program} ${args.join(" ")}`);
    return new Promise((resolve, reject) => {
      const { cwd, env } = this;
      const child = spawn(program, args, { cwd, env, signal, windowsHide: true });
      let answer = "";
      let output = "";
      const read = (text: string) => {
        output += text;
        this.log(text.trimEnd());
        onOutput?.(text);
      };
      child.stdin.end();
      child.stdout.setEncoding("utf8").on("data", (text) => {
        answer += text;
        read(text);
      });
      child.stderr.setEncoding("utf8").on("data", read);
      child.on("error", reject);
      child.on("close", (code, killedBy) => {
        if (code === 0) resolve(answer);
        else reject(new ProgramError(output.trim() || `${program} ended with ${code ?? killedBy}`));
      });
    });
  }

  /** What a quick program prints, or undefined if it fails. */
  ask(command: Command): Promise<string | undefined> {
    return this.run(command, AbortSignal.timeout(LONGEST_ANSWER_MS)).catch(() => undefined);
  }

  private isInWorkspace(path: string): boolean {
    return (
      isAbsolute(path) &&
      this.workspaces.some((folder) => contains(folder, path) || contains(folder, realPath(path)))
    );
  }
}

/** An editor that was started from the Dock or a menu may not have these on its PATH. */
export function usualFolders(): string[] {
  const own = [join(homedir(), ".local", "bin"), join(homedir(), ".cargo", "bin")];
  if (IS_WINDOWS) {
    const { LOCALAPPDATA = "", SystemRoot = "" } = process.env;
    return [...own, join(LOCALAPPDATA, "Programs", "Python", "Launcher"), SystemRoot];
  }
  const mac = ["/opt/homebrew/bin", "/Library/Frameworks/Python.framework/Versions/Current/bin"];
  return [...own, ...(process.platform === "darwin" ? mac : []), "/usr/local/bin"];
}

/** On macOS this one is too old, or a stub that opens a dialog about developer tools. */
export function isApplesPython(path: string): boolean {
  return process.platform === "darwin" && dirname(path) === "/usr/bin";
}

function contains(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

export function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
