// Compressed builds under Node: the module with its WebAssembly decoder.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openPacks, parseCatalog, readRpack } from "../../crates/lazy-packs/web/lysa-packs.js";
import { ROOT, SMALL_BALLAST, cook, load, rpack, scratch, serve } from "./support.js";

const folder = scratch(SMALL_BALLAST);
// A model's blocks, vertices and indices each pass through a filter of their own.
cpSync(join(ROOT, "fixtures/demo/res/models/courtyard.glb"), join(folder, "assets/castle/courtyard.glb"));
writeFileSync(join(folder, "assets/forest/vide é.txt"), "");
cook(folder, "plain");
const expected = readRpack(new Uint8Array(readFileSync(join(folder, "plain/game.rpack"))));

/** @param {import("./support.js").Packs} packs */
function assertHasEveryByte(packs) {
  assert.ok(expected.some(({ path }) => path === "castle/courtyard.assets"));
  // All are read before any is compared, as each must outlive the reads after it.
  const found = expected.map(({ path }) => packs.read(path));
  expected.forEach(({ path, data }, n) => assert.equal(Buffer.compare(found[n], data), 0, path));
}

for (const [flag, damage] of Object.entries({ "--compress": /DamagedFrame/, "--lysa-zstd": /DamagedData|Compressed/ })) {
  const [lazy, eager] = [`lazy${flag}`, `eager${flag}`];
  cook(folder, lazy, "--lazy", flag);
  cook(folder, eager, flag);
  rpack(folder, "web-module", "--decoder", eager);

  test(`a lazy build with ${flag} gives every byte, and loads the decoder once`, async (t) => {
    const { url, asked } = await serve(t, join(folder, lazy));
    const packs = await openPacks({ url });
    for (const { name } of parseCatalog(readFileSync(join(folder, lazy, "packs.json"))).packs) {
      assert.equal((await load(packs, name)).state, "ready", name);
    }
    assertHasEveryByte(packs);
    assert.deepEqual(asked.filter((path) => path.endsWith(".wasm")), ["/lysa-packs.wasm"]);
  });

  test(`an eager build with ${flag} gives every byte`, async (t) => {
    assertHasEveryByte(await openPacks(await serve(t, join(folder, eager))));
  });

  test(`with ${flag}, a cut pack is refused and a damaged file is named`, async (t) => {
    const { url, mischiefs } = await serve(t, join(folder, eager));
    mischiefs.push((body, response) => response.end(body.subarray(0, body.length / 2)));
    await assert.rejects(openPacks({ url }), { kind: /CutOff|PastEnd/, message: /cut off/ });

    mischiefs.push((body, response) => response.end(body.with(body.length >> 1, ~body[body.length >> 1])));
    const packs = await openPacks({ url });
    assert.throws(() => packs.read("castle/courtyard.assets"), { kind: damage, message: /^castle.courtyard.assets: / });
    assert.ok(packs.read("boot/story.txt").length > 0);
  });
}

test("a decoder that is missing or is no WebAssembly is named", async (t) => {
  const { url, mischiefs } = await serve(t, join(folder, "eager--compress"));
  for (const status of [404, 200]) {
    mischiefs.push((body, response) => response.end(body), (_, response) => response.writeHead(status).end("<html>"));
    await assert.rejects(openPacks({ url }), { name: "PackError", message: /lysa-packs.wasm.*web-module --decoder/ });
  }
});
