/** Finds and runs programs, without ever taking one, or its configuration, from a workspace. */

import { spawn } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, relative, sep } from "node:path";

export const IS_WINDOWS = process.platform === "win32";
const PYTHON_VARIABLES = /^(PYTHON|VIRTUAL_ENV$|CONDA_PREFIX$)/i;
const UV_VARIABLES = /^(UV|PYENV)_/i;

export type Command = readonly [program: string, ...args: string[]];

/** How slow work is cancelled, and how it reports progress. */
export interface Job {
  signal: AbortSignal;
  /** Is called at the start of each slow step, such as a download. */
  report(step: string, done: Promise<unknown>): void;
  onOutput?(text: string): void;
}

/**
 * Runs programs in an environment without Python's variables, and without paths that lead into a workspace.
 */
export class Programs {
  readonly env: NodeJS.ProcessEnv = {};
  readonly folders: string[];
  private readonly workspaces: string[];

  constructor(
    /** The working directory of everything that is run. */
    readonly cwd: string,
    env: NodeJS.ProcessEnv,
    workspaces: readonly string[],
    private readonly log: (text: string) => void,
  ) {
    // Someone who opens their home folder still has their own programs in it.
    this.workspaces = workspaces
      .flatMap((folder) => [folder, realPath(folder)])
      .filter((folder) => !contains(folder, homedir()));
    let path: string[] = [];
    for (const [name, value = ""] of Object.entries(env)) {
      const isFromWorkspace = UV_VARIABLES.test(name) && this.isInWorkspace(value);
      if (name.toUpperCase() === "PATH") path = value.replaceAll('"', "").split(delimiter);
      else if (!PYTHON_VARIABLES.test(name) && !isFromWorkspace) this.env[name] = value;
    }
    this.folders = path.filter((folder) => isAbsolute(folder) && !this.isInWorkspace(folder));
    this.env.PATH = this.folders.join(delimiter);
  }

  /**
   * Finds a program on PATH. It is run by its full path, because Windows would try the working directory
   * first.
   */
  find(name: string): string | undefined {
    const file = IS_WINDOWS && !name.endsWith(".exe") ? `${name}.exe` : name;
    const paths = this.folders.map((folder) => join(folder, file));
    return paths.find((path) => existsSync(path) && !this.isInWorkspace(path));
  }

  /**
   * Runs a program and returns its output. If it fails, the output is the error's message. The promise
   * settles only when the program has ended, even after a cancellation.
   */
  run([program, ...args]: Command, { signal, onOutput }: Partial<Job> = {}, env = {}): Promise<string> {
    this.log(`> ${program} ${args.join(" ")}`);
    return new Promise((resolve, reject) => {
      const options = { cwd: this.cwd, env: { ...this.env, ...env }, signal, windowsHide: true };
      const child = spawn(program, args, options);
      let output = "";
      const read = (text: string) => {
        output += text;
        onOutput?.(text);
      };
      child.stdin.end();
      // A download would otherwise go on unseen after the window has closed or reloaded.
      const stop = () => child.kill();
      process.once("exit", stop);
      child.on("close", () => process.off("exit", stop));
      for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", read);
      child.on("error", (error) => read(error.message));
      const failure = (code: number | null) => new Error(output.trim() || `${program} ended with ${code}`);
      child.on("close", () => this.log(output.trim()));
      child.on("close", (code) => (code === 0 ? resolve(output.trim()) : reject(failure(code))));
    });
  }

  private isInWorkspace(path: string): boolean {
    const isIn = (folder: string) => contains(folder, path) || contains(folder, realPath(path));
    return isAbsolute(path) && this.workspaces.some(isIn);
  }
}

/** A Python program prints its result, or the cause of its failure, after any warnings and traceback. */
export function lastLine(output: string): string {
  return output.slice(output.lastIndexOf("\n") + 1).replace(/^Error: /, "");
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function contains(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}
