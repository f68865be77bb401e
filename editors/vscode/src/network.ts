/** Offers, adds and removes the optional neural network. */

import { commands, type LogOutputChannel, type Progress, ProgressLocation, window } from "vscode";
import { InstallError } from "./install/failures";
import type { Installation, Job } from "./install/installation";
import { showProblem } from "./problems";
import type { Session } from "./session";
import { readSettings, takePaths, writeSetting } from "./settings";

const OFFER =
  "nextword can get about half as many more next words right with a small neural network. The download is about 270 MB, plus 50 MB of libraries. It runs on this machine, and your text never leaves it.";
const NO_WHEELS =
  "The network's libraries have no build (wheel) for this machine. Suggestions go on without the network.";
const LAST_PERCENTAGE = /(\d{1,3})%[^%]*$/;

type Bar = Progress<{ message?: string; increment?: number }>;

export async function offerNetwork(installation: Installation): Promise<void> {
  const { wantsNetwork, serverPath, neuralPath } = readSettings();
  if (!wantsNetwork || serverPath || neuralPath || installation.hasNetwork) return;
  if (!(await installation.claimOffer())) return;
  const choice = await window.showInformationMessage(OFFER, "Download", "No Thanks");
  if (choice === "Download") await commands.executeCommand("nextword.addNetwork");
}

export class NetworkCommands {
  private isBusy = false;

  constructor(
    private readonly installation: Installation,
    private readonly session: Session,
    private readonly log: LogOutputChannel,
  ) {}

  /** Suggestions go on meanwhile. */
  add(): Promise<void> {
    return this.run("Adding nextword's network", "nextword.addNetwork", async (job, bar) => {
      await this.installation.addNetwork(job, !readSettings().neuralPath, followDownload(bar));
      await writeSetting("neural", true);
      this.session.restart();
    });
  }

  /** Windows cannot delete a file that the server has open. */
  remove(): Promise<void> {
    return this.run("Removing nextword's network", "nextword.removeNetwork", (job) =>
      this.session.whileStopped(() => this.installation.removeNetwork(job)),
    );
  }

  private async run(title: string, command: string, work: (job: Job, bar: Bar) => Promise<void>) {
    if (this.isBusy) return;
    this.isBusy = true;
    takePaths();
    const stopper = new AbortController();
    const options = { location: ProgressLocation.Notification, title, cancellable: true };
    try {
      await window.withProgress(options, (bar, token) => {
        token.onCancellationRequested(() => stopper.abort());
        const report = (step: string) => bar.report({ message: `${step}…` });
        return work({ serverPath: readSettings().serverPath, signal: stopper.signal, report }, bar);
      });
    } catch (error) {
      if (!stopper.signal.aborted) this.fail(error as Error, command);
    } finally {
      this.isBusy = false;
    }
  }

  private fail(error: Error, command: string): void {
    const showLog = { title: "Show Log", run: () => this.log.show() };
    const tryAgain = { title: "Try Again", run: () => commands.executeCommand(command) };
    if (error instanceof InstallError && error.lacksWheels) {
      void showProblem({ message: NO_WHEELS, mends: [showLog] });
    } else {
      void showProblem({
        message: error.message.replace(/^Error: /, ""),
        mends: [tryAgain, showLog],
        isSevere: true,
      });
    }
  }
}

/** `nextword neural install` prints how far it is. */
function followDownload(bar: Bar): (output: string) => void {
  let shown = 0;
  return (output) => {
    const percentage = Number(LAST_PERCENTAGE.exec(output)?.[1] ?? shown);
    const increment = Math.max(0, percentage - shown);
    shown += increment;
    bar.report({ message: `downloading and converting it, ${shown}%`, increment });
  };
}
