/** A static file server for the built site, on loopback only. */

import { readFile, realpath } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, sep } from "node:path";

const LOOPBACK = "127.0.0.1";

const MEDIA_TYPES: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".mjs": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".toml": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

export interface Server {
  /** The address of the folder, with a final slash. */
  url: string;
  close(): Promise<void>;
}

/** Serves the files under `root`. Port 0 takes any free port. */
export async function serve(root: string, port = 0): Promise<Server> {
  const folder = await realpath(root);
  const server = createServer((request, response) => void answer(folder, request, response));
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(port, LOOPBACK, resolve));
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function answer(folder: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method !== "GET" && request.method !== "HEAD") {
    response.writeHead(405, { Allow: "GET, HEAD" }).end();
    return;
  }
  const file = await find(folder, request.url ?? "/").catch(() => undefined);
  if (!file) {
    response.writeHead(404, { "Content-Type": "text/plain" }).end("Not found\n");
    return;
  }
  response.writeHead(200, {
    // Sandboxed frames and other sites' pages fetch the module across origins. The site holds nothing private.
    "Access-Control-Allow-Origin": "*",
    "Cache-Control": "no-cache",
    "Content-Length": file.body.length,
    "Content-Type": MEDIA_TYPES[extname(file.path)] ?? "application/octet-stream",
    "X-Content-Type-Options": "nosniff",
  });
  response.end(file.body);
}

/** The file that `url` names, unless it lies outside `folder` once links are followed. */
async function find(folder: string, url: string): Promise<{ path: string; body: Buffer } | undefined> {
  const name = decodeURIComponent(new URL(url, `http://${LOOPBACK}`).pathname);
  const path = await realpath(join(folder, name, name.endsWith("/") ? "index.html" : ""));
  return path.startsWith(folder + sep) ? { path, body: await readFile(path) } : undefined;
}
