import { join } from "node:path";
import { test } from "node:test";
import type { Editor } from "./editor";
import { EXTENSION } from "./machine";

const FAILURES_TO_GIVE_UP = 3;

/** Tests that share an editor. A failed one leaves a screenshot. */
export function steps(editor: () => Editor, prepare?: () => Promise<void>) {
  let failures = 0;
  return (name: string, body: () => Promise<void>, skip: string | false = false): void => {
    test(name, { skip }, async (context) => {
      // Each would wait out its time limit in an editor that is in the wrong state.
      if (failures >= FAILURES_TO_GIVE_UP) return context.skip("after too many failures");
      try {
        await prepare?.();
        await body();
      } catch (error) {
        failures += 1;
        const path = join(EXTENSION, "test-failures", `${name.replace(/\W+/g, "-")}.png`);
        await editor().page.screenshot({ path });
        throw error;
      }
    });
  };
}
