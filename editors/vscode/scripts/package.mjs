// Packs nextword.vsix. server/ gets all that src/environment.ts needs to install the server.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

// Debian and Ubuntu ship Python without pip or ensurepip.
const PIP = "pip==26.3.1";

const extension = fileURLToPath(new URL("..", import.meta.url));
const project = join(extension, "..", "..");
const server = join(extension, "server");

function uv(options, ...last) {
  const args = ["--quiet", ...options.split(" "), ...last];
  return execFileSync("uv", args, { cwd: project, stdio: ["ignore", "pipe", "inherit"] });
}

function bundleServer() {
  rmSync(server, { recursive: true, force: true });
  uv("build --wheel --no-create-gitignore --out-dir", server);
  uv(`tool run --from ${PIP} pip download --quiet --no-deps ${PIP} --dest`, server);
  // sqlite-utils asks for pip only to install its own plugins.
  const pins = uv("export --frozen --no-dev --no-emit-project --no-emit-package pip --no-header");
  writeFileSync(join(server, "requirements.txt"), pins);
  copyFileSync(join(project, "LICENSE"), join(server, "LICENSE"));
  copyFileSync(join(project, "nextword_lsp", "data", "DATA_CARD.md"), join(server, "DATA_CARD.md"));

  const names = readdirSync(server);
  const wheel = names.find((name) => name.startsWith("nextword_lsp-"));
  const pip = names.find((name) => name.startsWith("pip-"));
  const hash = createHash("sha256").update(readFileSync(join(server, wheel)));
  const id = hash.update(pins).digest("hex").slice(0, 12);
  writeFileSync(join(server, "bundle.json"), JSON.stringify({ id, wheel, pip }));
}

bundleServer();
await build({
  entryPoints: [join(extension, "src", "extension.ts")],
  outfile: join(extension, "dist", "extension.js"),
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
// VS Code's page for an extension shows images only from the web, so there the transcript stands alone.
const page = readFileSync(join(extension, "README.md"), "utf8").replace(/^!\[.*\s+/m, "");
writeFileSync(join(extension, "dist", "README.md"), page);
await createVSIX({
  cwd: extension,
  packagePath: join(extension, "nextword.vsix"),
  dependencies: false,
  allowMissingRepository: true,
  readmePath: "dist/README.md",
  skipLicense: true,
});
