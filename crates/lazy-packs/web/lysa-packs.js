// Loads a build of `rpack cook` in a browser, from separate files or from inside the page.
// One file with no dependencies, so that a game can copy it as it is. MIT OR Apache-2.0.
// Compressed packs need the decoder lysa-packs.wasm, which is loaded from beside them.
//
//   const packs = await openPacks();
//   packs.request("audio", (status) => status.state === "ready" && play(packs.read("audio/a.ogg")));
//   requestAnimationFrame(function frame() { packs.update(); requestAnimationFrame(frame); });

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** Every error of this module. Its `kind` is the name of the Rust reader's for the same fault. */
export class PackError extends Error {
  /** @param {string} kind @param {string} message */
  constructor(kind, message) {
    super(message);
    this.name = "PackError";
    this.kind = kind;
  }
}

/** @type {(holds: unknown, kind: string, message: string) => asserts holds} */
const ensure = (holds, kind, message) => {
  if (!holds) throw new PackError(kind, message);
};

// ---- .rpack ----

const [HEADER, RECORD, PATH, SEAL, SUMS] = [14, 272, 256, 32, 8];
const PATH_TEXT = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

/** @param {Uint8Array} bytes @param {number} [earlier] The CRC-32 of the bytes before these. */
function crc32(bytes, earlier = 0) {
  let crc = ~earlier;
  for (let at = 0; at < bytes.length; at++) crc = CRC_TABLE[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

/** Little-endian fields. A 64-bit one is rounded only where it is far past the end of any pack. */
class Fields {
  /** @param {Bytes} bytes */
  constructor(bytes) {
    this.length = bytes.length;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.part = (/** @type {number} */ at, /** @type {number} */ size) => bytes.subarray(at, at + size);
    this.u32 = (/** @type {number} */ at) => view.getUint32(at, true);
    this.u64 = (/** @type {number} */ at) => Number(view.getBigUint64(at, true));
  }

  /** @param {number} needed */
  need(needed) {
    ensure(needed <= this.length, "CutOff", `the .rpack needs ${needed} bytes and has ${this.length}`);
  }
}

/** @typedef {{ path: string, offset: number, size: number }} Extent */
/** @typedef {Extent & { crc32: number | null, data: Bytes }} Entry */

/**
 * Checks the directory of a plain .rpack and lists its entries in order, without copying their data.
 * @param {Bytes} bytes
 * @returns {Entry[]}
 */
export function readRpack(bytes) {
  const file = new Fields(bytes);
  const start = String.fromCharCode(...file.part(0, 6));
  ensure(start !== "\x89FRAME", "Framed", "the .rpack is compressed, so only openPacks can read it");
  ensure("LYPACK".startsWith(start), "NotAPack", "not an .rpack: it does not start with LYPACK");
  file.need(HEADER);
  ensure(file.u32(6) === 1, "UnsupportedVersion", `the .rpack is version ${file.u32(6)}, not 1`);
  const count = file.u32(10);
  const end = HEADER + count * RECORD;
  file.need(end);

  const records = Array.from({ length: count }, (_, n) => readRecord(file, HEADER + n * RECORD));
  const base = findOffsetBase(records, end, file.length);
  const sealVersion = readSealVersion(file, end);
  if (sealVersion === null) refuseLaterFormat(file, count, typeof base === "number");
  const checksums = sealVersion === 1 ? readChecksums(file, count, end) : [];
  if (typeof base !== "number") throw base;
  return records.map(({ path, offset, size }, n) => {
    offset += base;
    return { path, offset, size, crc32: checksums[n] ?? null, data: file.part(offset, size) };
  });
}

/** @param {Fields} file @param {number} at @returns {Extent} With an empty path if that is bad. */
function readRecord(file, at) {
  const extent = { offset: file.u64(at + PATH), size: file.u64(at + PATH + 8) };
  try {
    const length = Math.max(0, file.part(at, PATH).indexOf(0));
    return { path: PATH_TEXT.decode(file.part(at, length)), ...extent };
  } catch {
    return { path: "", ...extent };
  }
}

/**
 * What offsets count from: 0, or the directory's end where they tile the data from 0.
 * A fault is returned, not thrown, because a checksum may explain it better.
 * @param {Extent[]} records @param {number} end @param {number} length
 */
function findOffsetBase(records, end, length) {
  const bad = records.findIndex(({ path }) => !path);
  if (bad >= 0) return new PackError("BadPath", `entry ${bad} has no terminated UTF-8 path`);
  const filled = records.filter(({ size }) => size > 0).sort((a, b) => a.offset - b.offset);
  const last = records.reduce((last, { offset, size }) => Math.max(last, offset + size), 0);
  const tiled = filled.reduce((at, { offset, size }) => (offset === at ? at + size : NaN), 0);
  const base = filled.length > 0 && tiled === last && last + end >= length ? end : 0;
  if (filled.length > 0 && filled[0].offset + base < end) {
    return new PackError("InsideDirectory", `${filled[0].path} starts inside the directory`);
  }
  return last + base <= length ? base : new PackError("PastEnd", "an entry ends past the .rpack");
}

/** @param {Fields} file @param {number} at @returns {number | null} Null without a checksum block. */
function readSealVersion(file, at) {
  const isData = at > HEADER && [0, at].includes(file.u64(HEADER + PATH));
  if (isData || at + SEAL > file.length) return null;
  const hasMagic = String.fromCharCode(...file.part(at, 8)) === "LYPKSUMS";
  const crc = crc32(file.part(at + 8, 20), crc32(new TextEncoder().encode("LYPKSUMS")));
  ensure(hasMagic === (crc === file.u32(at + 28)), "DamagedChecksums", "the .rpack's checksum block is damaged");
  if (hasMagic) file.need(file.u64(at + 12));
  return hasMagic ? file.u32(at + 8) : null;
}

/** @param {Fields} file @param {number} count @param {number} at @returns {number[]} Of the data. */
function readChecksums(file, count, at) {
  const [table, damaged] = [at + SEAL, "the .rpack's checksum block is damaged"];
  file.need(table + count * SUMS);
  ensure(crc32(file.part(table, count * SUMS)) === file.u32(at + 24), "DamagedChecksums", damaged);
  if (crc32(file.part(0, at)) !== file.u32(at + 20)) {
    for (let n = 0; n < count; n++) {
      const isSound = crc32(file.part(HEADER + n * RECORD, RECORD)) === file.u32(table + n * SUMS);
      ensure(isSound, "DamagedRecord", `the directory record of entry ${n} fails its checksum`);
    }
    throw new PackError("DamagedChecksums", damaged);
  }
  return Array.from({ length: count }, (_, n) => file.u32(table + n * SUMS + 4));
}

/** @param {Fields} file @param {number} count @param {boolean} parsed */
function refuseLaterFormat(file, count, parsed) {
  if (count === 0 || file.length < HEADER + 281) return;
  const [offset, size, stored] = [0, 8, 16].map((field) => file.u64(HEADER + PATH + field));
  const isPlausible = [stored === size, stored <= file.length][file.part(HEADER + 280, 1)[0]];
  const ends = [281, 288].map((record) => HEADER + count * record);
  const isLater = isPlausible && (ends.includes(offset) || (!parsed && offset > ends[0]));
  ensure(!isLater, "LaterEntryFormat", "the .rpack has the 281-byte entries of later Lysa releases");
}

// ---- A pack of any layout ----

/** @typedef {[path: string, read: () => Bytes][]} Files */
/**
 * The exports of lysa-packs.wasm, which is the crate lysa-rpack behind one buffer.
 * @typedef {{ memory: WebAssembly.Memory } & Record<"reserve" | "open" | "read" | "buffer_start" | "buffer_length", (...numbers: number[]) => number>} Decoder
 */

/**
 * @param {Bytes} bytes @param {() => Promise<Decoder>} loadDecoder
 * @param {boolean} isChecked Whether a hash has vouched for every byte.
 * @returns {Promise<Files>}
 */
async function listFiles(bytes, loadDecoder, isChecked) {
  try {
    return readRpack(bytes).map((entry) => [entry.path, isChecked ? () => entry.data : checkedOnce(entry)]);
  } catch (error) {
    if (!(error instanceof PackError && ["Framed", "LaterEntryFormat"].includes(error.kind))) throw error;
    return listCompressed(bytes, await loadDecoder());
  }
}

/** @param {Entry} entry */
function checkedOnce({ path, crc32: expected, data }) {
  let isSound = expected === null;
  return () => {
    isSound ||= crc32(data) === expected;
    ensure(isSound, "DamagedData", `${path}: the data is damaged: it fails its checksum`);
    return data;
  };
}

/** The pack stays compressed, in the decoder's memory. @param {Bytes} bytes @param {Decoder} decoder @returns {Files} */
function listCompressed(bytes, decoder) {
  const buffer = () => new Uint8Array(decoder.memory.buffer, decoder.buffer_start() >>> 0, decoder.buffer_length() >>> 0);
  const check = (/** @type {number} */ answer, subject = "") => {
    if (answer >= 0) return answer;
    const [kind, ...words] = PATH_TEXT.decode(buffer()).split(" ");
    throw new PackError(kind, subject + words.join(" "));
  };
  check(decoder.reserve(bytes.length));
  buffer().set(bytes);
  const pack = check(decoder.open());
  const paths = PATH_TEXT.decode(buffer()).split("\0").slice(0, -1);
  /** @param {string} path @param {number} file */
  const read = (path, file) => {
    check(decoder.read(pack, file), `${path}: `);
    return buffer().slice();
  };
  return paths.map((path, file) => [path, () => read(path, file)]);
}

// ---- packs.json ----

/** @typedef {{ name: string, size: number, sha256: string, paths: string[] }} PackInfo */
/** @typedef {{ version: 1, packs: PackInfo[] }} Catalog */

/** A drive or scheme, a backslash, a NUL, half a surrogate pair, or an empty or dot segment. */
const BAD_PATH = /^[A-Za-z]:|^[^/]*:\/|[\\\0\p{Surrogate}]|(^|\/)\.{0,2}(\/|$)/u;

/** Checks the bytes of a packs.json. @param {Uint8Array} bytes @returns {Catalog} */
export function parseCatalog(bytes) {
  let root;
  try {
    root = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    throw new PackError("Syntax", `packs.json is not valid JSON: ${error}`);
  }
  ensure(typeof root?.version === "number", "BadField", 'packs.json has no number "version"');
  ensure(root.version === 1, "UnsupportedVersion", `packs.json is version ${root.version}, not 1`);
  ensure(Array.isArray(root.packs), "BadField", 'packs.json has no list "packs"');
  const packs = root.packs.map(readPackInfo);
  checkPacks(packs);
  return { version: 1, packs };
}

/** @param {Record<string, unknown> | null} pack @returns {PackInfo} */
function readPackInfo(pack) {
  const { name, size, sha256, paths } = pack ?? {};
  const isText = (/** @type {unknown} */ value) => typeof value === "string";
  const isSize = typeof size === "number" && Number.isSafeInteger(size) && size >= 0;
  const isWhole = isText(name) && isSize && isText(sha256) && Array.isArray(paths) && paths.every(isText);
  ensure(isWhole, "BadField", "a pack in packs.json lacks a valid name, size, sha256 or paths");
  return { name, size, sha256, paths };
}

/** @param {PackInfo[]} packs */
function checkPacks(packs) {
  const [names, seen] = [new Set(), new Set()];
  const isNew = (/** @type {Set<string>} */ set, /** @type {string} */ item) => !set.has(item) && set.add(item);
  for (const { name, sha256, paths } of packs) {
    ensure(/^[a-z0-9_-]{1,200}$/.test(name), "BadName", `"${name}" cannot be a pack's name`);
    ensure(/^[0-9a-f]{64}$/.test(sha256), "BadHash", `the sha256 of ${name} is malformed`);
    for (const path of paths) ensure(!BAD_PATH.test(path), "BadPath", `"${path}" is no asset path`);
    ensure(isNew(names, name), "DuplicatePack", `two packs are named ${name}`);
    for (const path of paths) ensure(isNew(seen, path), "DuplicatePath", `${path} is listed twice`);
  }
  ensure(names.has("boot"), "MissingBoot", "packs.json has no pack named boot");
}

/** @param {Bytes} bytes @returns {Promise<string>} */
async function sha256(bytes) {
  const digest = await (globalThis.crypto?.subtle?.digest("SHA-256", bytes) ?? slowSha256(bytes));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Browsers withhold their own from pages on plain http, such as a test on a phone. @param {Bytes} bytes */
function slowSha256(bytes) {
  /** @type {number[]} */
  const primes = [];
  for (let n = 2; primes.length < 64; n++) if (primes.every((prime) => n % prime)) primes.push(n);
  const fraction = (/** @type {number} */ root) => (root % 1) * 2 ** 32;
  const constants = Int32Array.from(primes, (prime) => fraction(Math.cbrt(prime)));
  const state = Int32Array.from(primes.slice(0, 8), (prime) => fraction(Math.sqrt(prime)));
  const turn = (/** @type {number} */ word, /** @type {number} */ by) => (word >>> by) | (word << (32 - by));

  const message = new DataView(new ArrayBuffer(Math.ceil((bytes.length + 9) / 64) * 64));
  new Uint8Array(message.buffer).set(bytes);
  message.setUint8(bytes.length, 0x80);
  message.setBigUint64(message.byteLength - 8, BigInt(bytes.length) * 8n);
  const words = new Int32Array(64);
  for (let block = 0; block < message.byteLength; block += 64) {
    let [a, b, c, d, e, f, g, h] = state;
    for (let i = 0; i < 64; i++) {
      if (i < 16) words[i] = message.getInt32(block + 4 * i);
      else {
        const x = words[i - 15], y = words[i - 2];
        const mixed = (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3)) + (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10));
        words[i] = words[i - 16] + words[i - 7] + mixed;
      }
      const first = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + constants[i] + words[i];
      const second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      [h, g, f, e, d, c, b, a] = [g, f, e, (d + first) | 0, c, b, a, (first + second) | 0];
    }
    [a, b, c, d, e, f, g, h].forEach((word, i) => (state[i] += word));
  }
  state.forEach((word, i) => message.setInt32(4 * i, word));
  return message.buffer.slice(0, 32);
}

// ---- Getting a build's files ----

/** Nothing says how long these files should be, and a server may send without end. */
const [MAX_DECODER, MAX_CATALOG, MAX_EAGER] = [2 ** 24, 2 ** 27, 2 ** 31];
/** `setTimeout` takes a longer delay for none at all. */
const MAX_DELAY = 2 ** 31 - 1;

/** One file on its way in, which a frame can poll. */
class Stream {
  /** @type {Bytes[]} */
  chunks = [];
  ended = false;
  /** @type {PackError | null} */
  error = null;
  /** Resolves when `read` has no more need to answer "not yet". */
  settled = Promise.resolve();

  /** Up to `limit` bytes: none at the end, and null if none are here yet. @param {number} limit */
  read(limit) {
    if (this.error) throw this.error;
    const chunk = this.chunks.shift();
    if (chunk && chunk.length > limit) this.chunks.unshift(chunk.subarray(limit));
    return chunk?.subarray(0, limit) ?? (this.ended ? new Uint8Array() : null);
  }

  close() {}
}

class Download extends Stream {
  #abort = new AbortController();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #room;

  /**
   * Past `limit` bytes it ends early, which leaves its reader to name the fault.
   * @param {string} url @param {RequestCache} cache @param {number} timeout @param {number} limit
   */
  constructor(url, cache, timeout, limit) {
    super();
    this.#room = limit;
    this.settled = this.#run(url, cache, timeout).catch((error) => {
      this.error = new PackError(error.kind ?? "Fetch", `${url}: ${error.message}`);
    });
  }

  /** @param {string} url @param {RequestCache} cache @param {number} timeout */
  async #run(url, cache, timeout) {
    /** @template T @param {Promise<T>} step */
    const inTime = (step) => {
      const giveUp = () => this.#abort.abort(new Error(`no answer for ${timeout} ms`));
      if (timeout <= MAX_DELAY) this.#timer = setTimeout(giveUp, timeout);
      return step.finally(() => clearTimeout(this.#timer));
    };
    const { ok, status, body } = await inTime(fetch(url, { cache, signal: this.#abort.signal }));
    ensure(ok && body, status === 404 ? "NotFound" : "Fetch", `HTTP status ${status}`);
    const reader = body.getReader();
    for (let step; this.#room >= 0 && !(step = await inTime(reader.read())).done; ) {
      if (step.value.length > 0) this.chunks.push(step.value);
      this.#room -= step.value.length;
    }
    this.ended = true;
    if (this.#room < 0) this.close();
  }

  /** @override */
  close() {
    clearTimeout(this.#timer);
    this.#abort.abort();
  }
}

/** A base64 block of the page, decoded only as far as it is read. */
class Block extends Stream {
  #element;
  #text = "";
  #at = 0;
  #mayDecode;

  /** @param {string} file @param {boolean} deferred Whether to wait until a frame has been drawn. */
  constructor(file, deferred) {
    super();
    this.#element = document.querySelector(`script[data-lysa-file="${file}"]`);
    this.#mayDecode = !deferred;
    if (!this.#element) this.error = new PackError("NotFound", `the page holds no ${file}`);
    // A task that is queued during a frame runs after that frame is painted.
    if (deferred) requestAnimationFrame(() => setTimeout(() => (this.#mayDecode = true)));
  }

  /** @override @param {number} limit */
  read(limit) {
    if (this.#mayDecode && this.chunks.length === 0) {
      this.#text ||= this.#element?.textContent ?? "";
      const slice = this.#text.slice(this.#at, (this.#at += 4 * Math.ceil(limit / 3)));
      this.ended = slice === "";
      try {
        if (!this.ended) this.chunks.push(fromBase64(slice));
      } catch {
        this.error = new PackError("Fetch", "its block in the page is not base64");
      }
    }
    return super.read(limit);
  }
}

/** @param {string} text */
function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/**
 * @typedef {object} Options
 * @property {string | URL} [url] The folder of a build in separate files; the page's by default.
 * @property {number} [timeout] Milliseconds of silence that fail a download; 30,000 by default, and `Infinity` for no limit.
 * @property {number} [bytesPerUpdate] What one `update` may decode and copy; 2 MiB by default.
 */

/**
 * Gets the files that a game cannot start without, and the means to fetch the others.
 * @param {Options} options
 */
async function openBuild({ url = ".", timeout = 30_000 }) {
  if (globalThis.document?.readyState === "loading") {
    await new Promise((parsed) => document.addEventListener("DOMContentLoaded", parsed));
  }
  const isInPage = Boolean(globalThis.document?.querySelector("script[data-lysa-file]"));
  const tried = new Set();
  /** @param {string} file @param {number} limit @param {PackInfo} [pack] */
  const start = (file, limit, pack) => {
    if (isInPage) return new Block(file, pack !== undefined && pack.name !== "boot");
    // The hash keeps an older build's pack from being used, and a retry goes past a damaged copy.
    const query = pack ? `?v=${pack.sha256.slice(0, 16)}` : "";
    const cache = tried.has(file) ? "reload" : pack ? "default" : "no-cache";
    tried.add(file);
    return new Download(`${String(url).replace(/\/$/, "")}/${file}${query}`, cache, timeout, limit);
  };
  const fetchPack = (/** @type {PackInfo} */ pack) => start(`${pack.name}.data`, pack.size, pack);
  /** @param {string} file @param {number} limit */
  const fetchUpTo = async (file, limit) => {
    const chunks = await readToEnd(start(file, limit));
    ensure(lengthOf(chunks) <= limit, "TooLarge", `${file} is over the limit of ${limit / 2 ** 20} MiB`);
    return chunks;
  };

  const json = await fetchUpTo("packs.json", MAX_CATALOG).then(join, (error) => {
    if (error.kind !== "NotFound") throw error;
  });
  const catalog = json ? parseCatalog(json) : null;
  const boot = catalog?.packs.find(({ name }) => name === "boot");
  const first = await (boot ? fetchBoot(boot, fetchPack) : fetchUpTo("game.rpack", MAX_EAGER).then(join));

  /** @type {Decoder | undefined} */
  let decoder;
  const loadDecoder = async () => (decoder ??= await instantiate(fetchUpTo("lysa-packs.wasm", MAX_DECODER).then(join)));
  return { json, catalog, boot, first, fetchPack, loadDecoder };
}

/**
 * Tries twice, as no game is running yet to call `retry`, and a cache's bad copy would bar every start.
 * @param {PackInfo} boot @param {(pack: PackInfo) => Stream} fetchPack
 */
function fetchBoot(boot, fetchPack) {
  const attempt = async () => verify(boot, join(await readToEnd(fetchPack(boot))));
  return attempt().catch((error) => (["WrongSize", "WrongHash"].includes(error.kind) ? attempt() : Promise.reject(error)));
}

/** @param {Promise<Bytes>} code */
async function instantiate(code) {
  try {
    return /** @type {Decoder} */ ((await WebAssembly.instantiate(await code)).instance.exports);
  } catch (error) {
    throw new PackError("Fetch", `lysa-packs.wasm cannot be run: ${error}; \`rpack web-module --decoder DIR\` writes it`);
  }
}

/** @param {Stream} stream */
async function readToEnd(stream) {
  await stream.settled;
  const chunks = [];
  for (let chunk; (chunk = stream.read(1 << 24))?.length; ) chunks.push(chunk);
  return chunks;
}

const lengthOf = (/** @type {Bytes[]} */ chunks) => chunks.reduce((sum, { length }) => sum + length, 0);

/** @param {Bytes[]} chunks */
function join(chunks) {
  const bytes = new Uint8Array(lengthOf(chunks));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

/** @param {PackInfo} pack @param {Bytes} bytes */
async function verify({ name, size, sha256: expected }, bytes) {
  ensure(bytes.length === size, "WrongSize", `${name}.data has ${bytes.length} bytes, not ${size}`);
  const isSame = (await sha256(bytes)) === expected;
  ensure(isSame, "WrongHash", `${name}.data is damaged, or from another build than packs.json`);
  return bytes;
}

// ---- For a game in JavaScript ----

/**
 * @typedef {object} Status
 * @property {"idle" | "queued" | "loading" | "ready" | "failed"} state
 * @property {number} progress From 0 to 1.
 * @property {PackError} [error] Why it failed.
 */
/** @typedef {(status: Status) => void} Callback */
/** @typedef {{ pack: PackInfo, stream: Stream, bytes: Bytes, received: number, ended?: boolean, outcome?: Files | PackError }} Job */

/**
 * Opens a build, lazy or eager, and resolves once its boot pack is mounted.
 * @param {Options} [options]
 */
export async function openPacks(options = {}) {
  const { catalog, boot, first, fetchPack, loadDecoder } = await openBuild(options);
  const list = (/** @type {Bytes} */ bytes) => listFiles(bytes, loadDecoder, boot !== undefined);
  return new Packs(catalog, await list(first), fetchPack, list, options.bytesPerUpdate ?? 2 << 20);
}

/** Packs are fetched one at a time, in the order of their requests, and stay mounted for good. */
class Packs {
  /** @type {Map<string, () => Bytes>} */
  #files = new Map();
  /** @type {Map<string, Status>} */
  #statuses = new Map([["boot", { state: "ready", progress: 1 }]]);
  /** @type {PackInfo[]} */
  #queue = [];
  /** @type {Job | null} */
  #job = null;
  /** @type {Set<{ name: string, finished: Callback }>} */
  #callbacks = new Set();
  #fetchPack;
  #list;
  #budget;

  /**
   * @param {Catalog | null} catalog @param {Files} files @param {(pack: PackInfo) => Stream} fetchPack
   * @param {(pack: Bytes) => Promise<Files>} list @param {number} budget
   */
  constructor(catalog, files, fetchPack, list, budget) {
    /** Null in an eager build, where every pack is ready, whatever its name. */
    this.catalog = catalog;
    this.#fetchPack = fetchPack;
    this.#list = list;
    this.#budget = budget;
    this.#mount(files);
  }

  /**
   * Asks for a pack. Once it is ready or has failed, `finished` is called from an `update`.
   * @param {string} name @param {Callback} [finished]
   */
  request(name, finished) {
    const pack = this.#find(name);
    ensure(pack || !this.catalog, "UnknownPack", `no pack is named "${name}"`);
    if (pack && !this.#statuses.has(name)) {
      this.#queue.push(pack);
      this.#statuses.set(name, { state: "queued", progress: 0 });
    }
    if (finished) this.#callbacks.add({ name, finished });
  }

  /** Like `request`, but a failed pack is fetched again. @param {string} name @param {Callback} [finished] */
  retry(name, finished) {
    if (this.status(name)?.state === "failed") this.#statuses.delete(name);
    this.request(name, finished);
  }

  /** @param {string} name @returns {Status | undefined} Undefined if a lazy build lacks the pack. */
  status(name) {
    if (!this.catalog) return { state: "ready", progress: 1 };
    return this.#statuses.get(name) ?? (this.#find(name) && { state: "idle", progress: 0 });
  }

  /** Moves the current download on and runs the callbacks that are due. Call it once a frame. */
  update() {
    if (this.#queue.length > 0) this.#advance(this.#queue[0]);
    for (const callback of [...this.#callbacks]) {
      const status = this.status(callback.name);
      const isDue = status?.state === "ready" || status?.state === "failed";
      if (isDue && this.#callbacks.delete(callback)) callback.finished(status);
    }
  }

  /**
   * A mounted file: a view into a plain pack, or decoded anew from a compressed one.
   * If its pack is not ready, the error names it.
   * @param {string} name
   */
  read(name) {
    const path = name.replace(/^app:\/\//, "");
    const read = this.#files.get(path);
    if (read) return read();
    const pack = this.catalog?.packs.find(({ paths }) => paths.includes(path));
    ensure(pack, "NotFound", `${path}: not found`);
    throw new PackError("NotLoaded", `${path} is in the pack "${pack.name}", which is not loaded yet`);
  }

  /** @param {string} name */
  #find(name) {
    return this.catalog?.packs.find((pack) => pack.name === name);
  }

  /** @param {Files} files */
  #mount(files) {
    for (const [path, read] of files) if (!this.#files.has(path)) this.#files.set(path, read);
  }

  /** @param {PackInfo} pack */
  #advance(pack) {
    try {
      this.#job ??= { pack, bytes: new Uint8Array(pack.size), stream: this.#fetchPack(pack), received: 0 };
      const { outcome, received } = receive(this.#job, this.#budget, this.#list);
      if (outcome instanceof Error) throw outcome;
      if (!outcome) {
        this.#statuses.set(pack.name, { state: "loading", progress: received / (pack.size || 1) });
        return;
      }
      this.#mount(outcome);
      this.#statuses.set(pack.name, { state: "ready", progress: 1 });
    } catch (cause) {
      const error = cause instanceof PackError ? cause : new PackError("Fetch", `${pack.name}.data: ${cause}`);
      this.#statuses.set(pack.name, { state: "failed", progress: 0, error });
    }
    this.#job?.stream.close();
    this.#job = null;
    this.#queue.shift();
  }
}

/**
 * Takes up to `budget` bytes, and has the pack checked and listed when it ends.
 * @param {Job} job @param {number} budget @param {(pack: Bytes) => Promise<Files>} list
 */
function receive(job, budget, list) {
  const { pack, stream, bytes } = job;
  for (let chunk; !job.ended && budget > 0 && (chunk = stream.read(budget)); budget -= chunk.length) {
    const fits = job.received + chunk.length <= pack.size;
    ensure(fits, "WrongSize", `${pack.name}.data has more than ${pack.size} bytes`);
    bytes.set(chunk, job.received);
    job.received += chunk.length;
    job.ended = chunk.length === 0;
    if (job.ended) {
      const settle = (/** @type {Job["outcome"]} */ outcome) => (job.outcome = outcome);
      verify(pack, bytes.subarray(0, job.received)).then(list).then(settle, settle);
    }
  }
  return job;
}

// ---- For a game in Rust ----

/**
 * The imports behind `PageTransport` of the crate lysa-lazy-packs, which does its own checking.
 * @param {() => WebAssembly.Memory} memory Asked for only once the module runs.
 * @param {Options} [options]
 */
export async function wasmImports(memory, options = {}) {
  const { json, catalog, boot, first, fetchPack } = await openBuild(options);
  const atHand = new Map([["packs.json", json], [boot ? "boot.data" : "game.rpack", first]]);
  /** @type {Map<number, Stream>} */
  const streams = new Map();
  let lastId = 0;
  /** @type {(at: number, length: number) => Uint8Array} */
  const view = (at, length) => new Uint8Array(memory().buffer, at >>> 0, length >>> 0);

  /** @param {string} file */
  const start = (file) => {
    const [bytes, stream] = [atHand.get(file), new Stream()];
    const pack = catalog?.packs.find(({ name }) => `${name}.data` === file);
    if (bytes) return Object.assign(stream, { chunks: [bytes], ended: true });
    return pack ? fetchPack(pack) : Object.assign(stream, { error: new PackError("NotFound", "not found") });
  };

  /** @type {Record<string, (a: number, b: number, c: number) => number | undefined>} */
  const functions = {
    open(at, length) {
      streams.set(++lastId, start(new TextDecoder().decode(view(at, length).slice())));
      return lastId;
    },
    // The count of bytes, or -1 for "not yet", -2 for "not found" and -3 for another failure.
    read(id, at, length) {
      try {
        const chunk = streams.get(id)?.read(length >>> 0);
        if (chunk) view(at, length).set(chunk);
        return chunk ? chunk.length : -1;
      } catch (error) {
        return error instanceof PackError && error.kind === "NotFound" ? -2 : -3;
      }
    },
    failure(id, at, length) {
      const message = new TextEncoder().encode(streams.get(id)?.error?.message).subarray(0, length);
      view(at, length).set(message);
      return message.length;
    },
    close(id) {
      streams.get(id)?.close();
      streams.delete(id);
    },
  };
  return { "lysa-packs": functions };
}
