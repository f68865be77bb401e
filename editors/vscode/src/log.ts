import { window } from "vscode";

/** The output channel "nextword", shared by the extension, the installer and the server. */
export const log = window.createOutputChannel("nextword", { log: true });
