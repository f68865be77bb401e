/** Finds and runs programs, without ever taking one, or its configuration, from a workspace. */

import { spawn } from "node:child_process";
import { accessSync, constants, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, relative, sep } from "node:path";

export const IS_WINDOWS = process.platform === "win32";
const PYTHON_VARIABLES = /^(PYTHON|VIRTUAL_ENV$|CONDA_PREFIX$|PIP_(USER|TARGET|PREFIX|ROOT)$)/i;
const INSTALLER_VARIABLES = /^(UV|PIP|PYENV)_/i;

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
      .flatMap((folder) => [folder, real(folder)])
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

  /** Rejects with the last line that the program printed. */
  run(program: string, args: readonly string[], signal?: AbortSignal): Promise<void> {
    this.log(`> ${program} ${args.join(" ")}`);
    return new Promise((resolve, reject) => {
      const { cwd, env } = this;
      const child = spawn(program, args, { cwd, env, signal, windowsHide: true });
      let lastLine = "";
      const read = (data: string) => {
        this.log(data.trimEnd());
        lastLine = data.trim().split("\n").at(-1)?.trim() || lastLine;
      };
      child.stdin.end();
      child.stdout.setEncoding("utf8").on("data", read);
      child.stderr.setEncoding("utf8").on("data", read);
      child.on("error", reject);
      child.on("close", (code, killedBy) =>
        code === 0 ? resolve() : reject(new Error(lastLine || `${program} ended with ${code ?? killedBy}`)),
      );
    });
  }

  succeeds(program: string, args: readonly string[]): Promise<boolean> {
    return this.run(program, args, AbortSignal.timeout(60_000)).then(
      () => true,
      () => false,
    );
  }

  private isInWorkspace(path: string): boolean {
    return (
      isAbsolute(path) &&
      this.workspaces.some((folder) => contains(folder, path) || contains(folder, real(path)))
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

function real(path: string): string {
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
