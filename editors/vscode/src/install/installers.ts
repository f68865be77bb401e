/** The ways to make a virtual environment with the server in it: uv, and each Python with the bundled pip. */

import { existsSync } from "node:fs";
import { symlink } from "node:fs/promises";
import { join } from "node:path";
import type { Bundle } from "./bundle";
import type { Failures } from "./failures";
import { type Command, IS_WINDOWS, isApplesPython, type Programs, realPath } from "./programs";

export type Report = (step: string) => void;
export type Installer = (
  folder: string,
  bundle: Bundle,
  report: Report,
  signal: AbortSignal,
) => Promise<void>;

const MINOR_VERSIONS = [15, 14, 13, 12, 11];
// The one that uv fetches when no Python here has wheels. The very newest often lacks some.
const SETTLED_PYTHON = "3.13";
const PIP_OPTIONS = ["--no-user", "--no-input", "--disable-pip-version-check", "--no-warn-script-location"];

// Pythons that print the same take the same wheels. The Microsoft Store's stand-in for python.exe fails.
const PRINT_KIND = `import sys, sysconfig, venv
if sys.version_info < (3, 11): sys.exit(1)
print(sys.implementation.cache_tag, sysconfig.get_platform(), getattr(sys, "abiflags", ""))`;
const CREATE_AND_LOCATE = `import json, os, sys, venv
venv.create(sys.argv[1], symlinks=os.name != "nt")
print(json.dumps(os.path.realpath(sys.argv[1])))`;
const RUN_PIP = `import runpy, sys
sys.path.insert(0, sys.argv.pop(1))
runpy.run_module("pip", None, "__main__", True)`;

export function pythonIn(folder: string): string {
  return join(realPath(folder), ...(IS_WINDOWS ? ["Scripts", "python.exe"] : ["bin", "python"]));
}

/** Best first. Each is only looked for when those before it have failed. */
export async function* findInstallers(programs: Programs, failures: Failures): AsyncGenerator<Installer> {
  const uv = await findUv(programs);
  if (uv) yield withUv(programs, uv, ["--python", ">=3.11"]);

  let triedPip = false;
  for await (const python of findPythons(programs)) {
    // Another Python would only wait out the same dead connection again.
    if (triedPip && failures.isMachineAtFault) return;
    yield withPip(programs, python);
    triedPip = true;
  }
  if (uv && failures.lacksWheels) {
    yield withUv(programs, uv, ["--python", SETTLED_PYTHON, "--python-preference", "only-managed"]);
  }
}

async function findUv(programs: Programs): Promise<string | undefined> {
  for (const uv of programs.find("uv")) {
    if ((await programs.ask([uv, "--version"])) !== undefined) return uv;
  }
  return undefined;
}

/** One of each kind, since the first may be a 32-bit or very new one that has no wheels. */
async function* findPythons(programs: Programs): AsyncGenerator<Command> {
  const kinds = new Set<string>();
  for (const python of await listPythons(programs)) {
    const kind = await programs.ask([...python, "-I", "-c", PRINT_KIND]);
    if (!kind || kinds.has(kind)) continue;
    kinds.add(kind);
    yield python;
  }
}

async function listPythons(programs: Programs): Promise<Command[]> {
  const names = ["python3", "python", ...MINOR_VERSIONS.map((minor) => `python3.${minor}`)];
  const paths = names.flatMap((name) => programs.find(name)).filter((path) => !isApplesPython(path));
  const onPath = paths.map((path): Command => [path]);
  const [launcher] = IS_WINDOWS ? programs.find("py") : [];
  if (!launcher) return onPath;
  // On Windows most Pythons are not on PATH. The launcher lists an option for each, such as -V:3.12-32.
  const listing = (await programs.ask([launcher, "--list"])) ?? "";
  const options = listing.match(/(?<=^ *)-(V:|3)\S+/gm) ?? ["-3"];
  return [...options.map((option): Command => [launcher, option]), ...onPath];
}

function withUv(programs: Programs, uv: string, choice: string[]): Installer {
  return async (folder, bundle, report, signal) => {
    report("preparing Python");
    await programs.run([uv, "venv", "--no-project", ...choice, folder], signal);
    const install: Command = [uv, "pip", "install", "--compile-bytecode", "--python", pythonIn(folder)];
    await fill(programs, install, bundle, report, signal);
  };
}

function withPip(programs: Programs, python: Command): Installer {
  return async (folder, bundle, report, signal) => {
    report("preparing Python");
    const location = await programs.run([...python, "-I", "-c", CREATE_AND_LOCATE, folder], signal);
    // What the Microsoft Store's Python makes under AppData lands in a private folder of its own.
    if (!existsSync(folder)) await symlink(JSON.parse(location), folder, "junction");
    const pip: Command = [pythonIn(folder), "-I", "-c", RUN_PIP, bundle.pip];
    await fill(programs, [...pip, "install", "--compile", ...PIP_OPTIONS], bundle, report, signal);
  };
}

async function fill(
  programs: Programs,
  install: Command,
  bundle: Bundle,
  report: Report,
  signal: AbortSignal,
) {
  const add: Command = [...install, "--no-deps", "--only-binary", ":all:"];
  report("downloading libraries");
  await programs.run([...add, "--require-hashes", "--requirement", bundle.requirements], signal);
  report("unpacking the model");
  await programs.run([...add, "--no-index", "--no-cache-dir", bundle.wheel], signal);
}
