// The module's readers and its request API, under Node.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { PackError, openPacks, parseCatalog, readRpack } from "../../crates/lazy-packs/web/lysa-packs.js";
import { BALLAST, ROOT, cook, corrupt, load, scratch, serve } from "./support.js";

const folder = scratch();
cook(folder, "lazy", "--lazy");
cook(folder, "eager");

/** @param {() => unknown} read */
function kindOf(read) {
  try {
    read();
    return "valid";
  } catch (error) {
    assert.ok(error instanceof PackError, String(error));
    return error.kind;
  }
}

test("catalog errors have the Rust parser's kinds", () => {
  const { valid, edits } = JSON.parse(readFileSync(join(ROOT, "crates/lazy-packs/tests/catalog-cases.json"), "utf8"));
  for (const [from, to, expected] of edits) {
    assert.equal(kindOf(() => parseCatalog(Buffer.from(valid.replace(from, to)))), expected, to);
  }
});

test("an .rpack reads at any alignment, and every cut or damaged directory is refused", () => {
  const pack = new Uint8Array(readFileSync(join(folder, "lazy/forest.data")));
  for (let shift = 0; shift < 16; shift++) {
    const entries = readRpack(new Uint8Array([...new Uint8Array(shift), ...pack]).subarray(shift));
    assert.deepEqual(entries.map(({ path }) => path), ["forest/picture.svg", "forest/story.txt"]);
    for (const { path, data } of entries) assert.ok(readFileSync(join(folder, "assets", path)).equals(data));
  }
  const checkedLength = 14 + 2 * 272 + 32 + 2 * 8;
  for (let at = 0; at < pack.length; at++) {
    assert.match(kindOf(() => readRpack(pack.slice(0, at))), /CutOff|PastEnd/);
    const isCount = at >= 10 && at < 14;
    const kind = kindOf(() => readRpack(pack.with(at, pack[at] ^ 0x10)));
    if (!isCount) assert.equal(kind === "valid", at >= checkedLength, `byte ${at}`);
  }
});

test("packs load on request, one at a time in order, and duplicates merge", async (t) => {
  const { url, asked } = await serve(t, join(folder, "lazy"));
  const packs = await openPacks({ url });
  packs.update();
  assert.deepEqual(asked, ["/packs.json", "/boot.data"]);
  assert.equal(packs.status("castle")?.state, "idle");
  assert.throws(() => packs.read("castle/story.txt"), { kind: "NotLoaded", message: /"castle"/ });
  assert.throws(() => packs.read("castle/none.txt"), { kind: "NotFound" });
  assert.throws(() => packs.request("cellar"), { kind: "UnknownPack" });

  /** @type {unknown[]} */
  const others = [];
  packs.request("castle", () => others.push(packs.status("forest")?.state));
  packs.request("forest");
  packs.request("castle", () => others.push(packs.status("game")?.state));
  assert.equal((await load(packs, "game")).state, "ready");
  assert.deepEqual(others, ["queued", "queued"]);
  assert.deepEqual(asked.slice(2), ["/castle.data", "/forest.data", "/game.data"]);
  assert.equal(Buffer.compare(packs.read("app://castle/ballast.bin"), BALLAST), 0);
});

/** @type {[string, string, import("./support.js").Mischief][]} */
const MISCHIEFS = [
  ["drops", "Fetch", (body, response) => response.write(body.subarray(0, 9), () => response.destroy())],
  ["stalls", "Fetch", (body, response) => response.write(body.subarray(0, 9))],
  ["fails", "Fetch", (_, response) => response.writeHead(503).end()],
  ["truncates", "WrongSize", (body, response) => response.end(body.subarray(0, 9))],
  ["overruns", "WrongSize", (body, response) => response.end(Buffer.concat([body, body]))],
  ["corrupts", "WrongHash", corrupt],
];

for (const [verb, kind, mischief] of MISCHIEFS) {
  test(`a server that ${verb} fails the pack until it is retried`, async (t) => {
    const { url, mischiefs } = await serve(t, join(folder, "lazy"));
    const packs = await openPacks({ url, timeout: verb === "stalls" ? 2000 : 60_000 });
    mischiefs.push(mischief);
    assert.equal((await load(packs, "forest")).error?.kind, kind);
    assert.equal((await load(packs, "forest")).state, "failed");
    assert.throws(() => packs.read("forest/story.txt"), { kind: "NotLoaded" });
    assert.equal((await load(packs, "forest", true)).state, "ready");
  });
}

test("a server that sends without end is given up", async (t) => {
  const { url, mischiefs } = await serve(t, join(folder, "lazy"));
  /** @type {import("./support.js").Mischief} */
  const endless = (_, response) => response.on("drain", () => response.write(BALLAST)).write(BALLAST);
  mischiefs.push(endless);
  await assert.rejects(openPacks({ url }), { kind: "TooLarge", message: /packs.json .* 128 MiB/ });
  mischiefs.push((body, response) => response.end(body), endless, endless);
  await assert.rejects(openPacks({ url }), { kind: "WrongSize", message: /boot.data/ });
});

test("in an eager build every name is ready, but callbacks wait for update", async (t) => {
  const packs = await openPacks(await serve(t, join(folder, "eager")));
  assert.equal(packs.status("anything")?.state, "ready");
  assert.equal((await load(packs, "anything")).state, "ready");
  assert.equal(packs.read("castle/ballast.bin").length, BALLAST.length);
});

test("hashes are checked where the browser withholds crypto.subtle", async (t) => {
  t.mock.getter(globalThis, "crypto", () => ({}));
  const other = scratch();
  // These lengths put the hash's padding on each side of a block's end.
  for (const length of [7, 8, 16, 23, 24, 39, 40, 55, 56]) {
    writeFileSync(join(other, "assets/boot/story.txt"), "x".repeat(length));
    cook(other, "lazy", "--lazy");
    assert.equal((await openPacks(await serve(t, join(other, "lazy")))).read("boot/story.txt").length, length);
  }
  const { url, mischiefs } = await serve(t, join(folder, "lazy"));
  const packs = await openPacks({ url });
  mischiefs.push(corrupt);
  assert.equal((await load(packs, "castle")).error?.kind, "WrongHash");
  assert.equal((await load(packs, "castle", true)).state, "ready");
});

test("a gzipped answer is decoded, and an endless timeout is none", async (t) => {
  const { url, mischiefs } = await serve(t, join(folder, "lazy"));
  /** @type {import("./support.js").Mischief} */
  const slowGzip = (body, response) => setTimeout(() => response.setHeader("Content-Encoding", "gzip").end(gzipSync(body)), 20);
  for (const timeout of [Infinity, 2 ** 31]) {
    mischiefs.push(slowGzip, slowGzip, slowGzip);
    assert.equal((await load(await openPacks({ url, timeout }), "forest")).state, "ready");
  }
});

test("a damaged boot pack is fetched once more", async (t) => {
  const { url, asked, mischiefs } = await serve(t, join(folder, "lazy"));
  mischiefs.push((body, response) => response.end(body), corrupt);
  assert.ok((await openPacks({ url })).read("boot/story.txt").length > 0);
  assert.deepEqual(asked, ["/packs.json", "/boot.data", "/boot.data"]);
});

test("an eager pack, which no hash covers, serves no damaged file", async (t) => {
  const { url, mischiefs } = await serve(t, join(folder, "eager"));
  mischiefs.push(corrupt);
  const packs = await openPacks({ url });
  assert.throws(() => packs.read("forest/story.txt"), { kind: "DamagedData", message: /^forest.story.txt: / });
  assert.equal(packs.read("castle/ballast.bin").length, BALLAST.length);
});
