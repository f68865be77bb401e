/** Decides which program is the server: the user's own, or the bundled one. */

import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute } from "node:path";
import { type ExtensionContext, type LogOutputChannel, ProgressLocation, window, workspace } from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { prepareEnvironment, readBundle } from "./environment";
import { Programs, usualFolders } from "./programs";
import { readSettings } from "./settings";

export async function findServer(
  context: ExtensionContext,
  log: LogOutputChannel,
  signal: AbortSignal,
): Promise<Executable> {
  const programs = new Programs({
    cwd: context.globalStorageUri.fsPath,
    env: process.env,
    workspaces: workspaceFolders(),
    fallbacks: usualFolders(),
    log: (text) => log.info(text),
  });
  const options = { cwd: programs.cwd, env: programs.env, windowsHide: true };
  const { serverPath } = readSettings();
  if (serverPath) {
    await mkdir(programs.cwd, { recursive: true });
    return { command: resolveServerPath(serverPath, programs), args: ["serve"], options };
  }
  const python = await prepareEnvironment({
    bundle: await readBundle(context.asAbsolutePath("server")),
    programs,
    signal,
    withProgress: (work) =>
      window.withProgress(
        { location: ProgressLocation.Notification, title: "Setting up nextword" },
        (progress) => work((step) => progress.report({ message: `${step}…` })),
      ),
  });
  return { command: python, args: ["-I", "-m", "nextword_lsp", "serve"], options };
}

/** A window with no folder may still have been opened from a project's shell, on one of its files. */
function workspaceFolders(): string[] {
  const files = workspace.textDocuments.filter(({ uri }) => uri.scheme === "file");
  return workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? files.map((it) => dirname(it.fileName));
}

function resolveServerPath(setting: string, programs: Programs): string {
  const path = setting.replace(/^~(?=[\\/])/, homedir);
  const found = path === basename(path) ? programs.find(path)[0] : path;
  if (found && isAbsolute(found) && existsSync(found)) return found;
  throw new Error(
    `nextword.serverPath is "${setting}", which is neither the full path of a program nor one on PATH. Clear it to use the bundled server.`,
  );
}
