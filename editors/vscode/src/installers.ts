/** The two ways to make a virtual environment with the server in it: uv, and Python with the bundled pip. */

import { join } from "node:path";
import { IS_WINDOWS, isApplesPython, type Programs } from "./programs";

/** What scripts/package.mjs puts in the extension. `id` is a hash of the wheel and the requirements. */
export interface Bundle {
  id: string;
  wheel: string;
  requirements: string;
  pip: string;
}

export type Report = (step: string) => void;
export type Installer = (
  folder: string,
  bundle: Bundle,
  report: Report,
  signal: AbortSignal,
) => Promise<void>;
type Command = readonly [program: string, ...args: string[]];

const PYTHON_NAMES = ["python3", "python", ...[15, 14, 13, 12, 11].map((minor) => `python3.${minor}`)];
// The Microsoft Store's stand-in for python.exe fails this too.
const IS_RECENT = "import sys, venv; sys.exit(sys.version_info < (3, 11))";
const RUN_PIP =
  "import runpy, sys; sys.path.insert(0, sys.argv.pop(1)); runpy.run_module('pip', None, '__main__', True)";

export function pythonIn(folder: string): string {
  return IS_WINDOWS ? join(folder, "Scripts", "python.exe") : join(folder, "bin", "python");
}

/** Best first. Python is only looked for when uv is missing or has failed. */
export async function* findInstallers(programs: Programs): AsyncGenerator<Installer> {
  const uv = await firstThatRuns(programs, commands(programs, "uv"), ["--version"]);
  if (uv) {
    yield installer(
      programs,
      (folder) => [...uv, "venv", "--no-project", "--python", ">=3.11", folder],
      (python) => [...uv, "pip", "install", "--compile-bytecode", "--python", python],
    );
  }
  const pythons = [
    ...(IS_WINDOWS ? commands(programs, "py", "-3") : []),
    ...PYTHON_NAMES.flatMap((name) => commands(programs, name)),
  ].filter(([path]) => !isApplesPython(path));
  const base = await firstThatRuns(programs, pythons, ["-I", "-c", IS_RECENT]);
  if (base) {
    const options = ["--no-user", "--no-input", "--disable-pip-version-check", "--no-warn-script-location"];
    yield installer(
      programs,
      (folder) => [...base, "-I", "-m", "venv", "--without-pip", folder],
      (python, bundle) => [python, "-I", "-c", RUN_PIP, bundle.pip, "install", "--compile", ...options],
    );
  }
}

function installer(
  programs: Programs,
  create: (folder: string) => Command,
  install: (python: string, bundle: Bundle) => Command,
): Installer {
  return async (folder, bundle, report, signal) => {
    const run = ([program, ...args]: Command) => programs.run(program, args, signal);
    const add: Command = [...install(pythonIn(folder), bundle), "--no-deps", "--only-binary", ":all:"];
    report("preparing Python");
    await run(create(folder));
    report("downloading libraries");
    await run([...add, "--require-hashes", "--requirement", bundle.requirements]);
    report("unpacking the model");
    await run([...add, "--no-index", "--no-cache-dir", bundle.wheel]);
  };
}

function commands(programs: Programs, name: string, ...args: string[]): Command[] {
  return programs.find(name).map((path) => [path, ...args]);
}

async function firstThatRuns(programs: Programs, candidates: Command[], probe: string[]) {
  for (const command of candidates) {
    const [program, ...args] = command;
    if (await programs.succeeds(program, [...args, ...probe])) return command;
  }
  return undefined;
}
