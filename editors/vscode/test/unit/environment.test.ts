/** With the real uv, Python and bundled pip, but a tiny wheel that needs no download. */

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { devNull, tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { after, describe, type TestContext, test } from "node:test";
import { type Bundle, readBundle } from "../../src/install/bundle";
import { prepareEnvironment } from "../../src/install/environment";
import { Programs } from "../../src/install/programs";
import { EXTENSION, which } from "../e2e/machine";

const MAKE_WHEEL = `
import sys, zipfile
info = "nextword_lsp-1.dist-info/"
with zipfile.ZipFile(sys.argv[1], "w") as wheel:
    wheel.writestr("nextword_lsp/__init__.py", "")
    wheel.writestr("nextword_lsp/__main__.py", f"print({sys.argv[2]!r}, end='')")
    wheel.writestr(info + "METADATA", "Metadata-Version: 2.1\\nName: nextword-lsp\\nVersion: 1\\n")
    wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
    wheel.writestr(info + "RECORD", "")
`;

const root = mkdtempSync(join(tmpdir(), "nextword-"));
after(() => rmSync(root, { recursive: true }));

/** Its server prints `id`. */
async function makeBundle(id: string): Promise<Bundle> {
  const folder = mkdtempSync(join(root, "bundle-"));
  const wheel = join(folder, "nextword_lsp-1-py3-none-any.whl");
  const requirements = join(folder, "requirements.txt");
  execFileSync("python3", ["-c", MAKE_WHEEL, wheel, id]);
  writeFileSync(requirements, "");
  return {
    ...(await readBundle(join(EXTENSION, "dist", "package", "server"), "core")),
    id,
    wheel,
    requirements,
  };
}

class User {
  readonly folder = mkdtempSync(join(root, "A Writer's ü "));
  readonly storage = join(this.folder, "storage");
  readonly bin = join(this.folder, "bin");
  readonly env: NodeJS.ProcessEnv = { ...process.env, PATH: this.bin, UV_PYTHON_DOWNLOADS: "never" };
  installs = 0;

  constructor(...names: string[]) {
    mkdirSync(this.bin);
    for (const name of names) this.add(name, `PATH='${process.env.PATH}' exec '${which(name)}' "$@"`);
  }

  add(name: string, script: string): void {
    writeFileSync(join(this.bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  async start(bundle: Bundle, stopAt?: string): Promise<string> {
    const stopper = new AbortController();
    const python = await prepareEnvironment({
      bundle,
      programs: new Programs({ cwd: this.storage, env: this.env, workspaces: [], fallbacks: [], log() {} }),
      signal: stopper.signal,
      withProgress: (work) => {
        this.installs += 1;
        return work((step) => step === stopAt && stopper.abort());
      },
    });
    assert.equal(execFileSync(python, ["-I", "-m", "nextword_lsp"], { encoding: "utf8" }), bundle.id);
    return dirname(dirname(python));
  }

  /** Makes `bundle` need a library from an index on this machine, which answers with `respond`. */
  async useIndex(context: TestContext, bundle: Bundle, respond: RequestListener): Promise<void> {
    const index = createServer(respond).listen(0, "127.0.0.1");
    context.after(() => index.close());
    await once(index, "listening");
    const address = `http://127.0.0.1:${(index.address() as AddressInfo).port}/`;
    for (const name of Object.keys(this.env).filter((name) => /^(PIP|UV)_/.test(name))) delete this.env[name];
    Object.assign(this.env, { PIP_INDEX_URL: address, PIP_CONFIG_FILE: devNull, PIP_RETRIES: "1" });
    Object.assign(this.env, { UV_DEFAULT_INDEX: address, UV_NO_CONFIG: "1", UV_HTTP_RETRIES: "0" });
    this.env.UV_PYTHON_DOWNLOADS = "never";
    writeFileSync(bundle.requirements, `library==1 --hash=sha256:${"0".repeat(64)}\n`);
  }

  /** Hands this process's claims to one that has ended. */
  closeWindow(): void {
    const { pid } = spawnSync("true");
    for (const name of readdirSync(this.storage).filter((name) => name.endsWith(`.${process.pid}`))) {
      renameSync(join(this.storage, name), join(this.storage, name.replace(/\d+$/, String(pid))));
    }
  }

  environments(): string[] {
    const folders = readdirSync(this.storage, { withFileTypes: true }).filter((it) => it.isDirectory());
    return folders.map(({ name }) => join(this.storage, name));
  }
}

for (const tool of ["uv", "python3"]) {
  describe(`with only ${tool}`, () => {
    test("the first start compiles the server, and later ones need no installer", async () => {
      const [user, bundle] = [new User(tool), await makeBundle("a1")];
      const first = await user.start(bundle);
      const files = readdirSync(first, { recursive: true, encoding: "utf8" });
      assert.ok(files.some((file) => /nextword_lsp.__pycache__.__main__/.test(file)));
      user.closeWindow();
      rmSync(join(user.bin, tool));
      assert.deepEqual([await user.start(bundle), user.installs], [first, 1]);
    });

    test("two windows can start at once, and the spare is removed later", async () => {
      const [user, bundle] = [new User(tool), await makeBundle("a1")];
      await Promise.all([user.start(bundle), user.start(bundle)]);
      user.closeWindow();
      assert.deepEqual([await user.start(bundle)], user.environments());
    });

    test("a failed install gives its cause and leaves nothing", async () => {
      const [user, bundle] = [new User(tool), await makeBundle("a1")];
      writeFileSync(bundle.wheel, "not a wheel");
      await assert.rejects(user.start(bundle), /The install failed with: \S/);
      assert.deepEqual(user.environments(), []);
    });

    test("with no connection, the message says so", async (context) => {
      const [user, bundle] = [new User(tool), await makeBundle("a1")];
      await user.useIndex(context, bundle, (request) => request.socket.destroy());
      await assert.rejects(user.start(bundle), { message: /^There is no connection/, lacksWheels: false });
    });

    test("with no wheel for this machine, the message says so", async (context) => {
      const [user, bundle] = [new User(tool), await makeBundle("a1")];
      await user.useIndex(context, bundle, (_, response) => {
        response.setHeader("content-type", "text/html");
        response.end('<a href="library-1-cp39-cp39-win32.whl">library-1-cp39-cp39-win32.whl</a>');
      });
      await assert.rejects(user.start(bundle), { message: /no build \(wheel\)/, lacksWheels: true });
    });
  });
}

test("what a killed first start left is not used, and is removed", async () => {
  const [user, bundle] = [new User("uv"), await makeBundle("a1")];
  const unfinished = await user.start(bundle);
  rmSync(join(unfinished, "ready"));
  user.closeWindow();
  const fresh = await user.start(bundle);
  assert.notEqual(fresh, unfinished);
  const name = basename(fresh);
  const left = readdirSync(user.storage).filter((entry) => !entry.endsWith(".toml"));
  assert.deepEqual(left.sort(), [name, `${name}.${process.pid}`]);
});

test("a start that is called off leaves nothing, and the next one works", async () => {
  const [user, bundle] = [new User("uv", "python3"), await makeBundle("a1")];
  await assert.rejects(user.start(bundle, "unpacking the model"), { name: "AbortError" });
  assert.deepEqual(user.environments(), []);
  await user.start(bundle);
});

test("an upgrade installs the new server, and removes the old one once no window uses it", async () => {
  const [user, newer] = [new User("uv"), await makeBundle("b2")];
  const old = await user.start(await makeBundle("a1"));
  const upgraded = await user.start(newer);
  assert.ok(existsSync(old));
  user.closeWindow();
  await user.start(newer);
  assert.deepEqual(user.environments(), [upgraded]);
});

test("an environment whose Python has gone is replaced", async () => {
  const [user, bundle] = [new User("uv"), await makeBundle("a1")];
  rmSync(join(await user.start(bundle), "bin", "python"));
  user.closeWindow();
  assert.deepEqual([await user.start(bundle)], user.environments());
});

test("uv's project files above the storage folder are not read", async () => {
  const user = new User("uv");
  writeFileSync(join(user.folder, "uv.toml"), "this would stop uv");
  writeFileSync(
    join(user.folder, "pyproject.toml"),
    '[project]\nname="a"\nversion="1"\nrequires-python="<3"',
  );
  assert.deepEqual([await user.start(await makeBundle("a1"))], user.environments());
});

test("Python takes over from a uv that fails", async () => {
  const user = new User("python3");
  user.add("uv", '[ "$1" = --version ]');
  assert.deepEqual([await user.start(await makeBundle("a1"))], user.environments());
});

test("the next Python takes over from one that has no wheels", async () => {
  const user = new User();
  const noWheels = "#!/bin/sh\\necho ERROR: No matching distribution found for numpy; exit 1";
  user.add(
    "python3",
    `PATH='${process.env.PATH}'
    [ -z "$4" ] && echo cpython-312 win32 && exit
    mkdir -p "$4/bin"; printf '${noWheels}' >"$4/bin/python"; chmod +x "$4/bin/python"`,
  );
  user.add("python", `PATH='${process.env.PATH}' exec '${which("python3")}' "$@"`);
  assert.deepEqual([await user.start(await makeBundle("a1"))], user.environments());
});

test("an environment that Python puts elsewhere, as the Microsoft Store's does, is used and removed", async () => {
  const user = new User();
  const elsewhere = join(user.folder, "LocalCache");
  user.env.ELSEWHERE = elsewhere;
  user.add(
    "python3",
    `PATH='${process.env.PATH}' exec '${which("python3")}' "$1" "$2" "$3" "$ELSEWHERE/\${4##*/}"`,
  );
  const bundle = await makeBundle("a1");
  const first = await user.start(bundle);
  user.closeWindow();
  assert.deepEqual([dirname(first), await user.start(bundle), user.installs], [elsewhere, first, 1]);
  user.closeWindow();
  const upgraded = await user.start(await makeBundle("b2"));
  assert.deepEqual(readdirSync(elsewhere), [basename(upgraded)]);
});

test("with no Python, or only an unusable one, the message says what to install", async () => {
  const [user, bundle] = [new User(), await makeBundle("a1")];
  await assert.rejects(user.start(bundle), { message: /^Install Python 3\.11 or newer, or uv/ });
  user.add("python3", "exit 1");
  await assert.rejects(user.start(bundle), { message: /^Install Python 3\.11 or newer, or uv/ });
});
