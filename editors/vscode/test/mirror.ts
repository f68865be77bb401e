/** Servers on this machine that stand in for a mirror of Pythons, a package index or a proxy. */

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener, ServerResponse, STATUS_CODES } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { PYTHON } from "./e2e/machine";

// Packs the Python that runs it as uv's own are packed, and prints its entry for uv's list of downloads.
const PACK_PYTHON = `
import json, os, platform, sys, sysconfig, tarfile
major, minor, patch = sys.version_info[:3]
name = f"python{major}.{minor}"
unneeded = {"site-packages", "__pycache__", "test", "idlelib", "ensurepip"}
def keep(info):
    last = os.path.basename(info.name)
    return None if last in unneeded or last.startswith("config-") else info
with tarfile.open(sys.argv[1], "w:gz", compresslevel=1, dereference=True) as archive:
    archive.add(sys.executable, f"python/bin/{name}")
    archive.add(sysconfig.get_path("stdlib"), f"python/lib/{name}", filter=keep)
arch = {"family": platform.machine(), "variant": None}
print(json.dumps(dict(name="cpython", arch=arch, os="linux", libc="gnu", major=major, minor=minor, patch=patch)))
`;

/** Returns the server's address. It does not keep the tests from ending. */
export async function serve(respond: RequestListener): Promise<string> {
  const server = createServer(respond).listen(0, "127.0.0.1").unref();
  server.on("connect", (request) => respond(request, new ServerResponse(request)));
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A proxy that answers every request, and every tunnel, with this status. */
export function refusingProxy(status: number): Promise<string> {
  return serve(({ socket }) => {
    socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nContent-Length: 0\r\n\r\n`);
  });
}

/** Serves over TLS, with a certificate that nothing trusts. Returns the address, and the certificate's file. */
export async function serveSecurely(folder: string, respond: RequestListener) {
  const [key, certificate] = [join(folder, "key.pem"), join(folder, "certificate.pem")];
  const options =
    "req -x509 -newkey rsa:2048 -nodes -subj /CN=mirror -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
  execFileSync("openssl", [...options.split(" "), "-keyout", key, "-out", certificate], { stdio: "pipe" });
  const server = createSecureServer({ key: readFileSync(key), cert: readFileSync(certificate) }, respond);
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { address: `https://127.0.0.1:${(server.address() as AddressInfo).port}`, certificate };
}

/** A mirror with one Python. `env` points uv to it, and nothing is served while it `isDown`. */
export async function mirrorPython(folder: string) {
  const [path, list] = [join(folder, "python.tar.gz"), join(folder, "pythons.json")];
  const entry = JSON.parse(execFileSync(PYTHON, ["-c", PACK_PYTHON, path], { encoding: "utf8" }));
  const archive = readFileSync(path);
  const mirror = { env: { UV_PYTHON_DOWNLOADS_JSON_URL: list }, archive: path, isDown: false, downloads: 0 };
  const address = await serve((request, response) => {
    if (mirror.isDown) return void request.socket.destroy();
    mirror.downloads += 1;
    response.end(archive);
  });
  const sha256 = createHash("sha256").update(archive).digest("hex");
  writeFileSync(list, JSON.stringify({ python: { ...entry, url: `${address}/python.tar.gz`, sha256 } }));
  return mirror;
}
