// Where a project is kept. One that came with a link stays in the address, so that opening a link
// never replaces the user's own.

import { Base64 } from "js-base64";
import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import type { Project } from "../engine/mdspiral_web.js";

const KEY = "mdspiral-project";
const LINK_PREFIX = "#project=";
const MAX_PROJECT_BYTES = 1 << 20;

export const isFromLink = location.hash.startsWith(LINK_PREFIX);

/** The project's JSON, if there is one. */
export function storedProject(): string | undefined {
  if (!isFromLink) return localStorage.getItem(KEY) ?? undefined;
  const packed = Base64.toUint8Array(location.hash.slice(LINK_PREFIX.length));
  return strFromU8(inflateSync(packed, { out: new Uint8Array(MAX_PROJECT_BYTES) }));
}

export function storeProject(project: Project): void {
  if (isFromLink) history.replaceState(null, "", linkTo(project));
  else localStorage.setItem(KEY, JSON.stringify(project));
}

/** What follows a `#` is never sent to a server. */
export function linkTo(project: Project): string {
  const packed = deflateSync(strToU8(JSON.stringify(project)));
  return new URL(LINK_PREFIX + Base64.fromUint8Array(packed, true), location.href).href;
}
