/** Finds the cause of a failed install. pip's last line is no guide: with no connection, it blames a library. */

import { ProgramError } from "./programs";

/** Each with the words by which pip and uv give it away. The first that applies is told. */
const CAUSES = [
  {
    name: "disk",
    sign: /No space left on device|not enough space on the disk/i,
    advice: "The disk is full, so the libraries could not be installed.",
  },
  {
    name: "certificate",
    sign: /CERTIFICATE_VERIFY_FAILED|ssl certificate|ssl-verification-failed|invalid peer certificate/i,
    advice:
      "The package index's certificate is not trusted, so the libraries could not be downloaded. Behind a company's proxy, set SSL_CERT_FILE and PIP_CERT to its certificate.",
  },
  {
    name: "connection",
    sign: /connection broken by|connection-(failed|timeout)|error sending request|timed out/i,
    advice:
      "There is no connection to the package index, so the libraries could not be downloaded. Go online and try again; afterwards nextword works offline.",
  },
  {
    name: "wheels",
    sign: /No matching distribution|no usable wheels|no wheels with a matching|have a source distribution or wheel/i,
    advice:
      "The libraries have no build (wheel) for any Python on this machine. Install uv or a 64-bit Python 3.13, and try again.",
  },
] as const;

type Cause = (typeof CAUSES)[number];

export class InstallError extends Error {
  constructor(
    message: string,
    readonly lacksWheels = false,
  ) {
    super(message);
  }
}

/** The failures of one install's attempts. */
export class Failures {
  private readonly causes = new Set<Cause | undefined>();
  private lastMessage = "";

  add(error: unknown): void {
    const output = error instanceof ProgramError ? error.output : String(error);
    this.causes.add(CAUSES.find(({ sign }) => sign.test(output)));
    this.lastMessage = error instanceof Error ? error.message : output;
  }

  get lacksWheels(): boolean {
    return this.cause?.name === "wheels";
  }

  /** No choice of Python would help. */
  get isMachineAtFault(): boolean {
    return this.cause !== undefined && !this.lacksWheels;
  }

  explain(): InstallError {
    if (this.cause) return new InstallError(this.cause.advice, this.lacksWheels);
    if (this.lastMessage) return new InstallError(`The install failed with: ${this.lastMessage}`);
    return new InstallError("Install Python 3.11 or newer, or uv, and then try again.");
  }

  private get cause(): Cause | undefined {
    return CAUSES.find((cause) => this.causes.has(cause));
  }
}
