// Cooks small games and serves them on the loopback interface.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { setImmediate } from "node:timers/promises";

export const ROOT = join(import.meta.dirname, "../..");

/** Large enough to take several updates, and of a length that leaves base64 padding. */
export const BALLAST = Uint8Array.from({ length: 5_000_001 }, (_, n) => (n * n) % 251);

/** Two frames of a compressed pack. A debug build takes long to compress more. */
export const SMALL_BALLAST = BALLAST.slice(0, 300_000);

const MEDIA_TYPES = new Map([[".html", "text/html"], [".js", "text/javascript"], [".wasm", "application/wasm"]]);

/** A folder that goes when the tests end, with the demo's assets and the ballast in `assets`. */
export function scratch(ballast = BALLAST) {
  const folder = mkdtempSync(join(tmpdir(), "lysa-web-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  cpSync(join(ROOT, "web/demo/assets"), join(folder, "assets"), { recursive: true });
  writeFileSync(join(folder, "assets/castle/ballast.bin"), ballast);
  return folder;
}

/** @param {string} folder @param {string} output @param {string[]} flags */
export function cook(folder, output, ...flags) {
  rpack(folder, "cook", "assets", "-o", output, ...flags);
}

/** @param {string} folder @param {string[]} words */
export function rpack(folder, ...words) {
  execFileSync(process.env.RPACK ?? join(ROOT, "target/debug/rpack"), words, { cwd: folder, stdio: "pipe" });
}

/** @typedef {(body: Buffer, response: import("node:http").ServerResponse) => void} Mischief */

/**
 * Serves a folder until the test ends. Each of `mischiefs` takes over one answer.
 * @param {import("node:test").TestContext} test @param {string} folder
 */
export async function serve(test, folder) {
  /** @type {string[]} */
  const asked = [];
  /** @type {Mischief[]} */
  const mischiefs = [];
  const server = createServer((request, response) => {
    const path = new URL(request.url ?? "", "http://localhost").pathname;
    asked.push(path);
    try {
      const body = readFileSync(join(folder, path));
      response.setHeader("Content-Type", MEDIA_TYPES.get(extname(path)) ?? "application/octet-stream");
      response.setHeader("Cache-Control", "max-age=3600");
      (mischiefs.shift() ?? (() => response.end(body)))(body, response);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}`, asked, mischiefs };
}

/** @type {Mischief} */
export const corrupt = (body, response) => response.end(body.with(-1, ~body[body.length - 1]));

/** @typedef {Awaited<ReturnType<typeof import("lysa-packs").openPacks>>} Packs */

/** Asks for a pack, and runs frames until its callback has been called. */
export async function load(/** @type {Packs} */ packs, /** @type {string} */ name, retry = false) {
  /** @type {NonNullable<ReturnType<Packs["status"]>>[]} */
  const heard = [];
  packs[retry ? "retry" : "request"](name, (status) => heard.push(status));
  while (heard.length === 0) {
    await setImmediate();
    assert.equal(heard.length, 0, "a callback ran outside update");
    packs.update();
  }
  return heard[0];
}
