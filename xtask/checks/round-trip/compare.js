// compare.js SOURCE.glb EXPORT.glb: prints how the export differs as three.js shows and plays it, and
// what Khronos's validator finds wrong with it. Exits with 1 if there is anything.
import { readFileSync } from "node:fs";
import { validateBytes } from "gltf-validator";
import * as three from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** @typedef {import("three/addons/loaders/GLTFLoader.js").GLTF} Model */
/** @typedef {Map<string, number[]>} Measures Numbers, under the name of what they measure. */

const TOLERANCE = 2e-3;
const SHARES_OF_A_CLIP = [0.21, 0.68];
const TEXTURES = /** @type {const} */ (["map", "normalMap", "aoMap", "roughnessMap", "emissiveMap"]);

/** Node cannot decode images, so each texture is a blank one. @param {string} path */
function load(path) {
  const blanks = () => ({ name: "blanks", loadTexture: async () => new three.Texture() });
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register(blanks);
  return loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
}

/** @param {three.Mesh} mesh */
function placesOf(mesh) {
  if (!(mesh instanceof three.InstancedMesh)) return [mesh.matrixWorld];
  const instance = (/** @type {number} */ at) => new three.Matrix4().fromArray(mesh.instanceMatrix.array, 16 * at);
  return Array.from({ length: mesh.count }, (_, at) => instance(at).premultiply(mesh.matrixWorld));
}

/**
 * What each material draws: its area, and its mean position, colour and UVs. Means are weighted by
 * area, so that splitting or reordering vertices changes nothing.
 * @param {Model} model @param {string} when @param {Measures} measures
 */
function measureSurfaces({ scene }, when, measures) {
  /** @type {Measures} */
  const sums = new Map();
  scene.updateMatrixWorld(true);
  scene.traverseVisible((mesh) => {
    if (!(mesh instanceof three.Mesh)) return;
    const { index, attributes } = /** @type {three.BufferGeometry} */ (mesh.geometry);
    const material = /** @type {three.MeshStandardMaterial} */ (mesh.material);
    const color = (/** @type {number} */ v) => [0, 1, 2].map((c) => attributes.color?.getComponent(v, c) ?? 1);
    const uvs = (/** @type {number} */ v) => TEXTURES.flatMap((slot) => {
      const texture = material[slot], set = attributes[texture?.channel ? `uv${texture.channel}` : "uv"];
      if (!texture || !set) return [0, 0];
      texture.updateMatrix();
      return new three.Vector2(set.getX(v), set.getY(v)).applyMatrix3(texture.matrix).toArray();
    });
    // The converter writes glTF's default material out, under this name.
    const name = material.name || "default", { side, transparent, alphaTest } = material;
    const key = `${when}, material ${JSON.stringify({ name, side, transparent, alphaTest: alphaTest.toFixed(3) })}`;
    for (const place of placesOf(mesh)) {
      for (let first = 0; first < (index ?? attributes.position).count; first += 3) {
        const corners = [0, 1, 2].map((corner) => index?.getX(first + corner) ?? first + corner);
        const points = corners.map((v) => mesh.getVertexPosition(v, new three.Vector3()).applyMatrix4(place));
        const area = new three.Triangle(...points).getArea();
        for (const [at, v] of corners.entries()) {
          const values = [1, ...points[at], ...color(v), ...uvs(v)];
          sums.set(key, values.map((value, k) => (sums.get(key)?.[k] ?? 0) + (value * area) / 3));
        }
      }
    }
  });
  for (const [key, [area, ...rest]] of sums) measures.set(key, [area, ...rest.map((sum) => sum / (area || 1))]);
}

/** @param {Model} model */
function measure(model) {
  /** @type {Measures} */
  const measures = new Map();
  measureSurfaces(model, "at rest", measures);
  model.scene.traverse((object) => {
    const { elements } = object.matrixWorld;
    if (object instanceof three.Light) measures.set(`${object.type} ${object.name}`, [object.intensity, ...object.color, ...elements]);
    if (object instanceof three.Camera) measures.set(`camera ${object.name}`, [...object.projectionMatrix.elements, ...elements]);
  });
  for (const list of ["nodes", "meshes", "materials", "animations"]) {
    for (const { name, extras } of model.parser.json[list] ?? []) {
      if (name || extras) measures.set(`${list}: ${name} ${JSON.stringify(extras ?? {})}`, []);
    }
  }
  const mixer = new three.AnimationMixer(model.scene);
  for (const [number, clip] of model.animations.entries()) {
    mixer.stopAllAction().clipAction(clip).play();
    for (const share of SHARES_OF_A_CLIP) {
      mixer.setTime(share * clip.duration);
      measureSurfaces(model, `clip ${number} at ${share}`, measures);
    }
  }
  return measures;
}

/** @param {Measures} source @param {Measures} copy */
function* differences(source, copy) {
  for (const [what, wanted] of source) {
    const found = copy.get(what);
    const isNear = (/** @type {number} */ x, /** @type {number} */ at) =>
      Math.abs(x - (found?.[at] ?? NaN)) <= TOLERANCE * Math.max(1, Math.abs(x));
    if (!found) yield `lost: ${what}`;
    else if (!wanted.every(isNear)) yield `${what}: [${found}], not [${wanted}]`;
  }
}

const [source, copy] = process.argv.slice(2);
const { issues } = await validateBytes(new Uint8Array(readFileSync(copy)));
const faults = [
  ...issues.messages.filter((issue) => issue.severity === 0).map((issue) => `invalid: ${issue.code} at ${issue.pointer}`),
  ...differences(measure(await load(source)), measure(await load(copy))),
];
for (const fault of faults.slice(0, 10)) console.log(`${source}: ${fault}`);
process.exitCode = faults.length ? 1 : 0;
