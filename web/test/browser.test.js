// The demo and the module in headless Chromium. Run web/demo/build.sh first.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { BALLAST, ROOT, SMALL_BALLAST, cook, corrupt, rpack, scratch, serve } from "./support.js";

const folder = scratch();
cpSync(join(ROOT, "target/web-demo/site"), join(folder, "site"), { recursive: true });
cook(folder, "site/packs", "--lazy");

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/** Runs in the page before its own scripts: notes each slice of base64 and the frame it falls in. */
function spyOnDecoding() {
  const spy = { frame: 0, slices: /** @type {number[][]} */ ([]) };
  const decode = atob;
  Object.assign(globalThis, {
    spy,
    atob: (/** @type {string} */ text) => spy.slices.push([spy.frame, text.length]) && decode(text),
  });
  requestAnimationFrame(function count() {
    spy.frame++;
    requestAnimationFrame(count);
  });
}

/** @param {import("node:test").TestContext} t @param {string} url */
async function visit(t, url) {
  const page = await browser.newPage();
  /** @type {Error[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  t.after(() => page.close().then(() => assert.deepEqual(errors, [])));
  await page.addInitScript(spyOnDecoding);
  await page.goto(url);
  return {
    page,
    /** @param {string} level @param {string} text */
    sees: (level, text) => page.locator(`#${level} p`, { hasText: text }).waitFor(),
    /** @returns {Promise<number[][]>} The slices since the last call. */
    takeSlices: () => page.evaluate("spy.slices.splice(0)"),
  };
}

test("the Rust game fetches a pack only on request, with a loading bar", async (t) => {
  const { url, asked, mischiefs } = await serve(t, join(folder, "site"));
  const { page, sees } = await visit(t, `${url}/index.html`);
  const packsAsked = () => asked.filter((path) => path.endsWith(".data"));
  await sees("boot", "A signpost");
  await sees("forest", 'in the pack "forest"');
  assert.deepEqual(packsAsked(), ["/packs/boot.data"]);

  let sendTheRest = () => {};
  mischiefs.push((body, response) => {
    response.write(body.subarray(0, body.length / 2));
    sendTheRest = () => void response.end(body.subarray(body.length / 2));
  });
  await page.click("#castle button");
  await page.waitForFunction("Math.abs(document.querySelector('#castle progress').value - 0.5) < 0.01");
  sendTheRest();
  await sees("castle", "The gate is open");
  await page.waitForFunction("document.querySelector('#castle img').naturalWidth > 0");
  assert.deepEqual(packsAsked(), ["/packs/boot.data", "/packs/castle.data"]);
});

test("the Rust game hears of failures, and a retry goes past the browser's cache", async (t) => {
  const { url, mischiefs } = await serve(t, join(folder, "site"));
  const { page, sees } = await visit(t, `${url}/index.html`);
  await sees("boot", "A signpost");
  mischiefs.push((_, response) => response.writeHead(503).end(), corrupt);
  for (const outcome of ["HTTP status 503", "SHA-256", "Three firs"]) {
    await page.click("#forest button");
    await sees("forest", outcome);
  }
});

test("as one page, the Rust game downloads nothing and decodes a pack in slices on request", async (t) => {
  cook(folder, "single", "--html", "site/index.html");
  const { url, asked } = await serve(t, join(folder, "single"));
  const { page, sees, takeSlices } = await visit(t, `${url}/index.html`);
  await sees("forest", 'in the pack "forest"');
  assert.ok((await takeSlices()).every(([, length]) => length < 4000), "only boot may be decoded");

  await page.click("#castle button");
  await sees("castle", "The gate is open");
  assert.ok(new Set((await takeSlices()).map(([frame]) => frame)).size >= 3);
  assert.deepEqual(asked, ["/index.html"]);
});

test("as one eager page, opened from disk, the Rust game has every level at once", async (t) => {
  cook(folder, "eager", "--html", "site/index.html", "--eager");
  const { sees } = await visit(t, pathToFileURL(join(folder, "eager/index.html")).href);
  await sees("forest", "Three firs");
});

const JAVASCRIPT_GAME = `<!doctype html><link rel="icon" href="data:,"><section id="game"><p></p></section>
<script type="module">
  import { openPacks } from "./lysa-packs.js";
  const packs = await openPacks({ url: "packs" });
  spy.slices.length = 0;
  const show = (text) => document.querySelector("p").append(text);
  packs.request("castle", () => show(packs.read("castle/ballast.bin").reduce((sum, byte) => sum + byte)));
  for (let hurry = 0; hurry < 9; hurry++) packs.update();
  show(spy.slices.length + " early slices; sum ");
  requestAnimationFrame(function frame() { packs.update(); requestAnimationFrame(frame); });
</script>`;

test("one JavaScript game runs in both forms, and decodes nothing before its first frame", async (t) => {
  writeFileSync(join(folder, "site/game.html"), JAVASCRIPT_GAME);
  cook(folder, "script", "--html", "site/game.html");
  const { url } = await serve(t, folder);
  for (const form of ["site", "script"]) {
    const { sees } = await visit(t, `${url}/${form}/game.html`);
    await sees("game", `0 early slices; sum ${BALLAST.reduce((sum, byte) => sum + byte)}`);
  }
});

for (const flag of ["--compress", "--lysa-zstd"]) {
  test(`with ${flag}, both games run from separate files and from one page, lazy or eager`, async (t) => {
    const [folder, site] = [scratch(SMALL_BALLAST), "site"];
    cpSync(join(ROOT, "target/web-demo/site"), join(folder, site), { recursive: true });
    writeFileSync(join(folder, site, "game.html"), JAVASCRIPT_GAME);
    const { url, asked } = await serve(t, folder);
    for (const isLazy of [true, false]) {
      const single = isLazy ? "lazy" : "eager";
      const cookPage = (/** @type {string} */ page) =>
        cook(folder, single, flag, "--html", `${site}/${page}`, ...(isLazy ? [] : ["--eager"]));
      cook(folder, `${site}/packs`, flag, ...(isLazy ? ["--lazy"] : []));
      if (!isLazy) rpack(folder, "web-module", "--decoder", `${site}/packs`);
      for (const form of [site, single]) {
        if (form === single) cookPage("game.html");
        const script = await visit(t, `${url}/${form}/game.html`);
        await script.sees("game", String(SMALL_BALLAST.reduce((sum, byte) => sum + byte)));

        if (form === single) cookPage("index.html");
        const { page, sees } = await visit(t, `${url}/${form}/index.html`);
        await sees("boot", "A signpost");
        await page.click("#castle button");
        await sees("castle", "The gate is open");
      }
    }
    const decoders = asked.filter((path) => path.endsWith("lysa-packs.wasm"));
    assert.deepEqual(decoders, Array(2).fill(`/${site}/packs/lysa-packs.wasm`), "only the JavaScript game needs it");
  });
}
