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
import { pythonRequest, thisHost } from "../../src/install/platform";
import { Programs } from "../../src/install/programs";
import type { Setup } from "../../src/install/uv";
import { EXTENSION, PYTHON, readJson } from "../e2e/machine";
import { mirrorPython, refusingProxy, serve, serveSecurely } from "../mirror";

const PACKED = join(EXTENSION, "dist", "package", "server");
const MAKE_WHEEL = `
import sys, zipfile
path, name, text = sys.argv[1:]
info = f"{name}-1.dist-info/"
with zipfile.ZipFile(path, "w") as wheel:
    wheel.writestr(f"{name}/__init__.py", "")
    wheel.writestr(f"{name}/__main__.py", f"import csv; print({text!r}, end='')")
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

function changeBundle(folder: string, changes: object): void {
  const path = join(folder, "bundle.json");
  fs.writeFileSync(path, JSON.stringify({ ...readJson(path), ...changes }));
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
  host = thisHost();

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
    return { bundleFolder, programs, host: this.host, signal: stopper.signal, report };
  }

  /** Returns the environment's folder. */
  async start(bundle: string, stopAt?: string): Promise<string> {
    const { python } = await prepareEnvironment(this.setup(bundle, stopAt));
    const printed = execFileSync(python, ["-I", "-m", "nextword_lsp"], { encoding: "utf8" });
    assert.equal(printed, readJson(join(bundle, "bundle.json")).id);
    return dirname(dirname(python));
  }

  /** Returns the folder of the network's libraries, which come from `index`: an address, or how to answer. */
  async addLibraries(bundle: string, index: RequestListener | string = indexOf(bundle)): Promise<string> {
    this.env.UV_DEFAULT_INDEX = typeof index === "string" ? index : await serve(index);
    const setup = this.setup(bundle);
    const environment = await prepareEnvironment(setup);
    await prepareLibraries(setup, environment, "network");
    const options = { env: { PYTHONPATH: environment.libraries("network") }, encoding: "utf8" } as const;
    assert.equal(execFileSync(environment.python, ["-m", "library"], options), "here");
    return environment.libraries("network");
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
  changeBundle(bundle, { uvTarget: undefined });
  user.host = { target: "alpine-x64", release: "6.1.0" };
  await assert.rejects(user.start(bundle), /Put uv on PATH, or set nextword.serverPath/);
  fs.renameSync(join(bundle, "uv"), join(user.bin, "uv"));
  assert.deepEqual([await user.start(bundle)], user.environments());
});

test("a package for another platform names the right one, or makes do with a uv on PATH", async () => {
  const [user, bundle] = [new User(), makeBundle()];
  changeBundle(bundle, { uvTarget: "win32-x64" });
  const { target } = user.host;
  const message = `This package is for win32-x64, but in this window nextword runs on ${target}. Install nextword-${target}.vsix instead.`;
  await assert.rejects(user.start(bundle), { message });
  fs.renameSync(join(bundle, "uv"), join(user.bin, "uv"));
  assert.deepEqual([await user.start(bundle)], user.environments());
});

test("a Python that does not suit the machine is not used", async () => {
  const [user, bundle] = [new User(), makeBundle()];
  user.host = { target: "win32-arm64", release: "10.0" };
  changeBundle(bundle, { uvTarget: user.host.target });
  await assert.rejects(user.start(bundle), { message: /^Getting Python failed\. No interpreter found/ });
});

test("Apple silicon gets the newest Python that has ONNX Runtime on its macOS", () => {
  const newestFor = (release: string) => {
    const request = pythonRequest({ target: "darwin-arm64", release });
    const args = ["python", "list", request, "--offline", "--only-downloads", "--all-platforms"];
    const { home, env } = new User();
    const options = { cwd: home, env: { ...env, UV_PYTHON_DOWNLOADS: "manual" }, encoding: "utf8" } as const;
    return execFileSync(join(PACKED, "uv"), args, options);
  };
  assert.match(newestFor("22.6.0"), /^cpython-3\.13\.\d+-macos-aarch64/);
  assert.match(newestFor("23.0.0"), /^cpython-3\.14\.\d+-macos-aarch64/);
});

test("a Python that cannot run the server is replaced by a downloaded one", async () => {
  const [user, bundle] = [new User(), makeBundle()];
  const mirror = await mirrorPython(user.home);
  execFileSync("tar", ["-xf", mirror.archive, "-C", user.home]);
  const [name = ""] = fs.readdirSync(join(user.home, "python", "bin"));
  user.env.PATH = join(user.home, "python", "bin");
  Object.assign(user.env, mirror.env, { UV_PYTHON_DOWNLOADS: "automatic" });
  mirror.isDown = true;
  // Only the server imports the first, so it is missed only by running the server.
  for (const module of ["csv", "lzma"]) {
    fs.rmSync(join(user.home, "python", "lib", name, `${module}.py`));
    const message = new RegExp(
      `^The server does not run .*'${module}'.* Getting Python failed. There is no conn`,
    );
    await assert.rejects(user.start(bundle), { message });
    assert.deepEqual(user.environments(), []);
  }
  mirror.isDown = false;
  assert.deepEqual([[await user.start(bundle)], mirror.downloads], [user.environments(), 1]);
});

test("the user's choice of symbolic links does not leave an environment without its files", async () => {
  const [user, bundle] = [new User(), makeBundle()];
  fs.mkdirSync(join(user.home, ".config", "uv"), { recursive: true });
  fs.writeFileSync(join(user.home, ".config", "uv", "uv.toml"), 'link-mode = "symlink"');
  await user.start(bundle);
  await user.addLibraries(bundle);
});

test("uv is told to trust the system's certificates, unless the user has chosen", async () => {
  const told = async (env: NodeJS.ProcessEnv) => {
    const [user, bundle] = [new User(), makeBundle()];
    Object.assign(user.env, env);
    fs.rmSync(join(bundle, "uv"));
    const script = '#!/bin/sh\necho "$UV_SYSTEM_CERTS/$UV_TLS_CA_STORE"; exit 1';
    fs.writeFileSync(join(bundle, "uv"), script, { mode: 0o755 });
    return user.start(bundle).catch(({ message }) => message.split(" ").at(-1));
  };
  assert.equal(await told({}), "true/system,bundled");
  assert.equal(await told({ UV_TLS_CA_STORE: "bundled" }), "/bundled");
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
  changeBundle(bundle, { extraIds: { network: "newer" } });
  assert.notEqual(await user.addLibraries(bundle), first);
  assert.equal(user.copiesOf("library"), 1);
});

test("a failed download names its cause and leaves nothing", async () => {
  const [user, bundle, tampered] = [new User(), makeBundle(), makeBundle()];
  makeWheel(tampered, "library", "something else");
  const indexes: [RequestListener, RegExp][] = [
    [(request) => request.socket.destroy(), /^Downloading libraries failed\. There is no connection/],
    [indexOf(bundle, "library-1-cp39-cp39-win32.whl"), /no build for this machine/],
    [(_, response) => response.writeHead(503).end(), /failed\. The download site is busy or down[^:]*$/],
    [(_, response) => response.writeHead(407).end(), /The proxy asks for a user name and password/],
    [(_, response) => response.writeHead(403).end(), /The download was refused/],
    [indexOf(tampered), /Hash mismatch/],
  ];
  for (const [respond, message] of indexes) {
    await assert.rejects(user.addLibraries(bundle, respond), { message });
    assert.deepEqual(fs.readdirSync(join(user.storage, "network")), []);
  }
});

test("a proxy's refusal and an unknown certificate are told apart from having no connection", async () => {
  const [user, bundle] = [new User(), makeBundle()];
  const { address, certificate } = await serveSecurely(user.home, indexOf(bundle));
  await assert.rejects(user.addLibraries(bundle, address), /A certificate is not trusted/);
  const refusals = { 407: /asks for a user name and password/, 503: /The proxy refused the download/ };
  for (const [status, message] of Object.entries(refusals)) {
    user.env.HTTPS_PROXY = await refusingProxy(Number(status));
    await assert.rejects(user.addLibraries(bundle, address), { message });
  }
  Object.assign(user.env, { HTTPS_PROXY: "", SSL_CERT_FILE: certificate });
  await user.addLibraries(bundle, address);
});

test("the package has the licence of each library that it bundles", () => {
  const read = (name: string) => fs.readFileSync(join(PACKED, "..", name), "utf8");
  // esbuild heads each bundled file with a comment that gives its path.
  const paths = read("extension.js").matchAll(/^\/\/ (.*node_modules\/(?:@[^/]+\/)?[^/]+)/gm);
  const folders = new Set([...paths].map(([, folder = ""]) => join(EXTENSION, folder)));
  assert.ok(folders.has(join(EXTENSION, "node_modules", "vscode-languageclient")));
  const notices = read("THIRD-PARTY-NOTICES.txt").split(/^===== /m);
  for (const folder of folders) {
    const { name, version } = readJson(join(folder, "package.json"));
    const notice = notices.find((text) => text.startsWith(`${name} ${version} `));
    assert.match(notice ?? "", /permission/i, folder);
  }
});
