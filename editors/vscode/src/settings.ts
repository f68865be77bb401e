/**
 * Reads and writes the `nextword` settings, and keeps an untrusted workspace from choosing files or rewriting
 * text. Validating the values is left to the server.
 */

import { isAbsolute } from "node:path";
import { ConfigurationTarget, type WorkspaceConfiguration, workspace } from "vscode";

export const SECTION = "nextword";
// VS Code's ids for *.prompt.md, *.instructions.md, *.agent.md and SKILL.md.
const MARKDOWN_KINDS = ["markdown", "prompt", "instructions", "chatagent", "skill"];
const NEED_TRUST = ["modelPath", "neuralPath", "autoCorrect", "shortForms"];
const QUOTED = /^["'“‘](.*)["'”’]$/;

let paths = readPaths();
/** Features that are turned off for the moment, whatever the settings say. */
export const suspended = { network: false };

/** The settings that the extension itself acts on. */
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

/**
 * Puts changed path settings into effect. They do not apply at once, because the Settings editor saves at
 * each pause in typing, and a half-typed path would cause an error message.
 */
export function applyPathSettings(): void {
  paths = readPaths();
}

/** The settings as they are sent to the server. */
export function serverSettings(): Record<string, unknown> {
  return {
    ...JSON.parse(JSON.stringify(workspace.getConfiguration().get(SECTION))),
    modelPath: paths.modelPaths.filter(isAllowed),
    neuralPath: isAllowed(paths.neuralPath) ? paths.neuralPath : "",
    ...(suspended.network && { neural: false }),
    autoCorrect: readRestricted("autoCorrect"),
    shortForms: readRestricted("shortForms"),
    blockedWords: joinedList("blockedWords"),
    exclude: joinedList("exclude"),
  };
}

/** The configured paths that are not sent to the server, because the workspace is not trusted. */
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

/**
 * Writes a setting where it takes effect: in the workspace if that sets it, or else in the user's settings.
 */
export async function writeSetting(name: string, value: unknown): Promise<void> {
  const section = workspace.getConfiguration(SECTION);
  const { workspaceValue, defaultValue } = section.inspect(name) ?? {};
  const isSetInWorkspace = workspaceValue !== undefined && mayWorkspaceSet(name);
  if (isSetInWorkspace) await section.update(name, value, ConfigurationTarget.Workspace);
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

/**
 * The settings, read again from the file so as to include what another window has just added. There is no API
 * for that, but any write causes it, even one that changes nothing.
 */
async function freshSection(): Promise<WorkspaceConfiguration> {
  await workspace.getConfiguration(SECTION).update("noSuchSetting", undefined, ConfigurationTarget.Global);
  return workspace.getConfiguration(SECTION);
}

/**
 * Reads a setting, ignoring the workspace's value if the workspace may not set it. VS Code does that for
 * "nextword.shortForms", but not for the same setting written as "nextword": { "shortForms": ... }.
 */
function readRestricted(name: string): unknown {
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
    modelPaths: [readRestricted("modelPath")].flat().map(bare).filter(Boolean),
    neuralPath: bare(readRestricted("neuralPath")),
    serverPath: bare(readRestricted("serverPath")),
  };
}

/**
 * Whether a path may be used. One that is relative to the workspace needs trust even in the user's own
 * settings, because the workspace supplies the file.
 */
function isAllowed(path: string): boolean {
  const isFixed = (isAbsolute(path) || path.startsWith("~")) && !path.includes("{workspaceFolder}");
  return workspace.isTrusted || isFixed;
}

/**
 * The union of the user's, the workspace's and the folders' lists, where VS Code would let one replace
 * another. Invalid entries are kept, for the server to report.
 */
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
