/** Offers, adds and removes the optional neural network. */

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ProgressLocation, StatusBarAlignment, window } from "vscode";
import { writingEditor } from "./documents";
import type { Installation } from "./install/installation";
import type { Job } from "./install/programs";
import { failure, showProblem } from "./problems";
import type { Session } from "./session";
import { heldBack, readSettings, takePaths, writeSetting } from "./settings";

// `wait` is the neuralWait that lets it answer in time.
const SIZES = [
  { label: "SmolLM2-135M", detail: "50% more words right. 270 MB to download, 310 MB of memory.", wait: 0 },
  { label: "SmolLM2-360M", detail: "60% more, at half the speed. 720 MB, and 610 MB of memory.", wait: 60 },
];
const OFFER =
  "With a small neural network, nextword gets about 50% more next words right in English. The download is about 270 MB, plus 50 MB of libraries. It runs on this machine, and your text never leaves it.";
const ANSWERED = "network-answered";
const LAST_PERCENTAGE = /(\d{1,3})%[^%]*$/;

// VS Code hides a notice after ten seconds. This stays, and brings it back.
const reminder = window.createStatusBarItem("nextword.offer", StatusBarAlignment.Right, 99);
reminder.text = "$(cloud-download) Better suggestions";
reminder.command = "nextword.offerNetwork";

export class NetworkCommands {
  private hasOffered = false;

  constructor(
    private readonly installation: Installation,
    private readonly session: Session,
  ) {}

  /** Until the offer is answered, each window makes it once its server runs. */
  update(): void {
    const { wantsNetwork, serverPath, neuralPath } = readSettings();
    const { home, hasNetwork } = this.installation;
    const isSettled =
      !wantsNetwork || serverPath || neuralPath || hasNetwork || existsSync(join(home, ANSWERED));
    if (isSettled || !this.session.runningClient || !writingEditor()) return void reminder.hide();
    reminder.show();
    if (!this.hasOffered) void this.offer();
  }

  async offer(): Promise<void> {
    this.hasOffered = true;
    const choice = await window.showInformationMessage(OFFER, "Download", "Choose a Size…", "No Thanks");
    if (choice === "No Thanks") this.closeOffer();
    else if (choice) await this.add(choice === "Download" ? SIZES[0] : undefined);
  }

  async add(size?: (typeof SIZES)[number]): Promise<void> {
    takePaths();
    const isUsersOwn = Boolean(readSettings().neuralPath);
    if (!isUsersOwn) size ??= await window.showQuickPick(SIZES, { title: "Add the Neural Network" });
    if (!isUsersOwn && !size) return;
    await this.run("Adding nextword's network", "nextword.addNetwork", async (job) => {
      await this.installation.addNetwork(job, size && `HuggingFaceTB/${size.label}`);
      if (size && size.wait > readSettings().neuralWait) await writeSetting("neuralWait", size.wait);
      await writeSetting("neural", true);
    });
  }

  remove(): Promise<void> {
    return this.run("Removing nextword's network", "nextword.removeNetwork", async (job) => {
      await this.installation.removeNetwork(job);
      if (readSettings().neuralPath) await writeSetting("neural", false); // it stays, but has no libraries
      void window.showInformationMessage("nextword's network is removed. Suggestions go on without it.");
    });
  }

  private closeOffer(): void {
    writeFileSync(join(this.installation.home, ANSWERED), "");
    reminder.hide();
  }

  /** Suggestions go on meanwhile, without the network: Windows cannot delete or replace a file that is open. */
  private async run(title: string, command: string, work: (job: Job) => Promise<void>): Promise<void> {
    if (heldBack.network) return;
    this.closeOffer();
    heldBack.network = true;
    this.session.update();
    const options = { location: ProgressLocation.Notification, title, cancellable: true };
    await window.withProgress(options, (bar, token) => {
      const stopper = new AbortController();
      token.onCancellationRequested(() => stopper.abort());
      const report = (step: string) => bar.report({ message: `${step}…` });
      let shown = 0;
      const onOutput = (output: string) => {
        const increment = Number(LAST_PERCENTAGE.exec(output)?.[1]) - shown;
        if (!(increment > 0)) return;
        shown += increment;
        bar.report({ message: `Downloading and converting it, ${shown}%`, increment });
      };
      return work({ signal: stopper.signal, report, onOutput }).catch(({ message }: Error) => {
        const lastLine = message.replace(/^(.*\n)?(Error: )?/s, "");
        if (!stopper.signal.aborted) void showProblem(failure(lastLine, command));
      });
    });
    heldBack.network = false;
    this.session.update();
  }
}
