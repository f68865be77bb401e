/** Reads what `nextword build --progress` and `nextword neural install` print. */

import { lastLine } from "./programs";

const PROGRESS = /^([A-Z][a-z ]+) (\d{1,3})%\r?$/gm;
const NOTE = /^(Skipped|Could not read) .*/gm;

/** The newest line such as "Reading 42%" in a piece of output. */
export function latestProgress(output: string): { action: string; percent: number } | undefined {
  const [, action, percent] = [...output.matchAll(PROGRESS)].at(-1) ?? [];
  return action ? { action, percent: Number(percent) } : undefined;
}

/** The builder's sentences about the files that it left out. */
export function skippedFiles(output: string): string[] {
  return output.match(NOTE) ?? [];
}

/** Why a command failed, as a sentence, and which files it left out, since that may be the reason. */
export function causeOfFailure(output: string): string {
  return [lastLine(output).replace(/(?<![.!?])$/, "."), ...skippedFiles(output)].join(" ");
}
