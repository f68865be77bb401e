/** Describes the machine that the extension runs on, which in a remote window is the remote one. */

import { existsSync } from "node:fs";
import { release } from "node:os";

export interface Host {
  /** VS Code's name for the system and the processor, such as `linux-x64`. */
  target: string;
  /** The kernel's version. */
  release: string;
}

// For each target that has a package of its own, a uv request for the Pythons that ONNX Runtime is built for.
// Windows on Arm runs an x64 Python, for which more libraries are built.
const PYTHONS: Record<string, string> = {
  "win32-x64": "cpython->=3.11,<3.15-windows-x86_64",
  "win32-arm64": "cpython->=3.11,<3.15-windows-x86_64",
  "darwin-x64": "cpython>=3.11,<3.14",
  "darwin-arm64": "cpython->=3.11,<3.15-macos-aarch64",
  "linux-x64": "cpython>=3.11,<3.15",
  "linux-arm64": "cpython>=3.11,<3.15",
};
const ELSEWHERE = "cpython>=3.11,<3.15";
// The last ONNX Runtime for macOS 13, whose kernel is Darwin 22, has no build for Python 3.14.
const MACOS_13_ON_ARM = "cpython->=3.11,<3.14-macos-aarch64";

export function thisHost(): Host {
  // Alpine has another C library, so programs for other Linux systems do not run on it.
  const system = existsSync("/etc/alpine-release") ? "alpine" : process.platform;
  return { target: `${system}-${process.arch}`, release: release() };
}

export function pythonRequest({ target, release }: Host): string {
  if (target === "darwin-arm64" && release.startsWith("22.")) return MACOS_13_ON_ARM;
  return PYTHONS[target] ?? ELSEWHERE;
}

/** The file name of the package that brings uv for this machine, if there is one. */
export function packageFor({ target }: Host): string | undefined {
  return target in PYTHONS ? `nextword-${target}.vsix` : undefined;
}
