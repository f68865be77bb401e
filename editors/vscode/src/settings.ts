/** Reads and writes the `nextword` settings. The server checks the ones that are its own. */

import { isAbsolute } from "node:path";
import { ConfigurationTarget, type WorkspaceConfiguration, workspace } from "vscode";

export const SECTION = "nextword";
// VS Code's ids for *.prompt.md, *.instructions.md, *.agent.md and SKILL.md.
const MARKDOWN_KINDS = ["markdown", "prompt", "instructions", "chatagent", "skill"];
const NEED_TRUST = ["modelPath", "neuralPath", "autoCorrect", "shortForms"];
const QUOTED = /^["'“‘](.*)["'”’]$/;

let paths = readPaths();
/** What the server is to do without for now, whatever the settings say. */
export const heldBack = { network: false };

export function readSettings() {
  const section = workspace.getConfiguration(SECTION);
  const languages = strings(section.get("languages"));
  return {
    ...paths,
    mode: section.get("mode", "ghost") as string,
    languages: languages.flatMap((language) => (language === "markdown" ? MARKDOWN_KINDS : language)),
    wantsNetwork: section.get("neural") !== false && section.get("learnFrom") !== "nothing",
  };
}

/** The Settings screen saves at each pause in the typing, so a path counts only once this is called. */
export function takePaths(): void {
  paths = readPaths();
}

export function serverSettings(): Record<string, unknown> {
  return {
    ...JSON.parse(JSON.stringify(workspace.getConfiguration().get(SECTION))),
    modelPath: paths.modelPaths.filter(isAllowed),
    neuralPath: isAllowed(paths.neuralPath) ? paths.neuralPath : "",
    ...(heldBack.network && { neural: false }),
    autoCorrect: restricted("autoCorrect"),
    shortForms: restricted("shortForms"),
    blockedWords: joinedList("blockedWords"),
    exclude: joinedList("exclude"),
  };
}

export function withheldPaths(): string[] {
  return [...paths.modelPaths, paths.neuralPath].filter((path) => path && !isAllowed(path));
}

/** VS Code's proxy settings, as uv and Python read them. */
export function proxyVariables(): Record<string, string> {
  const http = workspace.getConfiguration("http");
  const proxy = http.get("proxy", "").trim();
  const values = { http_proxy: proxy, https_proxy: proxy, no_proxy: strings(http.get("noProxy")).join() };
  const set = Object.entries(values).filter(([, value]) => value);
  return Object.fromEntries([...set, ...set.map(([name, value]) => [name.toUpperCase(), value])]);
}

/** Writes where the change will show: to the workspace if it has its own value, else to the user's settings. */
export async function writeSetting(name: string, value: unknown): Promise<void> {
  const section = workspace.getConfiguration(SECTION);
  const { workspaceValue, defaultValue } = section.inspect(name) ?? {};
  const isWorkspaces = workspaceValue !== undefined && mayWorkspaceSet(name);
  if (isWorkspaces) await section.update(name, value, ConfigurationTarget.Workspace);
  else await section.update(name, value === defaultValue ? undefined : value, ConfigurationTarget.Global);
}

/** Adds to the user's own list, so that a private name does not end up in a shared folder. */
export async function addBlockedWord(word: string): Promise<void> {
  const section = await freshSection();
  const own = [section.inspect("blockedWords")?.globalValue ?? []].flat();
  if (strings(own).some((blocked) => blocked.toLowerCase() === word.toLowerCase())) return;
  await section.update("blockedWords", [...own, word], ConfigurationTarget.Global);
}

export async function addOwnShortForm(form: string, text: string): Promise<void> {
  const section = await freshSection();
  const own = section.inspect<object>("shortForms")?.globalValue;
  await section.update("shortForms", { ...own, [form]: text }, ConfigurationTarget.Global);
}

/** Any write makes VS Code read the settings file again, and so see what another window has just added. */
async function freshSection(): Promise<WorkspaceConfiguration> {
  await workspace.getConfiguration(SECTION).update("noSuchSetting", undefined, ConfigurationTarget.Global);
  return workspace.getConfiguration(SECTION);
}

/**
 * Reads a setting that a workspace may be barred from giving. VS Code withholds "nextword.shortForms" then, but
 * not the same setting written as "nextword": { "shortForms": ... }.
 */
function restricted(name: string): unknown {
  const section = workspace.getConfiguration(SECTION);
  const values = section.inspect(name);
  return mayWorkspaceSet(name) ? section.get(name) : (values?.globalValue ?? values?.defaultValue);
}

function mayWorkspaceSet(name: string): boolean {
  return name !== "serverPath" && (workspace.isTrusted || !NEED_TRUST.includes(name));
}

function readPaths() {
  const bare = (path: unknown) => `${path ?? ""}`.trim().replace(QUOTED, "$1");
  return {
    modelPaths: [restricted("modelPath")].flat().map(bare).filter(Boolean),
    neuralPath: bare(restricted("neuralPath")),
    serverPath: bare(restricted("serverPath")),
  };
}

/** Even in the user's own settings, a path into the workspace would let an untrusted one choose the file. */
function isAllowed(path: string): boolean {
  const isFixed = (isAbsolute(path) || path.startsWith("~")) && !path.includes("{workspaceFolder}");
  return workspace.isTrusted || isFixed;
}

/** VS Code would let a folder's list replace the user's. Wrong entries go through, for the server to report. */
function joinedList(name: string): unknown[] {
  const scopes = [undefined, ...(workspace.workspaceFolders ?? [])];
  const lists = scopes.flatMap((scope) => {
    const values = workspace.getConfiguration(SECTION, scope).inspect(name);
    return [values?.globalValue, values?.workspaceValue, values?.workspaceFolderValue];
  });
  return [...new Set(lists.flatMap((list) => list ?? []))];
}

function strings(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
}
