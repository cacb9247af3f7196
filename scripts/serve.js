// A static file server on the loopback interface. It adds no header that a plain host would not.
import { once } from "node:events";
import http from "node:http";
import sirv from "sirv";

/**
 * @param {string} folder
 * @param {number} [port] By default, any free one.
 * @param {(response: http.ServerResponse) => boolean} [intercept] True if it dealt with a request.
 * @returns {Promise<{url: string, close: () => void}>} The URL ends with a slash.
 */
export async function serve(folder, port = 0, intercept) {
  const files = sirv(folder, { dev: true, etag: true });
  const server = http.createServer((request, reply) => intercept?.(reply) || files(request, reply));
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${address.port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
