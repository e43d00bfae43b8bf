// Serves the built demo page to this machine alone.

import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

/** @param {number} port 0 takes any free one. */
export async function serve(port) {
  const server = createServer(sirv(fileURLToPath(new URL("site", import.meta.url))));
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, url: `http://127.0.0.1:${address.port}/` };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log((await serve(8000)).url);
