// Runs a port over the contract's files and compares what it says with what is expected.
//
//   node ports/check.js                          the JavaScript module of lysa-lazy-packs
//   node ports/check.js PROGRAM SUFFIX...        PROGRAM FILE must print the file's JSON

import { deepStrictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { PackError, parseCatalog, readRpack } from "../crates/lazy-packs/web/lysa-packs.js";

const CONTRACT = fileURLToPath(new URL("../fixtures/contract", import.meta.url));

/** @param {string} path @returns {unknown} */
function readWithModule(path) {
  const bytes = new Uint8Array(readFileSync(path));
  try {
    if (path.endsWith(".packs.json")) return { packs: parseCatalog(bytes).packs };
    const entries = readRpack(bytes).map(({ path, offset, crc32, data }) => {
      return { path, offset, crc32, data: Buffer.from(data).toString("hex") };
    });
    return { entries };
  } catch (error) {
    if (error instanceof PackError) return { error: error.kind };
    throw error;
  }
}

/** @param {(path: string) => unknown} read @param {string} suffix @returns {boolean} */
function passes(read, suffix) {
  const all = readdirSync(CONTRACT, { recursive: true, encoding: "utf8" });
  const files = all.filter((name) => name.endsWith(suffix)).sort();
  const failed = files.filter((name) => {
    const path = join(CONTRACT, name);
    try {
      deepStrictEqual(read(path), JSON.parse(readFileSync(`${path}.expected.json`, "utf8")));
      return false;
    } catch (error) {
      console.error(`${name}: ${error}`);
      return true;
    }
  });
  console.log(`${suffix}: ${files.length - failed.length} of ${files.length} files pass`);
  return files.length > 0 && failed.length === 0;
}

const [program, ...suffixes] = process.argv.slice(2);
/** @type {(path: string) => unknown} */
const readWithProgram = (path) => JSON.parse(execFileSync(program, [path], { encoding: "utf8" }));
const results = program
  ? suffixes.map((suffix) => passes(readWithProgram, suffix))
  : [".rpack", ".packs.json"].map((suffix) => passes(readWithModule, suffix));
process.exitCode = results.length > 0 && results.every(Boolean) ? 0 : 1;
