/**
 * Keeps a private Python environment with the bundled server in it, and a folder of the network's libraries.
 *
 * There is no lock to go stale. Each attempt installs into a folder of its own, `<bundle id>-<random>`,
 * and marks it ready last. A window claims the folder that it builds or uses with a file
 * `<folder>.<process id>`, and a folder that no living process claims is removed.
 */

import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { IS_WINDOWS } from "./programs";
import { runUv, type Setup } from "./uv";

export const NETWORK_LIBRARIES = "network";
const READY = "ready";
const ENTRY = /^([0-9a-f]+-[0-9a-f]+)(?:\.(\d+))?$/;
const PRINT_TAG = "import sys, nextword_lsp; print(sys.implementation.cache_tag)";
const INSTALL = ["pip", "install", "--compile-bytecode", "--no-deps", "--only-binary", ":all:", "--python"];

/** `libraries` is where the network's go. They are built for one version of Python. */
export type Environment = { python: string; libraries: string };

export async function prepareEnvironment(setup: Setup): Promise<Environment> {
  const home = setup.programs.cwd;
  const bundle = JSON.parse(await readFile(join(setup.bundleFolder, "bundle.json"), "utf8"));
  const open = async (folder: string) => {
    const tag = await setup.programs.run([pythonIn(folder), "-I", "-c", PRINT_TAG]);
    await removeUnclaimed(home);
    return {
      python: pythonIn(folder),
      libraries: join(home, NETWORK_LIBRARIES, `${bundle.networkId}-${tag}`),
    };
  };
  for (const name of (await readdir(home)).sort()) {
    const folder = join(home, name);
    if (!name.startsWith(`${bundle.id}-`) || !existsSync(join(folder, READY))) continue;
    await writeFile(`${folder}.${process.pid}`, "");
    // An upgrade of the system's Python leaves an environment that is marked ready but does not work.
    const environment = await open(folder).catch(() => remove(`${folder}.${process.pid}`));
    if (environment) return environment;
  }
  const folder = join(home, `${bundle.id}-${randomBytes(4).toString("hex")}`);
  const install = [...INSTALL, pythonIn(folder)];
  await writeFile(`${folder}.${process.pid}`, "");
  await fill(setup, folder, {
    "Getting Python": ["venv", "--no-project", "--allow-existing", "--python", bundle.python, folder],
    "Downloading libraries": [...install, "--require-hashes", "-r", join(setup.bundleFolder, "core.txt")],
    "Unpacking the models": [...install, "--no-index", join(setup.bundleFolder, bundle.wheel)],
  });
  return open(folder);
}

/** They stand apart from the environment, so that deleting them takes no download and no restart. */
export async function prepareLibraries(setup: Setup, { python, libraries }: Environment): Promise<void> {
  if (existsSync(join(libraries, READY))) return;
  await remove(dirname(libraries));
  const pins = ["--require-hashes", "-r", join(setup.bundleFolder, "network.txt")];
  await fill(setup, libraries, {
    "Downloading libraries": [...INSTALL, python, "--target", libraries, ...pins],
  });
}

/** The mark goes first, in case this is interrupted. */
export async function remove(path: string): Promise<undefined> {
  for (const part of [join(path, READY), path])
    await rm(part, { recursive: true, force: true }).catch(() => {});
}

/** Leaves the folder ready or gone, and nothing of the downloads anywhere else. */
async function fill(setup: Setup, folder: string, steps: Record<string, string[]>): Promise<void> {
  const cache = join(folder, "cache");
  try {
    for (const [step, args] of Object.entries(steps))
      await runUv(setup, step, [...args, "--cache-dir", cache]);
    await writeFile(join(folder, READY), "");
  } finally {
    await remove(existsSync(join(folder, READY)) ? cache : folder);
  }
}

async function removeUnclaimed(home: string): Promise<void> {
  const entries = (await readdir(home)).map((name) => ENTRY.exec(name)).filter((entry) => entry !== null);
  const kept = entries.flatMap(([claim, folder, owner]) => (owner && isAlive(+owner) ? [claim, folder] : []));
  for (const [name] of entries) if (!kept.includes(name)) await remove(join(home, name));
}

function pythonIn(folder: string): string {
  return join(folder, ...(IS_WINDOWS ? ["Scripts", "python.exe"] : ["bin", "python"]));
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
