import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { delimiter, dirname, join, relative } from "node:path";
import { after, test } from "node:test";
import { DownloadRecord } from "../../src/install/download";
import { causeOfFailure, latestProgress, skippedFiles } from "../../src/install/output";
import { Programs } from "../../src/install/programs";

const root = mkdtempSync(join(tmpdir(), "nextword-"));
const workspace = join(root, "notes");
after(() => rmSync(root, { recursive: true }));

function script(folder: string, body = ""): string {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "tool"), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return join(folder, "tool");
}

function programs(env: NodeJS.ProcessEnv, workspaces = [workspace]): Programs {
  return new Programs(root, env, workspaces, () => {});
}

test("relative entries of PATH and those in a workspace are dropped, for children too", () => {
  const neighbour = script(`${workspace}-old`);
  const inside = script(join(workspace, ".venv", "bin"));
  const entries = ["", ".", relative(".", dirname(neighbour)), dirname(inside), dirname(neighbour)];
  const found = programs({ PATH: entries.join(delimiter) });
  assert.equal(found.find("tool"), neighbour);
  assert.equal(found.env.PATH, dirname(neighbour));
});

test("links into a workspace are not followed", () => {
  const inside = script(join(workspace, "bin"));
  const [linkedFolder, folder] = [join(root, "linked"), join(root, "links")];
  symlinkSync(dirname(inside), linkedFolder);
  mkdirSync(folder);
  symlinkSync(inside, join(folder, "tool"));
  assert.equal(programs({ PATH: [linkedFolder, folder].join(delimiter) }).find("tool"), undefined);
});

test("opening the home folder does not hide the user's own programs", () => {
  const own = join(homedir(), ".local", "bin");
  assert.equal(programs({ PATH: own }, [homedir()]).env.PATH, own);
});

test("a project's Python settings are dropped, and the user's mirror is kept", () => {
  const kept = { PATH: "", UV_DEFAULT_INDEX: "https://mirror.example/simple", UV_CACHE_DIR: root };
  const dropped = { PYTHONPATH: ".", VIRTUAL_ENV: root, UV_CONFIG_FILE: join(workspace, "uv.toml") };
  assert.deepEqual(programs({ ...kept, ...dropped }).env, kept);
});

test("a failure is told in the program's words", async () => {
  const failing = script(join(root, "failing"), "echo no route >&2; exit 1");
  await assert.rejects(programs({}).run([failing]), { message: "no route" });
  await assert.rejects(programs({}).run([join(root, "absent")]), /absent ENOENT/);
});

test("a program that is called off has tidied up when the run ends", async () => {
  const tidied = join(root, "tidied");
  const body = `trap 'sleep 0.2; : >${tidied}; exit 1' TERM; echo begun; while :; do sleep 0.05; done`;
  const stopper = new AbortController();
  const job = { signal: stopper.signal, onOutput: () => stopper.abort() };
  await assert.rejects(programs(process.env).run([script(join(root, "slow"), body)], job));
  assert.ok(existsSync(tidied));
});

test("progress, skipped files and the cause of a failure are read from a command's output", () => {
  const skipped = "Skipped 1 file of another format in /texts: 100% wool.pdf. To use it, save it as text.";
  assert.deepEqual(latestProgress("Reading 99%\r\nCounting 3%\r\n"), { action: "Counting", percent: 3 });
  assert.equal(latestProgress(skipped), undefined);
  assert.deepEqual(skippedFiles(`${skipped}\r\nReading 0%\r\nWrote a.sqlite`), [skipped]);
  assert.equal(causeOfFailure(`${skipped}\nError: found no files`), `found no files. ${skipped}`);
});

test("a download is stopped from another window, and one whose window has gone is known", async () => {
  const [own, other] = [new DownloadRecord(root), new DownloadRecord(root)];
  const stopper = new AbortController();
  const download = own.during(
    "small",
    () => stopper.abort(),
    async () => void (await once(stopper.signal, "abort")),
  );
  assert.deepEqual(other.read(), { choice: "small", isRunning: true });
  other.clear();
  await download;
  assert.equal(other.read(), undefined);
  writeFileSync(
    join(root, "network-download"),
    JSON.stringify({ choice: "large", pid: spawnSync("true").pid }),
  );
  assert.deepEqual(other.read(), { choice: "large", isRunning: false });
});
