/** The commands for the writer's own models: building one, and choosing which are in `modelPath`. */

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { type QuickPickItem, QuickPickItemKind, window } from "vscode";
import type { Installation } from "./install/installation";
import { skippedFiles } from "./install/output";
import { noticeText, showProblem } from "./problems";
import { runWithProgress } from "./progress";
import type { Session } from "./session";
import { readSettings, takePaths, withheldPaths, writeSetting } from "./settings";

const NO_NEED = "The notes in your open folder need no model.";
const WHAT_FOR =
  "nextword already learns from them as you write. A model is for other text, such as the papers of your field, or books in a language that nextword lacks.\n\nIt is built on this machine, from the Markdown and plain text files in a folder. The first build downloads a few small libraries.";
const BUILDING = { title: "Building a nextword model", retry: "nextword.buildModel" };
const CHECKING = { title: "Checking the model for nextword", retry: "nextword.chooseModel" };

type Choice = QuickPickItem & { run?(): Promise<void> };

export class ModelCommands {
  /** Models are built outside the workspace, because they can repeat sentences of their text. */
  private readonly builtModels: string;

  constructor(
    private readonly installation: Installation,
    private readonly session: Session,
  ) {
    this.builtModels = join(installation.home, "models");
  }

  async build(): Promise<void> {
    const dialog = { modal: true, detail: WHAT_FOR };
    if (!(await window.showInformationMessage(NO_NEED, dialog, "Choose a Folder…"))) return;
    const options = { title: "Build a Model from a Folder", canSelectFolders: true, canSelectFiles: false };
    const [folder] = (await window.showOpenDialog({ ...options, openLabel: "Build" })) ?? [];
    if (!folder) return;
    takePaths();
    const model = this.modelFor(folder.fsPath);
    await runWithProgress(BUILDING, async (job) => {
      const output = await this.installation.buildModel(job, folder.fsPath, model);
      await this.changePaths((paths) => [...paths, model]);
      const skipped = skippedFiles(output);
      const message = [`${basename(model)} is built, and added to your models.`, ...skipped].join(" ");
      // Without a button, a notice shows only its first line.
      const show = skipped.length > 0 ? window.showWarningMessage : window.showInformationMessage;
      void show(noticeText(message), "OK");
    });
    // Windows gives a cancelled builder no time to delete its scratch files.
    if (!existsSync(model)) await rm(dirname(model), { recursive: true, force: true });
  }

  async choose(): Promise<void> {
    takePaths();
    const { modelPaths } = readSettings();
    const choices: Choice[] = [
      { label: "$(add) Add a Model File…", run: () => this.browse() },
      { label: "$(tools) Build a Model from a Folder…", run: () => this.build() },
      { label: "your models", kind: QuickPickItemKind.Separator },
      ...(await Promise.all(modelPaths.map((path) => this.removalOf(path)))),
    ];
    const placeHolder = modelPaths.length
      ? "Add a model of your own, or remove one"
      : "You have no models of your own. The built-in ones are in use";
    const choice = await window.showQuickPick(choices, { title: "Choose Model Files", placeHolder });
    await choice?.run?.();
  }

  private async browse(): Promise<void> {
    const filters = { "nextword models": ["sqlite"], "All files": ["*"] };
    const [file] = (await window.showOpenDialog({ title: "Add a Model File", filters })) ?? [];
    if (!file) return;
    const add = () => this.changePaths((paths) => [...paths, file.fsPath]);
    const fault = await this.askServer(file.fsPath);
    if (fault === undefined) {
      await runWithProgress(CHECKING, (job) => this.installation.tryModel(job, file.fsPath).then(add));
    } else if (fault) {
      const mends = [{ title: "Choose Another File", run: () => this.browse() }];
      void showProblem({ message: `The file is not added. ${fault}`, mends, isSevere: true });
    } else await add();
  }

  private async removalOf(path: string): Promise<Choice> {
    // The server is not to open a file that an untrusted folder may have chosen.
    const fault = withheldPaths().includes(path)
      ? "It is not used, because it is in a folder that you have not trusted."
      : await this.askServer(path);
    return {
      label: `$(close) Remove ${basename(path)}`,
      description: path,
      detail: fault ? `$(warning) ${fault}` : undefined,
      run: () => this.remove(path),
    };
  }

  /** The writer's own files are never deleted. One that was built here is hard to find, so that is offered. */
  private async remove(path: string): Promise<void> {
    await this.changePaths((paths) => paths.filter((other) => other !== path));
    if (dirname(dirname(path)) !== this.builtModels) return;
    const message = noticeText(`${basename(path)} is no longer used. Its file is still on the disk.`);
    void window.showInformationMessage(message, "Delete the File").then(async (choice) => {
      if (choice) await rm(dirname(path), { recursive: true, force: true });
    });
  }

  /** Says why the model is unusable, or "" if it is usable. It is undefined if no server can say. */
  private async askServer(path: string): Promise<string | undefined> {
    const question = { setting: "modelPath", value: path };
    return this.session.runningClient?.sendRequest<string>("nextword/check", question).catch(() => undefined);
  }

  /** Building from a folder again replaces its model, and two folders of one name have a model each. */
  private modelFor(folder: string): string {
    const id = createHash("sha256").update(folder).digest("hex").slice(0, 8);
    return join(this.builtModels, id, `${basename(folder) || "model"}.sqlite`);
  }

  private async changePaths(change: (paths: string[]) => string[]): Promise<void> {
    takePaths();
    const paths = [...new Set(change(readSettings().modelPaths))];
    await writeSetting("modelPath", paths.length > 0 ? paths : "");
    takePaths();
    this.session.update();
  }
}
