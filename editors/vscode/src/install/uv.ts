/** Runs uv, and names the cause when it fails. */

import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { IS_WINDOWS, type Job, type Programs } from "./programs";

/** Each with the words by which uv gives it away. The first that applies is told. */
const CAUSES: [RegExp, string][] = [
  [/No space left on device|not enough space on the disk/i, "The disk is full."],
  [/invalid peer certificate/i, "A certificate is not trusted. Set SSL_CERT_FILE to that of your proxy."],
  [
    /error sending request|timed out/i,
    "There is no connection. Go online, or set http.proxy, and try again.",
  ],
  [/no usable wheels|no wheels with a|have a source distrib/i, "A library has no build for this machine."],
];

export interface Setup extends Job {
  /** What scripts/package.mjs puts in the extension. */
  bundleFolder: string;
  /** Everything is installed in its working directory. */
  programs: Programs;
}

export async function runUv({ programs, bundleFolder, signal, report }: Setup, step: string, args: string[]) {
  const bundled = join(bundleFolder, IS_WINDOWS ? "uv.exe" : "uv");
  const uv = existsSync(bundled) ? bundled : programs.find("uv");
  if (!uv) throw new Error("This package brings no uv. Put uv on PATH, or set nextword.serverPath.");
  // uv looks for a project's configuration in each parent folder until it finds one.
  for (const name of ["pyproject.toml", "uv.toml"]) await writeFile(join(programs.cwd, name), "");
  // The python3 that macOS keeps there is too old, or opens a dialog about developer tools.
  const folders = programs.folders.filter((folder) => process.platform !== "darwin" || folder !== "/usr/bin");
  const done = programs.run([uv, ...args], { signal }, { PATH: folders.join(delimiter) });
  report(step, done);
  await done.catch(({ message }: Error) => {
    const cause = CAUSES.find(([sign]) => sign.test(message))?.[1] ?? message.replace(/^.*?^error: /ms, "");
    throw new Error(`${step} failed. ${cause.replace(/\s+/g, " ")}`);
  });
}
