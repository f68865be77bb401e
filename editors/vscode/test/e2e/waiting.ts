import { setTimeout as sleep } from "node:timers/promises";

/** Repeats `check` until it stops throwing. */
export async function eventually<T>(check: () => T | Promise<T>, seconds = 60): Promise<T> {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}

/** For what must not happen, which has no event to wait for. A slow machine cannot make this fail. */
export async function steadily(check: () => unknown, seconds = 1): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  do {
    await check();
    await sleep(50);
  } while (Date.now() < deadline);
}
