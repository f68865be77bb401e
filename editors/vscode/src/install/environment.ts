/**
 * Keeps a private Python environment with the bundled server in it.
 *
 * There is no lock to go stale. Each attempt installs into a folder of its own, `<bundle id>-<random>`,
 * and marks it ready last. A window claims the folder that it builds or uses with a file
 * `<folder>.<process id>`, and a folder that no living process claims is removed.
 */

import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Bundle } from "./bundle";
import { Failures } from "./failures";
import { findInstallers, pythonIn, type Report } from "./installers";
import { type Programs, realPath } from "./programs";

const READY = "ready";
const ENTRY = /^(?<folder>[0-9a-f]+-[0-9a-f]+)(\.(?<owner>\d+))?$/;
const HAS_SERVER = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('nextword_lsp'))";

export interface Preparation {
  bundle: Bundle;
  /** The environments go in its working directory. */
  programs: Programs;
  signal: AbortSignal;
  /** Wraps the slow part, which most starts skip. */
  withProgress(work: (report: Report) => Promise<string>): PromiseLike<string>;
}

/** Returns the environment's Python. An error's message is written for the user. */
export async function prepareEnvironment(preparation: Preparation): Promise<string> {
  const home = preparation.programs.cwd;
  await mkdir(home, { recursive: true });
  const folder =
    (await findReady(preparation)) ??
    (await preparation.withProgress((report) => install(preparation, report)));
  await removeUnclaimed(home);
  return pythonIn(folder);
}

async function findReady({ bundle, programs }: Preparation): Promise<string | undefined> {
  for (const name of (await readdir(programs.cwd)).sort()) {
    const folder = join(programs.cwd, name);
    if (!name.startsWith(`${bundle.id}-`) || !existsSync(join(folder, READY))) continue;
    await writeFile(claimOf(folder), "");
    // An upgrade of the system's Python leaves an environment that is marked ready but does not work.
    const answer = await programs.ask([pythonIn(folder), "-I", "-c", HAS_SERVER]);
    if (answer !== undefined) return folder;
    await rm(claimOf(folder), { force: true });
  }
  return undefined;
}

async function install({ bundle, programs, signal }: Preparation, report: Report): Promise<string> {
  // uv looks for a project's configuration in each parent folder until it finds one.
  for (const name of ["pyproject.toml", "uv.toml"]) await writeFile(join(programs.cwd, name), "");
  const failures = new Failures();
  for await (const installer of findInstallers(programs, failures)) {
    const folder = join(programs.cwd, `${bundle.id}-${randomBytes(4).toString("hex")}`);
    await writeFile(claimOf(folder), "");
    try {
      await installer(folder, bundle, report, signal);
      await writeFile(join(folder, READY), "");
      return folder;
    } catch (error) {
      await remove(folder);
      await remove(claimOf(folder));
      signal.throwIfAborted();
      failures.add(error);
    }
  }
  throw failures.explain();
}

async function removeUnclaimed(home: string): Promise<void> {
  const entries = (await readdir(home)).flatMap((name) => {
    const { folder, owner } = ENTRY.exec(name)?.groups ?? {};
    return folder ? [{ name, folder, isLiveClaim: owner !== undefined && isAlive(Number(owner)) }] : [];
  });
  const claimed = new Set(entries.filter((entry) => entry.isLiveClaim).map((entry) => entry.folder));
  for (const { name, folder, isLiveClaim } of entries) {
    if (name === folder ? !claimed.has(folder) : !isLiveClaim) await remove(join(home, name));
  }
}

/** The mark goes first, in case this is interrupted. What cannot be removed now is tried at the next start. */
async function remove(path: string): Promise<void> {
  // An environment that Windows put elsewhere has the same name there, and a link here.
  const elsewhere = [realPath(path)].filter((target) => basename(target) === basename(path));
  for (const target of [join(path, READY), ...elsewhere, path]) {
    await rm(target, { recursive: true, force: true }).catch(() => {});
  }
}

function claimOf(folder: string): string {
  return `${folder}.${process.pid}`;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
