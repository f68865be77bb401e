/**
 * Maintains a private Python environment with the bundled server, and a folder of libraries for each extra.
 *
 * Several windows may install at once, and any may be killed, so this uses no lock. Each attempt installs
 * into its own folder, `<bundle id>-<random>`, and writes the file `ready` last, once the server has run
 * there. A window claims the folder that it builds or uses with a file `<folder>.<process id>`. A folder that
 * no running process claims is removed.
 */

import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pythonRequest } from "./platform";
import { IS_WINDOWS, isAlive, lastLine } from "./programs";
import { type Bundle, readBundle, runUv, type Setup } from "./uv";

const READY = "ready";
const ENTRY = /^([0-9a-f]+-[0-9a-f]+)(?:\.(\d+))?$/;
// These modules need system libraries, so a Python may be compiled without them, or lose them in an upgrade.
const CHECK_PYTHON = "import ctypes, lzma, sqlite3, ssl, zlib";
const PRINT_TAG = `${CHECK_PYTHON}, sys, nextword_lsp; print(sys.implementation.cache_tag)`;
// The user's uv.toml may ask for symbolic links, which would lead into the cache that we delete.
const INSTALL = "pip install --compile-bytecode --link-mode hardlink --no-deps --only-binary :all:".split(
  " ",
);

/** A feature whose libraries are downloaded when it is first used. It is also the name of their folder. */
export type Extra = keyof Bundle["extraIds"];

export interface Environment {
  python: string;
  /** Where an extra's libraries go. They are built for one version of Python. */
  libraries(extra: Extra): string;
}

/** Python was found, but the server does not run on it. */
class UnusablePython extends Error {}

/** Returns a working environment for this version of the server, and creates one if there is none. */
export async function prepareEnvironment(setup: Setup): Promise<Environment> {
  const home = setup.programs.cwd;
  const bundle = await readBundle(setup);
  const open = async (folder: string): Promise<Environment> => {
    const tag = lastLine(await setup.programs.run([pythonIn(folder), "-I", "-c", PRINT_TAG]));
    await removeUnclaimed(home);
    return {
      python: pythonIn(folder),
      libraries: (extra) => join(home, extra, `${bundle.extraIds[extra]}-${tag}`),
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
  try {
    return await open(await create(setup, bundle));
  } catch (first) {
    if (!(first instanceof UnusablePython) || setup.signal.aborted) throw first;
    // The machine's own Python is incomplete, so try again with one that uv downloads.
    const folder = await create(setup, bundle, "--managed-python").catch((second: Error) => {
      throw second instanceof UnusablePython ? second : new Error(`${first.message} ${second.message}`);
    });
    return open(folder);
  }
}

/**
 * Installs an extra's libraries if they are missing. They are kept outside the environment, so that removing
 * them needs no reinstall and no restart.
 */
export async function prepareLibraries(setup: Setup, environment: Environment, extra: Extra): Promise<void> {
  const folder = environment.libraries(extra);
  if (existsSync(join(folder, READY))) return;
  await remove(dirname(folder));
  const install = [...INSTALL, "--python", environment.python, "--target", folder];
  const pins = ["--require-hashes", "-r", join(setup.bundleFolder, `${extra}.txt`)];
  await installInto(setup, folder, (uv) => uv("Downloading libraries", ...install, ...pins));
}

/** Makes a new environment, and returns its folder. `choice` narrows the Pythons that uv may take. */
async function create(setup: Setup, bundle: Bundle, ...choice: string[]): Promise<string> {
  const { programs, bundleFolder, host, signal, report } = setup;
  const folder = join(programs.cwd, `${bundle.id}-${randomBytes(4).toString("hex")}`);
  const python = pythonIn(folder);
  const venv = ["venv", "--no-project", "--allow-existing", ...choice, "--python", pythonRequest(host)];
  const install = [...INSTALL, "--python", python];
  const probe = (...args: string[]) =>
    programs.run([python, "-I", ...args], { signal }).catch(({ message }: Error) => {
      throw new UnusablePython(`The server does not run on this machine's Python (${lastLine(message)}).`);
    });
  await writeFile(`${folder}.${process.pid}`, "");
  await installInto(setup, folder, async (uv) => {
    await uv("Getting Python", ...venv, folder);
    await probe("-c", CHECK_PYTHON); // before anything is downloaded for it
    await uv("Downloading libraries", ...install, "--require-hashes", "-r", join(bundleFolder, "core.txt"));
    await uv("Unpacking the models", ...install, "--no-index", join(bundleFolder, bundle.wheel));
    // The server loads all that it needs, finds its input closed, and ends.
    const done = probe("-m", "nextword_lsp", "serve");
    report("Checking the server", done);
    await done;
  });
  return folder;
}

/** Deletes a file or folder. The `ready` file goes first, so that a half-deleted folder is never used. */
export async function remove(path: string): Promise<undefined> {
  for (const part of [join(path, READY), path])
    await rm(part, { recursive: true, force: true }).catch(() => {});
}

type Uv = (step: string, ...args: string[]) => Promise<void>;

/**
 * Runs the installation steps in `work`. The folder is then marked ready, or deleted if a step failed. uv's
 * cache is inside the folder, and is deleted in both cases.
 */
async function installInto(setup: Setup, folder: string, work: (uv: Uv) => Promise<void>): Promise<void> {
  const cache = join(folder, "cache");
  try {
    await work((step, ...args) => runUv(setup, step, [...args, "--cache-dir", cache]));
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
