import { window } from "vscode";

export const log = window.createOutputChannel("nextword", { log: true });
