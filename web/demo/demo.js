// Starts the Rust game, gives it the packs, and shows what it says.

import { wasmImports } from "lysa-packs";

/** @typedef {{ memory: WebAssembly.Memory, start(): void, frame(): void, enter(level: number): void }} Game */

const panels = [...document.querySelectorAll("section")];

/** @type {(level: number, element: string, property: object) => void} */
const set = (level, element, property) => Object.assign(panels[level].querySelector(element) ?? {}, property);
/** @type {(at: number, length: number) => string} */
const text = (at, length) => new TextDecoder().decode(new Uint8Array(game.memory.buffer, at, length));

/** @type {Record<string, (level: number, first: number, second: number) => void>} */
const demo = {
  show_progress: (level, value) => set(level, "progress", { value }),
  set_text: (level, at, length) => set(level, "p", { textContent: text(at, length) }),
  set_picture: (level, at, length) => {
    set(level, "img", { src: `data:image/svg+xml,${encodeURIComponent(text(at, length))}` });
  },
};

const wasm = fetch(document.getElementById("game")?.getAttribute("href") ?? "");
const imports = { demo, ...(await wasmImports(() => game.memory, { url: "packs" })) };
const { instance } = await WebAssembly.instantiateStreaming(wasm, imports);
/** @type {Game} */
const game = /** @type {Game} */ (instance.exports);

game.start();
panels.forEach((panel, level) => panel.querySelector("button")?.addEventListener("click", () => game.enter(level)));
requestAnimationFrame(function frame() {
  game.frame();
  requestAnimationFrame(frame);
});
