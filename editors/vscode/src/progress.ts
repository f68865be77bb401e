/** Runs the slow work of a command under a notification that shows its progress and can cancel it. */

import { ProgressLocation, window } from "vscode";
import { causeOfFailure, latestProgress } from "./install/output";
import type { Job } from "./install/programs";
import { failure, showProblem } from "./problems";

interface Task {
  title: string;
  /** The command that tries again after a failure. */
  retry: string;
  /** Whether the percentages that are printed are of all the work, and so can fill a bar, or of one stage. */
  hasBar?: boolean;
}

/** Shows any failure, and then returns undefined, as it does when the work is cancelled. */
export async function runWithProgress<T>(
  { title, retry, hasBar }: Task,
  work: (job: Job) => Promise<T>,
  stopper = new AbortController(),
): Promise<T | undefined> {
  const options = { location: ProgressLocation.Notification, title, cancellable: true };
  return window.withProgress(options, (bar, token) => {
    token.onCancellationRequested(() => stopper.abort());
    const report = (step: string) => bar.report({ message: `${step}…` });
    let shown = 0;
    const onOutput = (output: string) => {
      const progress = latestProgress(output);
      if (!progress) return;
      const { action, percent } = progress;
      bar.report({ message: `${action}, ${percent}%`, increment: hasBar ? percent - shown : undefined });
      shown = percent;
    };
    return work({ signal: stopper.signal, report, onOutput }).catch(({ message }: Error) => {
      if (!stopper.signal.aborted) void showProblem(failure(causeOfFailure(message), retry));
      return undefined;
    });
  });
}
