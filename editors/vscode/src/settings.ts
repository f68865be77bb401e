/** Reads and writes the `nextword` settings. The server checks the ones that are its own. */

import { isAbsolute } from "node:path";
import { ConfigurationTarget, workspace } from "vscode";

export const SECTION = "nextword";

export function readSettings() {
  const section = workspace.getConfiguration(SECTION);
  return {
    mode: section.get("mode", "ghost") as string,
    languages: strings(section.get("languages")),
    blockedWords: strings(section.get("blockedWords")),
    // Never the workspace's value. The scope "machine" would also hide the user's in code-server.
    serverPath: String(section.inspect("serverPath")?.globalValue ?? "").trim(),
  };
}

export function serverSettings(): Record<string, unknown> {
  const settings = JSON.parse(JSON.stringify(workspace.getConfiguration().get(SECTION)));
  // Even in the user's own settings, a path into the workspace would let the workspace choose the model.
  const path = String(settings.modelPath);
  const isFixed = (isAbsolute(path) || path.startsWith("~")) && !path.includes("{workspaceFolder}");
  return workspace.isTrusted || isFixed ? settings : { ...settings, modelPath: "" };
}

/** Writes where the change will show: to the workspace if it has its own value, else to the user's settings. */
export async function writeSetting(name: string, value: unknown): Promise<void> {
  const section = workspace.getConfiguration(SECTION);
  const { workspaceValue, defaultValue } = section.inspect(name) ?? {};
  if (workspaceValue !== undefined) await section.update(name, value, ConfigurationTarget.Workspace);
  else await section.update(name, value === defaultValue ? undefined : value, ConfigurationTarget.Global);
}

function strings(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
}
