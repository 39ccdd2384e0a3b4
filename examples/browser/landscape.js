// A textured, lit and antialiased three.js scene, and the three pictures of a capture.
import * as THREE from "three";
import { base64 } from "./adapters/picture.js";

const FOG = { color: [0.7, 0.8, 0.9], density: 0.018 };
const height = (/** @type {number} */ x, /** @type {number} */ z) => 3 * Math.sin(x / 9) * Math.cos(z / 13) + Math.sin(x / 3 + z / 4);

function grass() {
  const side = 64;
  const texels = Uint8Array.from({ length: 4 * side * side }, (_, i) => [70, 110, 40, 255][i % 4] * (i % 4 === 3 ? 1 : 0.6 + 0.8 * THREE.MathUtils.seededRandom()));
  const texture = new THREE.DataTexture(texels, side, side);
  texture.repeat.set(12, 12);
  return Object.assign(texture, {
    colorSpace: THREE.SRGBColorSpace, wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping,
    magFilter: THREE.LinearFilter, minFilter: THREE.LinearMipmapLinearFilter, generateMipmaps: true, needsUpdate: true,
  });
}

function buildScene() {
  const ground = new THREE.PlaneGeometry(300, 300, 100, 100).rotateX(-Math.PI / 2);
  const { position } = ground.attributes;
  for (let i = 0; i < position.count; i++) position.setY(i, height(position.getX(i), position.getZ(i)));
  ground.computeVertexNormals();
  const sun = new THREE.DirectionalLight(0xffffff, 2.5);
  sun.position.set(1, 2, 1);
  const scene = new THREE.Scene().add(new THREE.Mesh(ground, new THREE.MeshStandardMaterial({ map: grass() })), sun, new THREE.AmbientLight(0xffffff, 0.5));
  const [shape, needles] = [new THREE.ConeGeometry(1.5, 7, 8), new THREE.MeshStandardMaterial({ color: 0x2a5a30 })];
  for (let i = 0; i < 80; i++) {
    const [x, z] = [160 * THREE.MathUtils.seededRandom() - 80, -130 * THREE.MathUtils.seededRandom()];
    const tree = new THREE.Mesh(shape, needles);
    tree.position.set(x, height(x, z) + 3, z);
    scene.add(tree);
  }
  scene.background = new THREE.Color(0x6090e0);
  return scene;
}

/** WebGL cannot read a depth buffer, so a second pass copies it to floats. @param {THREE.WebGLRenderer} renderer @param {THREE.Scene} scene @param {THREE.Camera} camera */
function readDepth(renderer, scene, camera) {
  const { width, height } = renderer.domElement;
  const drawn = new THREE.WebGLRenderTarget(width, height, { depthTexture: new THREE.DepthTexture(width, height) });
  const floats = new THREE.WebGLRenderTarget(width, height, { type: THREE.FloatType });
  const copy = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.ShaderMaterial({
    uniforms: { depth: { value: drawn.depthTexture } },
    vertexShader: "void main() { gl_Position = vec4(position, 1); }",
    fragmentShader: "uniform highp sampler2D depth; void main() { gl_FragColor = texelFetch(depth, ivec2(gl_FragCoord.xy), 0); }",
  }));
  renderer.setRenderTarget(drawn);
  renderer.render(scene, camera);
  renderer.setRenderTarget(floats);
  renderer.render(copy, new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1));
  const rgba = new Float32Array(4 * width * height);
  renderer.readRenderTargetPixels(floats, 0, 0, width, height, rgba);
  return rgba.filter((_, i) => i % 4 === 0);
}

/** @param {[number, number]} size @param {number} error The density that is drawn, over the one that is stated. */
export function capture(size, error) {
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setSize(...size, false);
  const scene = buildScene();
  const camera = new THREE.PerspectiveCamera(55, size[0] / size[1], 0.5, 400);
  camera.position.set(0, 11, 18);
  camera.lookAt(0, 2, -20);
  const picture = () => {
    renderer.render(scene, camera);
    return renderer.domElement.toDataURL().split(",")[1];
  };
  const control = picture();
  const [red, green, blue] = FOG.color;
  scene.fog = new THREE.FogExp2(new THREE.Color().setRGB(red, green, blue, THREE.SRGBColorSpace), error * FOG.density);
  return {
    description: { size, projection: { matrix: camera.projectionMatrix.elements }, fog: { mode: "exp2", ...FOG }, capture: { depth: "window" } },
    control, frame: picture(), depth: base64(new Uint8Array(readDepth(renderer, scene, camera).buffer)),
  };
}
