// Packs nextword.vsix for this machine. With --all, packs nextword-<platform>.vsix for each platform.
// server/ gets all that src/install/ needs to install the server.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const UV = "uv==0.14.0";
// For each of VS Code's platforms, uv's name for it. The universal package brings no uv.
// src/install/platform.ts lists the same platforms, to tell the user which package is theirs.
const PLATFORMS = {
  "win32-x64": "x86_64-pc-windows-msvc",
  "win32-arm64": "aarch64-pc-windows-msvc",
  "darwin-x64": "x86_64-apple-darwin",
  "darwin-arm64": "aarch64-apple-darwin",
  "linux-x64": "x86_64-manylinux_2_28",
  "linux-arm64": "aarch64-manylinux_2_28",
  universal: undefined,
};
// The options of `uv export` for each extra. The extension builds models but draws no reports.
const EXTRAS = {
  network: "--extra neural",
  builder: "--extra build --prune jinja2 --prune matplotlib",
};
const KEYLESS_BINDINGS = 50;

const extension = fileURLToPath(new URL("..", import.meta.url));
const project = join(extension, "..", "..");
const staged = join(extension, "dist", "package");
const server = join(staged, "server");

function uv(options, ...last) {
  const args = ["--quiet", ...options.split(" "), ...last];
  return execFileSync("uv", args, { cwd: project, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

function stageServer() {
  uv("build --wheel --no-create-gitignore --out-dir", server);
  const core = exportPins();
  writeFileSync(join(server, "core.txt"), core.join(""));
  const extraIds = {};
  for (const [extra, options] of Object.entries(EXTRAS)) {
    const pins = exportPins(...options.split(" ")).filter((pin) => !core.includes(pin));
    writeFileSync(join(server, `${extra}.txt`), pins.join(""));
    extraIds[extra] = digest(`${extra}.txt`);
  }
  copyFileSync(join(project, "LICENSE"), join(server, "LICENSE"));
  copyFileSync(join(project, "nextword_lsp", "data", "DATA_CARD.md"), join(server, "DATA_CARD.md"));
  const wheel = readdirSync(server).find((name) => name.endsWith(".whl"));
  return { id: digest(wheel, "core.txt"), extraIds, wheel };
}

/** Each library, with the lines of its hashes. sqlite-utils asks for pip only to install its own plugins. */
function exportPins(...extra) {
  const options =
    "export --frozen --no-dev --no-emit-project --no-emit-package pip --no-header --no-annotate";
  return uv(options, ...extra).split(/^(?=\S)/m);
}

/** Takes the program and its licences out of uv's wheel for that platform. */
function stageUv(platform) {
  const unpacked = join(extension, "dist", "uv");
  const old = ["uv", "uv.exe", "uv-licenses"].map((name) => join(server, name));
  for (const path of [unpacked, ...old]) rmSync(path, { recursive: true, force: true });
  if (!platform) return;
  uv(`pip install ${UV} --only-binary :all: --python-platform ${platform} --target`, unpacked);
  const files = readdirSync(unpacked, { recursive: true });
  const program = files.find((path) => /^(bin|Scripts).uv(\.exe)?$/.test(path));
  copyFileSync(join(unpacked, program), join(server, basename(program)));
  const licences = files.find((path) => path.endsWith("licenses"));
  cpSync(join(unpacked, licences), join(server, "uv-licenses"), { recursive: true });
}

function digest(...names) {
  const hash = createHash("sha256");
  for (const name of names) hash.update(readFileSync(join(server, name)));
  return hash.digest("hex").slice(0, 12);
}

// Between extensions, a key goes to the binding that stands furthest down its own list. Markdown All in One
// would take Tab in bullet lists, so entries without a key move ours down. Ours only apply around an accept.
function stageManifest() {
  const manifest = JSON.parse(readFileSync(join(extension, "package.json"), "utf8"));
  manifest.contributes.keybindings.unshift(...Array(KEYLESS_BINDINGS).fill({ key: "", command: "noop" }));
  writeFileSync(join(staged, "package.json"), JSON.stringify(manifest, null, 2));
}

// VS Code's page for an extension shows images only from the web, so there the transcript stands alone.
function stagePage() {
  const page = readFileSync(join(extension, "README.md"), "utf8");
  writeFileSync(join(staged, "README.md"), page.replace(/^!\[.*\s+/m, ""));
  copyFileSync(join(extension, "icon.png"), join(staged, "icon.png"));
  for (const name of ["walkthrough", "media"].filter((name) => existsSync(join(extension, name)))) {
    cpSync(join(extension, name), join(staged, name), { recursive: true });
  }
}

/** Writes the licence of each npm package that the extension depends on, directly or not. */
function stageNotices() {
  // The lock file is asked, not esbuild, because minimatch comes with its dependencies already bundled.
  const { packages } = JSON.parse(readFileSync(join(extension, "package-lock.json"), "utf8"));
  const folders = Object.keys(packages).filter((folder) => folder && !packages[folder].dev);
  const notices = folders.map((folder) => {
    const read = (name) => readFileSync(join(extension, folder, name), "utf8").trim();
    const { name, version } = JSON.parse(read("package.json"));
    const files = readdirSync(join(extension, folder)).filter((file) => /licen[cs]e|notice/i.test(file));
    if (files.length === 0) throw new Error(`${name} is bundled, but has no licence file.`);
    return [`===== ${name} ${version} =====`, ...files.map(read)].join("\n\n");
  });
  const preface = "extension.js contains the libraries below. The licences of uv are in server/uv-licenses.";
  writeFileSync(join(staged, "THIRD-PARTY-NOTICES.txt"), `${[preface, ...notices.sort()].join("\n\n")}\n`);
}

const { all } = parseArgs({ options: { all: { type: "boolean" } } }).values;
const here = `${process.platform}-${process.arch}`;
const targets = all ? Object.keys(PLATFORMS) : [here in PLATFORMS ? here : "universal"];

rmSync(staged, { recursive: true, force: true });
const bundle = stageServer();
stageManifest();
stagePage();
// All that is staged is packed, and vsce wants to be told so.
writeFileSync(join(staged, ".vscodeignore"), "");
stageNotices();
await build({
  absWorkingDir: extension,
  entryPoints: [join(extension, "src", "extension.ts")],
  outfile: join(staged, "extension.js"),
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
for (const target of targets) {
  const platform = PLATFORMS[target];
  const uvTarget = platform && target;
  stageUv(platform);
  writeFileSync(join(server, "bundle.json"), JSON.stringify({ ...bundle, uvTarget }));
  await createVSIX({
    cwd: staged,
    packagePath: join(extension, all ? `nextword-${target}.vsix` : "nextword.vsix"),
    target: uvTarget,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
}
