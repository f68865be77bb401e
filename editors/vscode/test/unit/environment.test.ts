/** With the packed uv and a real Python, but tiny wheels that need no download. */

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import type { RequestListener } from "node:http";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { after, test } from "node:test";
import { prepareEnvironment, prepareLibraries } from "../../src/install/environment";
import { Programs } from "../../src/install/programs";
import type { Setup } from "../../src/install/uv";
import { EXTENSION, PYTHON, readJson } from "../e2e/machine";
import { serve } from "../mirror";

const PACKED = join(EXTENSION, "dist", "package", "server");
const MAKE_WHEEL = `
import sys, zipfile
path, name, text = sys.argv[1:]
info = f"{name}-1.dist-info/"
with zipfile.ZipFile(path, "w") as wheel:
    wheel.writestr(f"{name}/__init__.py", "")
    wheel.writestr(f"{name}/__main__.py", f"print({text!r}, end='')")
    wheel.writestr(info + "METADATA", f"Metadata-Version: 2.1\\nName: {name}\\nVersion: 1\\n")
    wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
    wheel.writestr(info + "RECORD", "")
`;

const root = fs.mkdtempSync(join(tmpdir(), "nextword-"));
after(() => fs.rmSync(root, { recursive: true }));

function makeWheel(folder: string, name: string, text: string): string {
  const path = join(folder, `${name}-1-py3-none-any.whl`);
  execFileSync(PYTHON, ["-c", MAKE_WHEEL, path, name, text]);
  return path;
}

/** Returns the bundle's folder. Its server prints `id`, and its network needs one library. */
function makeBundle(id = "a1"): string {
  const folder = fs.mkdtempSync(join(root, "bundle-"));
  const wheel = basename(makeWheel(folder, "nextword_lsp", id));
  const hash = createHash("sha256").update(fs.readFileSync(makeWheel(folder, "library", "here")));
  fs.writeFileSync(join(folder, "core.txt"), "");
  fs.writeFileSync(join(folder, "network.txt"), `library==1 --hash=sha256:${hash.digest("hex")}\n`);
  const bundle = { ...readJson(join(PACKED, "bundle.json")), id, wheel };
  fs.writeFileSync(join(folder, "bundle.json"), JSON.stringify(bundle));
  fs.symlinkSync(join(PACKED, "uv"), join(folder, "uv"));
  return folder;
}

/** Has a Python on PATH, and no way to fetch another. */
class User {
  readonly home = fs.mkdtempSync(join(root, "A Writer's ü "));
  readonly storage = join(this.home, "storage");
  readonly bin = join(this.home, "bin");
  readonly env: NodeJS.ProcessEnv = {
    HOME: this.home,
    PATH: this.bin,
    UV_PYTHON_DOWNLOADS: "never",
    UV_HTTP_RETRIES: "0",
  };
  steps: string[] = [];

  constructor() {
    for (const folder of [this.bin, this.storage]) fs.mkdirSync(folder);
    fs.symlinkSync(PYTHON, join(this.bin, "python3"));
  }

  setup(bundleFolder: string, stopAt?: string): Setup {
    const stopper = new AbortController();
    const report = (step: string) => {
      this.steps.push(step);
      if (step === stopAt) stopper.abort();
    };
    const programs = new Programs(this.storage, this.env, [], () => {});
    return { bundleFolder, programs, signal: stopper.signal, report };
  }

  /** Returns the environment's folder. */
  async start(bundle: string, stopAt?: string): Promise<string> {
    const { python } = await prepareEnvironment(this.setup(bundle, stopAt));
    const printed = execFileSync(python, ["-I", "-m", "nextword_lsp"], { encoding: "utf8" });
    assert.equal(printed, readJson(join(bundle, "bundle.json")).id);
    return dirname(dirname(python));
  }

  /** Returns the folder of the network's libraries, which come from an index that answers with `respond`. */
  async addLibraries(bundle: string, respond = indexOf(bundle)): Promise<string> {
    this.env.UV_DEFAULT_INDEX = await serve(respond);
    const setup = this.setup(bundle);
    const environment = await prepareEnvironment(setup);
    await prepareLibraries(setup, environment);
    const options = { env: { PYTHONPATH: environment.libraries }, encoding: "utf8" } as const;
    assert.equal(execFileSync(environment.python, ["-m", "library"], options), "here");
    return environment.libraries;
  }

  /** Hands this process's claims to one that has ended. */
  closeWindow(): void {
    const { pid } = spawnSync("true");
    for (const name of fs.readdirSync(this.storage).filter((name) => name.endsWith(`.${process.pid}`))) {
      fs.renameSync(join(this.storage, name), join(this.storage, name.replace(/\d+$/, String(pid))));
    }
  }

  environments(): string[] {
    const folders = fs.readdirSync(this.storage, { withFileTypes: true }).filter((it) => it.isDirectory());
    return folders.map(({ name }) => join(this.storage, name));
  }

  copiesOf(name: string): number {
    const paths = fs.readdirSync(this.home, { recursive: true, encoding: "utf8" });
    return paths.filter((path) => path.endsWith(join(name, "__main__.py")) && !path.includes("lib64")).length;
  }
}

function indexOf(bundle: string, file = "library-1-py3-none-any.whl"): RequestListener {
  return ({ url }, response) => {
    if (url?.endsWith(".whl")) return void response.end(fs.readFileSync(join(bundle, file)));
    response.setHeader("content-type", "text/html");
    response.end(`<a href="${file}">${file}</a>`);
  };
}

