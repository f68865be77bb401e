// Packs nextword.vsix. server/ gets all that src/install/ needs to install the server.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

// Debian and Ubuntu ship Python without pip or ensurepip.
const PIP = "pip==26.3.1";
const KEYLESS_BINDINGS = 50;

const extension = fileURLToPath(new URL("..", import.meta.url));
const project = join(extension, "..", "..");
const staged = join(extension, "dist", "package");
const server = join(staged, "server");

function uv(options, ...last) {
  const args = ["--quiet", ...options.split(" "), ...last];
  return execFileSync("uv", args, { cwd: project, stdio: ["ignore", "pipe", "inherit"] });
}

function bundleServer() {
  uv("build --wheel --no-create-gitignore --out-dir", server);
  uv(`tool run --from ${PIP} pip download --quiet --no-deps ${PIP} --dest`, server);
  // sqlite-utils asks for pip only to install its own plugins.
  const exportPins = "export --frozen --no-dev --no-emit-project --no-emit-package pip --no-header";
  writeFileSync(join(server, "core.txt"), uv(exportPins));
  writeFileSync(join(server, "neural.txt"), uv(`${exportPins} --extra neural`));
  copyFileSync(join(project, "LICENSE"), join(server, "LICENSE"));
  copyFileSync(join(project, "nextword_lsp", "data", "DATA_CARD.md"), join(server, "DATA_CARD.md"));

  const wheel = findInServer("nextword_lsp-");
  const pip = findInServer("pip-");
  const ids = { core: digest(wheel, "core.txt"), neural: digest(wheel, "neural.txt") };
  writeFileSync(join(server, "bundle.json"), JSON.stringify({ ids, wheel, pip }));
}

function findInServer(start) {
  return readdirSync(server).find((name) => name.startsWith(start));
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
  if (!page.includes(`server/${findInServer("nextword_lsp-")}`))
    throw new Error("README.md names another wheel.");
  writeFileSync(join(staged, "README.md"), page.replace(/^!\[.*\s+/m, ""));
  copyFileSync(join(extension, "icon.png"), join(staged, "icon.png"));
}

rmSync(staged, { recursive: true, force: true });
bundleServer();
stageManifest();
stagePage();
// All that is staged is packed, and vsce wants to be told so.
writeFileSync(join(staged, ".vscodeignore"), "");
await build({
  entryPoints: [join(extension, "src", "extension.ts")],
  outfile: join(staged, "extension.js"),
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
await createVSIX({
  cwd: staged,
  packagePath: join(extension, "nextword.vsix"),
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
