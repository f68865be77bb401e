/** Finds and runs uv, which installs Python and the libraries, and names the cause when it fails. */

import { readFile, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { type Host, packageFor } from "./platform";
import { IS_WINDOWS, type Job, type Programs } from "./programs";

/** Patterns in uv's output, each with the message for the user. The first match wins. */
const CAUSES: [RegExp, string][] = [
  [/No space left on device|not enough space on the disk/i, "The disk is full."],
  [
    /invalid peer certificate/i,
    "A certificate is not trusted. If you are behind a proxy, add its certificate to your system's, or name its file in SSL_CERT_FILE.",
  ],
  [
    /proxy auth\w+ required/i,
    "The proxy asks for a user name and password. Put them in http.proxy, as in http://name:password@proxy:8080.",
  ],
  [
    /tunnel error: unsuccessful/i,
    "The proxy refused the download, or could not reach the site. Try again later, or ask whoever runs the proxy.",
  ],
  [/status server error|\b429 Too Many/i, "The download site is busy or down. Try again later."],
  [
    /\b40[13] (Unauthorized|Forbidden)/i,
    "The download was refused. If you are behind a proxy or use a package mirror, ask whoever runs it.",
  ],
  [
    /error sending request|timed out/i,
    "There is no connection. Go online, or set http.proxy, and try again.",
  ],
  [/no usable wheels|no wheels with a|have a source distrib/i, "A library has no build for this machine."],
];

/** What every step of an installation needs. */
export interface Setup extends Job {
  /** What scripts/package.mjs puts in the extension. */
  bundleFolder: string;
  /** Everything is installed in its working directory. */
  programs: Programs;
  host: Host;
}

/** The contents of bundle.json, which scripts/package.mjs writes. */
export interface Bundle {
  /** Changes with the server or its libraries. */
  id: string;
  /** Each changes with the libraries of that extra. */
  extraIds: { network: string; builder: string };
  wheel: string;
  /** The platform of the uv in this package. The universal package has none. */
  uvTarget?: string;
}

export async function readBundle({ bundleFolder }: Setup): Promise<Bundle> {
  return JSON.parse(await readFile(join(bundleFolder, "bundle.json"), "utf8"));
}

export async function runUv(setup: Setup, step: string, args: string[]): Promise<void> {
  const { programs, signal, report } = setup;
  const uv = await findUv(setup);
  // uv searches the parent folders for a project's configuration. Empty files end that search here.
  for (const name of ["pyproject.toml", "uv.toml"]) await writeFile(join(programs.cwd, name), "");
  const done = programs.run([uv, ...args], { signal }, uvVariables(setup));
  report(step, done);
  await done.catch(({ message }: Error) => {
    const unwrapped = message.replace(/\s+/g, " ");
    const cause =
      CAUSES.find(([pattern]) => pattern.test(unwrapped))?.[1] ?? message.replace(/^.*?^error: /ms, "");
    throw new Error(`${step} failed. ${cause.replace(/\s+/g, " ")}`);
  });
}

/** VS Code installs a package of any platform without complaint, so the bundled uv may not run here. */
async function findUv(setup: Setup): Promise<string> {
  const { bundleFolder, programs, host } = setup;
  const { uvTarget } = await readBundle(setup);
  if (uvTarget === host.target) return join(bundleFolder, IS_WINDOWS ? "uv.exe" : "uv");
  const usersOwn = programs.find("uv");
  if (usersOwn) return usersOwn;
  const cause = uvTarget
    ? `This package is for ${uvTarget}, but in this window nextword runs on ${host.target}.`
    : "This package brings no uv.";
  const rightOne = packageFor(host);
  const advice = rightOne ? `Install ${rightOne} instead.` : "Put uv on PATH, or set nextword.serverPath.";
  throw new Error(`${cause} ${advice}`);
}

function uvVariables({ programs, host }: Setup): NodeJS.ProcessEnv {
  // A company's proxy signs with an authority that is only in the system's store. A Linux container may have
  // no store, so there uv's own roots stay trusted too. An older uv knows only the first variable.
  const certificates = {
    UV_SYSTEM_CERTS: "true",
    UV_TLS_CA_STORE: /^(darwin|win32)/.test(host.target) ? "system" : "system,bundled",
  };
  const hasOwnChoice = Object.keys(certificates).some((name) => name in programs.env);
  // The python3 that macOS keeps in /usr/bin is too old, or opens a dialog about developer tools.
  const folders = programs.folders.filter((folder) => process.platform !== "darwin" || folder !== "/usr/bin");
  return { ...(!hasOwnChoice && certificates), PATH: folders.join(delimiter) };
}
