// Fetches another of the sandbox's files, to put it into the text.

import { addressOf } from "../files.js";
import { workspace } from "../socket.js";
import { Complaint } from "./status.js";

/** Resolves to null if there is no such file. */
export async function readFile(opening, name) {
  const fetched = opening.whenSaved().then(() => fetch(addressOf(opening.resolve(name))));
  const late = new Promise((resolve) => setTimeout(resolve, 10_000));
  const response = await Promise.race([fetched, late]).catch(() => null);
  if (response?.status === 404) return null;
  if (!response?.ok) throw new Complaint(`"${name}" cannot be read while the server is out of reach`);
  const content = await response.arrayBuffer();
  if (content.byteLength > workspace.dataset.maxBytes) throw new Complaint(`"${name}" is too large for this editor`);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(content).replaceAll("\r\n", "\n");
  } catch {
    throw new Complaint(`"${name}": reading a file that is not UTF-8 text is not simulated here`);
  }
}
