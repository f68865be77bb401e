/** The commands for the writer's own models: building one, and choosing which are in `modelPath`. */

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { type QuickPickItem, QuickPickItemKind, window } from "vscode";
import type { Installation } from "./install/installation";
import { skippedFiles } from "./install/output";
import { notificationText, showProblem } from "./problems";
import { runWithProgress } from "./progress";
import type { Session } from "./session";
import { applyPathSettings, readSettings, withheldPaths, writeSetting } from "./settings";

const BUILD_DIALOG_MESSAGE = "The notes in your open folder need no model.";
const BUILD_DIALOG_DETAIL =
  "nextword already learns from them as you write. A model is for other text, such as the papers of your field, or books in a language that nextword lacks.\n\nIt is built on this machine, from the Markdown and plain text files in a folder. The first build downloads a few small libraries.";
const BUILDING = { title: "Building a nextword model", retry: "nextword.buildModel" };
const CHECKING = { title: "Checking the model for nextword", retry: "nextword.chooseModel" };

type Choice = QuickPickItem & { run?(): Promise<void> };

/** Implements "Build a Model from a Folder" and "Choose Model Files". */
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
    const dialog = { modal: true, detail: BUILD_DIALOG_DETAIL };
    if (!(await window.showInformationMessage(BUILD_DIALOG_MESSAGE, dialog, "Choose a Folder…"))) return;
    const options = { title: "Build a Model from a Folder", canSelectFolders: true, canSelectFiles: false };
    const [folder] = (await window.showOpenDialog({ ...options, openLabel: "Build" })) ?? [];
    if (!folder) return;
    applyPathSettings();
    const model = this.modelFor(folder.fsPath);
    await runWithProgress(BUILDING, async (job) => {
      const output = await this.installation.buildModel(job, folder.fsPath, model);
      await this.changePaths((paths) => [...paths, model]);
      const skipped = skippedFiles(output);
      const message = [`${basename(model)} is built, and added to your models.`, ...skipped].join(" ");
      // Without a button, a notice shows only its first line.
      const show = skipped.length > 0 ? window.showWarningMessage : window.showInformationMessage;
      void show(notificationText(message), "OK");
    });
    // Windows gives a cancelled builder no time to delete its scratch files.
    if (!existsSync(model)) await rm(dirname(model), { recursive: true, force: true });
  }

  async choose(): Promise<void> {
    applyPathSettings();
    const { modelPaths } = readSettings();
    const choices: Choice[] = [
      { label: "$(add) Add a Model File…", run: () => this.browse() },
      { label: "$(tools) Build a Model from a Folder…", run: () => this.build() },
      { label: "your models", kind: QuickPickItemKind.Separator },
      ...(await Promise.all(modelPaths.map((path) => this.removalChoice(path)))),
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
    const reason = await this.checkModel(file.fsPath);
    if (reason === undefined) {
      await runWithProgress(CHECKING, (job) => this.installation.tryModel(job, file.fsPath).then(add));
    } else if (reason) {
      const fixes = [{ title: "Choose Another File", run: () => this.browse() }];
      void showProblem({ message: `The file is not added. ${reason}`, fixes, isSevere: true });
    } else await add();
  }

  private async removalChoice(path: string): Promise<Choice> {
    // The server is not to open a file that an untrusted folder may have chosen.
    const reason = withheldPaths().includes(path)
      ? "It is not used, because it is in a folder that you have not trusted."
      : await this.checkModel(path);
    return {
      label: `$(close) Remove ${basename(path)}`,
      description: path,
      detail: reason ? `$(warning) ${reason}` : undefined,
      run: () => this.remove(path),
    };
  }

  /**
   * Removes a model from the setting. If the extension built it, it also offers to delete the file, which the
   * user would hardly find. Other files are never deleted.
   */
  private async remove(path: string): Promise<void> {
    await this.changePaths((paths) => paths.filter((other) => other !== path));
    if (dirname(dirname(path)) !== this.builtModels) return;
    const message = notificationText(`${basename(path)} is no longer used. Its file is still on the disk.`);
    void window.showInformationMessage(message, "Delete the File").then(async (choice) => {
      if (choice) await rm(dirname(path), { recursive: true, force: true });
    });
  }

  /** Says why the model is unusable, or "" if it is usable. It is undefined if no server can say. */
  private async checkModel(path: string): Promise<string | undefined> {
    const question = { setting: "modelPath", value: path };
    return this.session.runningClient?.sendRequest<string>("nextword/check", question).catch(() => undefined);
  }

  /**
   * Where the model of a folder is stored. The path includes a hash of the folder's, so that a rebuild
   * replaces the model, and two folders with the same name do not collide.
   */
  private modelFor(folder: string): string {
    const id = createHash("sha256").update(folder).digest("hex").slice(0, 8);
    return join(this.builtModels, id, `${basename(folder) || "model"}.sqlite`);
  }

  private async changePaths(change: (paths: string[]) => string[]): Promise<void> {
    applyPathSettings();
    const paths = [...new Set(change(readSettings().modelPaths))];
    await writeSetting("modelPath", paths.length > 0 ? paths : "");
    applyPathSettings();
    this.session.update();
  }
}
