/** Shows what is wrong, with buttons that mend it. */

import { commands, type LogOutputChannel, type TextDocument, window, workspace } from "vscode";
import { readSettings, SECTION, writeSetting } from "./settings";

export interface Mend {
  title: string;
  run(): unknown;
}

export interface Problem {
  message: string;
  mends: Mend[];
  /** Its message stays on the screen until it is answered. */
  isSevere?: boolean;
}

const SETTING = /\bnextword\.[a-zA-Z]+/;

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

/** A server that does not run. */
export function serverFailure(message: string, isOwnServer: boolean, log: LogOutputChannel): Problem {
  const mends = [command("Try Again", "nextword.restart"), { title: "Show Log", run: () => log.show() }];
  if (isOwnServer) mends.unshift(clearing("Use the Bundled Server", "serverPath"));
  return { message, mends, isSevere: true };
}

/** VS Code's own switch for all ghost text. */
export function ghostTextProblem(document: TextDocument): Problem | undefined {
  const section = workspace.getConfiguration("editor.inlineSuggest", document);
  if (section.get("enabled") !== false) return undefined;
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
    return [
      command("Choose a Model File", "nextword.chooseModel"),
      clearing("Use the Default Model", "modelPath"),
    ];
  }
  if (/\bnetwork\b/.test(message)) {
    const turnOff = { title: "Turn It Off", run: () => writeSetting("neural", false) };
    const useDefault = readSettings().neuralPath ? [clearing("Use the Default Network", "neuralPath")] : [];
    return [...useDefault, command("Add the Network", "nextword.addNetwork"), turnOff];
  }
  const setting = SETTING.exec(message)?.[0] ?? SECTION;
  return [command("Open Settings", "workbench.action.openSettings", setting)];
}

function command(title: string, name: string, ...args: string[]): Mend {
  return { title, run: () => commands.executeCommand(name, ...args) };
}

function clearing(title: string, setting: string): Mend {
  return { title, run: () => writeSetting(setting, "") };
}
