// three.js, with a stock material and its default colour management.
import * as THREE from "three";
import { meshOf, reply, rgb, unusual } from "./picture.js";

const renderer = new THREE.WebGLRenderer();
const camera = new THREE.Camera();
const material = new THREE.MeshBasicMaterial({ vertexColors: true, side: THREE.DoubleSide });
const mesh = new THREE.Mesh(undefined, material);
mesh.matrixAutoUpdate = mesh.frustumCulled = false;
const scene = new THREE.Scene().add(mesh);

/** A case's colours are as stored, which is sRGB here. @param {number[]} stored */
const color = (stored) => new THREE.Color().setRGB(...rgb(stored), THREE.SRGBColorSpace);

export const describe = () => `three.js r${THREE.REVISION}`;

/** @param {import("./picture.js").Picture} picture */
export function draw(picture) {
  const { fog } = picture;
  const skip = fog.enabled && fog.mode === "exp" ? "three.js has no EXP fog" : unusual(picture);
  if (skip) return { skip };
  const { positions, colors } = meshOf(picture);
  mesh.geometry.dispose();
  mesh.geometry = new THREE.BufferGeometry()
    .setAttribute("position", new THREE.Float32BufferAttribute(positions, 3))
    .setAttribute("color", new THREE.Float32BufferAttribute(colors.flatMap((one) => color(one).toArray()), 3));
  mesh.matrix.fromArray(picture.modelview.matrix);
  mesh.matrixWorldNeedsUpdate = true;
  camera.projectionMatrix.fromArray(picture.projection.matrix);
  material.depthTest = picture.depth_test ?? false;
  scene.background = color(picture.background);
  scene.fog = !fog.enabled ? null : fog.mode === "linear" ? new THREE.Fog(color(fog.color), fog.start, fog.end) : new THREE.FogExp2(color(fog.color), fog.density);
  renderer.setSize(...picture.size, false);
  renderer.render(scene, camera);
  return reply(renderer.domElement);
}
