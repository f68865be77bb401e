/** Shows what is wrong, with buttons that mend it. */

import { commands, env, type TextDocument, window, workspace } from "vscode";
import { log } from "./log";
import { readSettings, SECTION, withheldPaths, writeSetting } from "./settings";

type Mend = { title: string; run(): unknown };

export interface Problem {
  message: string;
  mends: Mend[];
  isSevere?: boolean; // its message stays on the screen until it is answered
}

const SETTING = /\bnextword\.[a-zA-Z]+/;
let toldOfTrust: string | undefined;

export async function showProblem({ message, mends, isSevere }: Problem): Promise<void> {
  const show = isSevere ? window.showErrorMessage : window.showWarningMessage;
  const choice = await show(noticeText(message), ...mends);
  await choice?.run();
}

/** A notification makes links of Markdown, and a message may quote a file's name. */
export function noticeText(message: string): string {
  return `nextword: ${message.replaceAll("](", "] (")}`;
}

/** A server that runs, but warns. */
export function serverWarning(warning: string): Problem {
  const message = warning.replace(/^nextword: /, "");
  return { message, mends: mendsFor(message) };
}

/** Something that did not work, and that the command `retry` tries again. */
export function failure(message: string, retry: string): Problem {
  const mends = [command("Try Again", retry), { title: "Show Log", run: () => log.show() }];
  if (readSettings().serverPath) mends.unshift(clearing("Use the Bundled Server", "serverPath"));
  return { message, mends, isSevere: true };
}

export function tellOfWithheldPath(): void {
  const problem = trustProblem();
  if (problem && problem.message !== toldOfTrust) void showProblem(problem);
  toldOfTrust = problem?.message;
}

export function trustProblem(): Problem | undefined {
  const [path] = withheldPaths();
  if (!path) return undefined;
  const message = `${path} is not used, because it is in a folder that you have not trusted.`;
  return { message, mends: [command("Manage Workspace Trust", "workbench.trust.manage")] };
}

/** VS Code's own switch for all ghost text. */
export function ghostTextProblem(document: TextDocument): Problem | undefined {
  const section = workspace.getConfiguration("editor.inlineSuggest", document);
  if (readSettings().mode !== "ghost" || section.get("enabled") !== false) return undefined;
  const { workspaceValue, workspaceLanguageValue } = section.inspect("enabled") ?? {};
  const isUsers = workspaceValue === undefined && workspaceLanguageValue === undefined;
  return {
    message: "Ghost text cannot show, because editor.inlineSuggest.enabled is off.",
    mends: [
      { title: "Turn It On for This Language", run: () => section.update("enabled", true, isUsers, true) },
      { title: "Use a List Instead", run: () => writeSetting("mode", "list") },
    ],
  };
}

function mendsFor(message: string): Mend[] {
  if (/\bthe model\b/.test(message)) {
    return [
      command("Choose Model Files", "nextword.chooseModel"),
      openSettings("nextword.modelPath"),
      clearing("Use Only the Built-in Models", "modelPath"),
    ];
  }
  if (/\bnetwork\b/.test(message)) {
    const turnOff = { title: "Turn It Off", run: () => writeSetting("neural", false) };
    const useDefault = readSettings().neuralPath ? [clearing("Use the Default Network", "neuralPath")] : [];
    return [...useDefault, command("Add the Network", "nextword.addNetwork"), turnOff];
  }
  return [openSettings(SETTING.exec(message)?.[0])];
}

/** Opens the tab that has the value. In a remote window, the User tab leaves out paths. */
function openSettings(name = SECTION): Mend {
  const isWorkspaces =
    name !== SECTION && workspace.getConfiguration().inspect(name)?.workspaceValue !== undefined;
  const tab = isWorkspaces ? "Workspace" : env.remoteName && name.endsWith("Path") ? "Remote" : "";
  return command("Open Settings", `workbench.action.open${tab}Settings`, { query: name });
}

export function command(title: string, name: string, ...args: unknown[]): Mend {
  return { title, run: () => commands.executeCommand(name, ...args) };
}

function clearing(title: string, setting: string): Mend {
  return { title, run: () => writeSetting(setting, "") };
}
