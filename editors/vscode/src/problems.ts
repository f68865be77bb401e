/** Shows what is wrong, with buttons that mend it. */

import { commands, type TextDocument, window, workspace } from "vscode";
import { log } from "./log";
import { readSettings, SECTION, withheldPaths, writeSetting } from "./settings";

type Mend = { title: string; run(): unknown };

export interface Problem {
  message: string;
  mends: Mend[];
  isSevere?: boolean; // its message stays on the screen until it is answered
}

const openSettings = (name = SECTION) => command("Open Settings", "workbench.action.openSettings", name);
const SETTING = /\bnextword\.[a-zA-Z]+/;
let toldOfTrust: string | undefined;

export async function showProblem({ message, mends, isSevere }: Problem): Promise<void> {
  // A notification makes links of Markdown, and a message may quote a file's name.
  const text = `nextword: ${message.replaceAll("](", "] (")}`;
  const show = isSevere ? window.showErrorMessage : window.showWarningMessage;
  const choice = await show(text, ...mends);
  await choice?.run();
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
    message: "Grey text cannot show, because editor.inlineSuggest.enabled is off.",
    mends: [
      { title: "Turn It On for This Language", run: () => section.update("enabled", true, isUsers, true) },
      { title: "Use a List Instead", run: () => writeSetting("mode", "list") },
    ],
  };
}

function mendsFor(message: string): Mend[] {
  if (/\bthe model\b/.test(message)) {
    return [openSettings("nextword.modelPath"), clearing("Use Only the Built-in Models", "modelPath")];
  }
  if (/\bnetwork\b/.test(message)) {
    const turnOff = { title: "Turn It Off", run: () => writeSetting("neural", false) };
    const useDefault = readSettings().neuralPath ? [clearing("Use the Default Network", "neuralPath")] : [];
    return [...useDefault, command("Add the Network", "nextword.addNetwork"), turnOff];
  }
  return [openSettings(SETTING.exec(message)?.[0])];
}

function command(title: string, name: string, ...args: string[]): Mend {
  return { title, run: () => commands.executeCommand(name, ...args) };
}

function clearing(title: string, setting: string): Mend {
  return { title, run: () => writeSetting(setting, "") };
}