test("the first start compiles the server and keeps no cache, and later ones need no uv", async () => {
  const [user, bundle] = [new User(), makeBundle()];
  const first = await user.start(bundle);
  const files = fs.readdirSync(first, { recursive: true, encoding: "utf8" });
  assert.ok(files.some((file) => /nextword_lsp.__pycache__.__main__/.test(file)));
  assert.equal(user.copiesOf("nextword_lsp"), 1);
  user.closeWindow();
  user.steps = [];
  fs.rmSync(join(bundle, "uv"));
  assert.deepEqual([await user.start(bundle), user.steps], [first, []]);
});

test("a package with no uv takes the one on PATH, or says what to do", async () => {
  const [user, bundle] = [new User(), makeBundle()];
  fs.renameSync(join(bundle, "uv"), join(user.home, "uv"));
  await assert.rejects(user.start(bundle), /Put uv on PATH, or set nextword.serverPath/);
  fs.renameSync(join(user.home, "uv"), join(user.bin, "uv"));
  assert.deepEqual([await user.start(bundle)], user.environments());
});

test("a Python that the package does not admit is not used", async () => {
  const [user, bundle] = [new User(), makeBundle()];
  const list = join(bundle, "bundle.json");
  fs.writeFileSync(list, JSON.stringify({ ...readJson(list), python: "cpython>=3.8,<3.9" }));
  await assert.rejects(user.start(bundle), { message: /^Getting Python failed\. No interpreter found/ });
});

test("two windows can start at once, and the spare is removed later", async () => {
  const [user, bundle] = [new User(), makeBundle()];
  await Promise.all([user.start(bundle), user.start(bundle)]);
  user.closeWindow();
  assert.deepEqual([await user.start(bundle)], user.environments());
});

test("a failed install gives its cause and leaves nothing", async () => {
  const [user, bundle] = [new User(), makeBundle()];
  fs.writeFileSync(join(bundle, "nextword_lsp-1-py3-none-any.whl"), "not a wheel");
  await assert.rejects(user.start(bundle), { message: /^Unpacking the models failed\..*zip/i });
  assert.deepEqual(user.environments(), []);
});

test("what a killed first start left is not used, and is removed", async () => {
  const [user, bundle] = [new User(), makeBundle()];
  const unfinished = await user.start(bundle);
  fs.rmSync(join(unfinished, "ready"));
  user.closeWindow();
  const name = basename(await user.start(bundle));
  assert.notEqual(name, basename(unfinished));
  const left = fs.readdirSync(user.storage).filter((entry) => !entry.endsWith(".toml"));
  assert.deepEqual(left.sort(), [name, `${name}.${process.pid}`]);
});

test("a start that is called off leaves nothing, and the next one works", async () => {
  const [user, bundle] = [new User(), makeBundle()];
  await assert.rejects(user.start(bundle, "Unpacking the models"));
  assert.deepEqual(user.environments(), []);
  await user.start(bundle);
});

test("an upgrade installs the new server, and removes the old one once no window uses it", async () => {
  const [user, newer] = [new User(), makeBundle("b2")];
  const old = await user.start(makeBundle("a1"));
  const upgraded = await user.start(newer);
  assert.ok(fs.existsSync(old));
  user.closeWindow();
  await user.start(newer);
  assert.deepEqual(user.environments(), [upgraded]);
});

test("an environment whose Python has gone is replaced", async () => {
  const [user, bundle] = [new User(), makeBundle()];
  fs.rmSync(join(await user.start(bundle), "bin", "python"));
  user.closeWindow();
  assert.deepEqual([await user.start(bundle)], user.environments());
});

test("uv's project files above the storage folder are not read", async () => {
  const user = new User();
  fs.writeFileSync(join(user.home, "uv.toml"), "this would stop uv");
  fs.writeFileSync(
    join(user.home, "pyproject.toml"),
    '[project]\nname="a"\nversion="1"\nrequires-python="<3"',
  );
  assert.deepEqual([await user.start(makeBundle())], user.environments());
});

test("the network's libraries are fetched once, and an upgrade of them replaces them", async () => {
  const [user, bundle] = [new User(), makeBundle()];
  const first = await user.addLibraries(bundle);
  assert.equal(await user.addLibraries(bundle, (request) => request.socket.destroy()), first);
  const list = join(bundle, "bundle.json");
  fs.writeFileSync(list, JSON.stringify({ ...readJson(list), networkId: "newer" }));
  assert.notEqual(await user.addLibraries(bundle), first);
  assert.equal(user.copiesOf("library"), 1);
});

test("a failed download names its cause and leaves nothing", async () => {
  const [user, bundle, tampered] = [new User(), makeBundle(), makeBundle()];
  makeWheel(tampered, "library", "something else");
  const indexes: [RequestListener, RegExp][] = [
    [(request) => request.socket.destroy(), /^Downloading libraries failed\. There is no connection/],
    [indexOf(bundle, "library-1-cp39-cp39-win32.whl"), /no build for this machine/],
    [indexOf(tampered), /Hash mismatch/],
  ];
  for (const [respond, message] of indexes) {
    await assert.rejects(user.addLibraries(bundle, respond), { message });
    assert.deepEqual(fs.readdirSync(join(user.storage, "network")), []);
  }
});
