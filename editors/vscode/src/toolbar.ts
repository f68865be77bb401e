/**
 * Turns off the toolbar that VS Code shows over ghost text, in the languages that we serve. The toolbar sends
 * an explicit request to every provider of ghost text, so even one that is off for the language gets the
 * text. package.json turns it off for Markdown. A language that the user adds needs an entry in their
 * settings.
 */

import { ConfigurationTarget, workspace } from "vscode";
import { log } from "./log";
import { readSettings, SECTION } from "./settings";

// The languages whose setting is being written or could not be written, as with a read-only settings file.
// This keeps a failed write from being repeated at every event.
const tried = new Set<string>();

/** Acts only on languages with an open document, because the Settings editor also saves half-typed names. */
export function hideToolbar(): void {
  const { mode, languages } = readSettings();
  if (mode !== "ghost") return;
  for (const { languageId } of workspace.textDocuments) {
    if (languages.includes(languageId) && !tried.has(languageId)) void hideFor(languageId);
  }
}

async function hideFor(languageId: string): Promise<void> {
  const section = workspace.getConfiguration("editor.inlineSuggest", { languageId });
  const { globalLanguageValue, workspaceLanguageValue } = section.inspect("showToolbar") ?? {};
  const isUsersChoice = (globalLanguageValue ?? workspaceLanguageValue) !== undefined;
  if (isUsersChoice || section.get("showToolbar") === "never") return;
  // The entry goes into the file that added the language, but never into a folder that is not trusted.
  const isSetInWorkspace =
    workspace.getConfiguration(SECTION).inspect("languages")?.workspaceValue !== undefined;
  const target =
    isSetInWorkspace && workspace.isTrusted ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
  tried.add(languageId);
  try {
    await section.update("showToolbar", "never", target, true);
    tried.delete(languageId);
  } catch (error) {
    log.warn(`The toolbar over ghost text is still on for ${languageId}: ${error}`);
  }
}
