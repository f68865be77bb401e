/** Offers, adds and removes the optional neural network. */

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { commands, StatusBarAlignment, window } from "vscode";
import { servedEditor } from "./documents";
import { CHECK_INTERVAL_MS, DownloadRecord } from "./install/download";
import type { Installation } from "./install/installation";
import type { Job } from "./install/programs";
import { showProblem } from "./problems";
import { runWithProgress } from "./progress";
import type { Session } from "./session";
import { applyPathSettings, readSettings, suspended, writeSetting } from "./settings";

// The first is the recommended one.
const SIZES = [
  { label: "SmolLM2-135M", detail: "Recommended. 270 MB to download, 310 MB of memory." },
  { label: "SmolLM2-360M", detail: "A little better, at half the speed. 720 MB, and 610 MB of memory." },
];
const OFFER =
  "With a small neural network, nextword saves you about twice as much time in English. The download is about 270 MB, plus 50 MB of libraries. It runs on this machine, and your text never leaves it.";
const ADDING = { title: "Adding nextword's network", retry: "nextword.addNetwork", hasBar: true };
const REMOVING = { title: "Removing nextword's network", retry: "nextword.removeNetwork" };
// A file that exists once the user has declined, cancelled or removed the network.
const DECLINED = "network-answered";

type Size = (typeof SIZES)[number];

// VS Code hides a notification after ten seconds. This status bar item stays, and a click repeats the offer.
const reminder = window.createStatusBarItem("nextword.offer", StatusBarAlignment.Right, 99);
reminder.text = "$(cloud-download) Better suggestions";
reminder.command = "nextword.offerNetwork";

/** The commands that add and remove the network, and the one-time offer to download it. */
export class NetworkCommands {
  private readonly download: DownloadRecord;
  private hasAccepted = false;
  private hasOffered = false;
  /** This window's additions and removals, which run one after another. */
  private queue: Promise<unknown> = Promise.resolve();
  private nextCheck: NodeJS.Timeout | undefined;

  constructor(
    private readonly installation: Installation,
    private readonly session: Session,
  ) {
    this.download = new DownloadRecord(installation.home);
  }

  /**
   * The network is offered only after the first accepted suggestion, when the writer knows what it improves.
   */
  recordAccept(): void {
    if (this.hasAccepted) return;
    this.hasAccepted = true;
    this.update();
  }

  /** Reports an interrupted download, and offers the network once in each window until the user answers. */
  update(): void {
    const { wantsNetwork, serverPath, neuralPath } = readSettings();
    const { home, hasNetwork } = this.installation;
    void commands.executeCommand("setContext", "nextword.hasNetwork", hasNetwork);
    const download = this.download.read();
    if (download?.isRunning) this.checkAgainSoon();
    else if (download) void this.reportInterruption(download.choice);
    const needsNoOffer =
      !wantsNetwork || serverPath || neuralPath || hasNetwork || download || existsSync(join(home, DECLINED));
    if (needsNoOffer || !this.hasAccepted || !servedEditor()) return void reminder.hide();
    reminder.show();
    if (!this.hasOffered) void this.offer();
  }

  async offer(): Promise<void> {
    this.hasOffered = true;
    const choice = await window.showInformationMessage(OFFER, "Download", "Choose a Size…", "No Thanks");
    if (choice === "No Thanks") this.decline();
    else if (choice) await this.add(choice === "Download" ? SIZES[0] : undefined);
  }

  async add(size?: Size): Promise<void> {
    applyPathSettings();
    const isUsersOwn = Boolean(readSettings().neuralPath);
    if (!isUsersOwn) size ??= await window.showQuickPick(SIZES, { title: "Add the Neural Network" });
    if (!isUsersOwn && !size) return;
    if (this.download.read()?.isRunning) {
      return showInfo(
        "nextword's network is already being downloaded. Remove the Neural Network stops that.",
      );
    }
    this.hasOffered = true;
    const cancellation = new AbortController();
    const install = async (job: Job) => {
      await this.installation.addNetwork(job, size && `HuggingFaceTB/${size.label}`);
      await writeSetting("neural", true);
    };
    await this.download.during(
      size?.label ?? "",
      () => cancellation.abort(),
      () => this.withoutNetwork(() => runWithProgress(ADDING, install, cancellation)),
    );
    if (cancellation.signal.aborted) this.decline();
    this.update();
  }

  async remove(): Promise<void> {
    const wasDownloading = this.download.read()?.isRunning;
    this.decline();
    this.download.clear();
    const remove = async (job: Job) => {
      const wasThere = await this.installation.removeNetwork(job);
      const { neuralPath, wantsNetwork } = readSettings();
      if (neuralPath && wantsNetwork) {
        await writeSetting("neural", false);
        showInfo(
          "nextword's network is turned off. The folder in nextword.neuralPath is yours, so it stays.",
        );
      } else if (wasThere) showInfo("nextword's network is removed. Suggestions go on without it.");
      else if (wasDownloading) showInfo("The download of nextword's network is stopped.");
      else showInfo("nextword has no network to remove.");
    };
    await this.withoutNetwork(() => runWithProgress(REMOVING, remove));
    this.update();
  }

  /**
   * Polls a running download. No event tells when another window's download ends, and after a reload the old
   * window's process may live on for a while.
   */
  private checkAgainSoon(): void {
    clearTimeout(this.nextCheck);
    this.nextCheck = setTimeout(() => {
      this.session.update();
      this.update();
    }, CHECK_INTERVAL_MS);
  }

  private async reportInterruption(choice: string): Promise<void> {
    this.download.clear();
    this.hasOffered = true;
    await this.installation.removeUnusedLibraries();
    await showProblem({
      message: "The download of the network was interrupted, because its window was closed or reloaded.",
      fixes: [
        { title: "Download Again", run: () => this.add(SIZES.find(({ label }) => label === choice)) },
        { title: "No Thanks", run: () => this.decline() },
      ],
      isSevere: true,
    });
  }

  private decline(): void {
    writeFileSync(join(this.installation.home, DECLINED), "");
    reminder.hide();
  }

  /**
   * Runs `work` while the server has the network turned off, because Windows cannot delete or replace a file
   * that is open. Suggestions go on meanwhile.
   */
  private async withoutNetwork(work: () => Promise<unknown>): Promise<void> {
    const suspend = (isSuspended: boolean) => {
      suspended.network = isSuspended;
      this.session.update();
      this.update();
    };
    const turn = this.queue
      .then(() => suspend(true))
      .then(work)
      .finally(() => suspend(false));
    this.queue = turn.catch(() => {});
    await turn;
  }
}

function showInfo(message: string): void {
  void window.showInformationMessage(message);
}
