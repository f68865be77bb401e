/** Runs the slow work of a command under a notification that shows its progress and can cancel it. */

import { ProgressLocation, window } from "vscode";
import { causeOfFailure, latestProgress } from "./install/output";
import type { Job } from "./install/programs";
import { failure, showProblem } from "./problems";

interface Task {
  title: string;
  /** The command that tries again after a failure. */
  retry: string;
  /**
   * Whether the printed percentages cover all the work, and so can fill a bar. Otherwise they restart at each
   * stage.
   */
  hasBar?: boolean;
}

/** Returns the result of `work`, or undefined if it is cancelled or fails. A failure is shown to the user. */
export async function runWithProgress<T>(
  { title, retry, hasBar }: Task,
  work: (job: Job) => Promise<T>,
  cancellation = new AbortController(),
): Promise<T | undefined> {
  const options = { location: ProgressLocation.Notification, title, cancellable: true };
  return window.withProgress(options, (bar, token) => {
    token.onCancellationRequested(() => cancellation.abort());
    const report = (step: string) => bar.report({ message: `${step}…` });
    let shown = 0;
    const onOutput = (output: string) => {
      const progress = latestProgress(output);
      if (!progress) return;
      const { action, percent } = progress;
      bar.report({ message: `${action}, ${percent}%`, increment: hasBar ? percent - shown : undefined });
      shown = percent;
    };
    return work({ signal: cancellation.signal, report, onOutput }).catch(({ message }: Error) => {
      if (!cancellation.signal.aborted) void showProblem(failure(causeOfFailure(message), retry));
      return undefined;
    });
  });
}
