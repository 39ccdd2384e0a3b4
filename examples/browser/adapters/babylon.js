// What Babylon.js's two stock materials share.
/// <reference path="../node_modules/babylonjs/babylon.d.ts" />
import "babylonjs";
import { meshOf, reply, rgb, unusual } from "./picture.js";

const canvas = document.createElement("canvas");
const engine = new BABYLON.Engine(canvas, false);
export const scene = new BABYLON.Scene(engine);
const camera = new BABYLON.Camera("camera", BABYLON.Vector3.Zero(), scene);
const mesh = new BABYLON.Mesh("mesh", scene);
mesh.alwaysSelectAsActiveMesh = mesh.isUnIndexed = true;

/** @type {Record<string, number>} */
const modes = { linear: BABYLON.Scene.FOGMODE_LINEAR, exp: BABYLON.Scene.FOGMODE_EXP, exp2: BABYLON.Scene.FOGMODE_EXP2 };

/**
 * @param {import("./picture.js").Picture} picture
 * @param {BABYLON.Material} material
 * @param {(stored: BABYLON.Color3) => BABYLON.Color3} forMaterial
 */
export async function drawWith(picture, material, forMaterial) {
  const skip = unusual(picture);
  if (skip) return { skip };
  const { positions, colors } = meshOf(picture);
  mesh.setVerticesData("position", positions);
  mesh.setVerticesData("color", colors.flatMap((one) => [...forMaterial(new BABYLON.Color3(...one)).asArray(), 1]));
  mesh.freezeWorldMatrix(BABYLON.Matrix.FromArray(picture.modelview.matrix));
  mesh.material = material;
  material.backFaceCulling = false;
  material.depthFunction = picture.depth_test ? BABYLON.Constants.LESS : BABYLON.Constants.ALWAYS;
  camera.freezeProjectionMatrix(BABYLON.Matrix.FromArray(picture.projection.matrix));
  const { fog } = picture;
  scene.clearColor = new BABYLON.Color4(...rgb(picture.background), 1);
  scene.fogMode = fog.enabled ? modes[fog.mode] : BABYLON.Scene.FOGMODE_NONE;
  Object.assign(scene, { fogColor: new BABYLON.Color3(...rgb(fog.color)), fogDensity: fog.density, fogStart: fog.start, fogEnd: fog.end });
  engine.setSize(...picture.size);
  // Until a new shader is compiled, Babylon.js would draw with the last one.
  material.allowShaderHotSwapping = false;
  while (!mesh.isReady(true)) await new Promise((resume) => setTimeout(resume, 1));
  scene.render();
  return reply(canvas);
}
