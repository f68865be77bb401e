/** What scripts/package.mjs puts in the extension. */

import { readFile } from "node:fs/promises";
import { join } from "node:path";

/** The server's own libraries, or those and the network's. */
export type Libraries = "core" | "neural";

export interface Bundle {
  /** A hash of the wheel and the requirements. */
  id: string;
  wheel: string;
  requirements: string;
  pip: string;
}

export async function readBundle(folder: string, libraries: Libraries): Promise<Bundle> {
  const { ids, wheel, pip } = JSON.parse(await readFile(join(folder, "bundle.json"), "utf8"));
  return {
    id: ids[libraries],
    wheel: join(folder, wheel),
    requirements: join(folder, `${libraries}.txt`),
    pip: join(folder, pip),
  };
}
