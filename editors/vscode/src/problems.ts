/** Describes what can go wrong, and shows it as a notification whose buttons offer fixes. */

import { commands, env, type TextDocument, window, workspace } from "vscode";
import { log } from "./log";
import { readSettings, SECTION, withheldPaths, writeSetting } from "./settings";

/** A button of a notification. */
type Fix = { title: string; run(): unknown };

export interface Problem {
  message: string;
  fixes: Fix[];
  /** A severe problem is shown as an error, which stays on the screen until it is answered. */
  isSevere?: boolean;
}

const SETTING = /\bnextword\.[a-zA-Z]+/;
let lastTrustWarning: string | undefined;

export async function showProblem({ message, fixes, isSevere }: Problem): Promise<void> {
  const show = isSevere ? window.showErrorMessage : window.showWarningMessage;
  const choice = await show(notificationText(message), ...fixes);
  await choice?.run();
}

/**
 * Prefixes a message and breaks Markdown links in it. A notification would render them, and a message may
 * quote a file name that someone else chose.
 */
export function notificationText(message: string): string {
  return `nextword: ${message.replaceAll("](", "] (")}`;
}

/** A warning from a running server, with the fixes that suit its text. */
export function serverWarning(warning: string): Problem {
  const message = warning.replace(/^nextword: /, "");
  return { message, fixes: fixesFor(message) };
}

/** An operation that failed. `retry` is the id of the command that repeats it. */
export function failure(message: string, retry: string): Problem {
  const fixes = [command("Try Again", retry), { title: "Show Log", run: () => log.show() }];
  if (readSettings().serverPath) fixes.unshift(clearSettingFix("Use the Bundled Server", "serverPath"));
  return { message, fixes, isSevere: true };
}

/** Warns, once for each path, that a model or network is not used because the workspace is not trusted. */
export function warnOfWithheldPath(): void {
  const problem = trustProblem();
  if (problem && problem.message !== lastTrustWarning) void showProblem(problem);
  lastTrustWarning = problem?.message;
}

export function trustProblem(): Problem | undefined {
  const [path] = withheldPaths();
  if (!path) return undefined;
  const message = `${path} is not used, because it is in a folder that you have not trusted.`;
  return { message, fixes: [command("Manage Workspace Trust", "workbench.trust.manage")] };
}

/** The problem that VS Code's own setting has turned off all ghost text in this document, if it has. */
export function ghostTextProblem(document: TextDocument): Problem | undefined {
  const section = workspace.getConfiguration("editor.inlineSuggest", document);
  if (readSettings().mode !== "ghost" || section.get("enabled") !== false) return undefined;
  const { workspaceValue, workspaceLanguageValue } = section.inspect("enabled") ?? {};
  const isUserSetting = workspaceValue === undefined && workspaceLanguageValue === undefined;
  return {
    message: "Ghost text cannot show, because editor.inlineSuggest.enabled is off.",
    fixes: [
      {
        title: "Turn It On for This Language",
        run: () => section.update("enabled", true, isUserSetting, true),
      },
      { title: "Use a List Instead", run: () => writeSetting("mode", "list") },
    ],
  };
}

function fixesFor(message: string): Fix[] {
  if (/\bthe model\b/.test(message)) {
    return [
      command("Choose Model Files", "nextword.chooseModel"),
      openSettings("nextword.modelPath"),
      clearSettingFix("Use Only the Built-in Models", "modelPath"),
    ];
  }
  if (/\bnetwork\b/.test(message)) {
    const turnOff = { title: "Turn It Off", run: () => writeSetting("neural", false) };
    const useDefault = readSettings().neuralPath
      ? [clearSettingFix("Use the Default Network", "neuralPath")]
      : [];
    return [...useDefault, command("Add the Network", "nextword.addNetwork"), turnOff];
  }
  return [openSettings(SETTING.exec(message)?.[0])];
}

/**
 * A button that opens the Settings editor at the tab that holds the value. In a remote window, the User tab
 * does not show paths.
 */
function openSettings(name = SECTION): Fix {
  const isSetInWorkspace =
    name !== SECTION && workspace.getConfiguration().inspect(name)?.workspaceValue !== undefined;
  const tab = isSetInWorkspace ? "Workspace" : env.remoteName && name.endsWith("Path") ? "Remote" : "";
  return command("Open Settings", `workbench.action.open${tab}Settings`, { query: name });
}

export function command(title: string, name: string, ...args: unknown[]): Fix {
  return { title, run: () => commands.executeCommand(name, ...args) };
}

function clearSettingFix(title: string, setting: string): Fix {
  return { title, run: () => writeSetting(setting, "") };
}
