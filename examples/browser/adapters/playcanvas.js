// PlayCanvas, with a stock material and its default colour management.
import * as pc from "playcanvas";
import { meshOf, reply, rgb, unusual } from "./picture.js";

const canvas = document.createElement("canvas");
const app = new pc.Application(canvas, { graphicsDeviceOptions: { antialias: false } });
const eye = new pc.Entity();
const camera = /** @type {pc.CameraComponent} */ (eye.addComponent("camera", { frustumCulling: false }));
const material = new pc.StandardMaterial();
Object.assign(material, { useLighting: false, diffuse: pc.Color.BLACK, emissive: pc.Color.WHITE, emissiveVertexColor: true, cull: pc.CULLFACE_NONE });
material.update();
const model = new pc.Entity();
const render = /** @type {pc.RenderComponent} */ (model.addComponent("render"));
app.root.addChild(eye);
app.root.addChild(model);

export const describe = () => `PlayCanvas ${pc.version}`;

/** @param {import("./picture.js").Picture} picture */
export function draw(picture) {
  const skip = unusual(picture);
  if (skip) return { skip };
  const { positions, colors } = meshOf(picture);
  // An entity has only a position, a rotation and a scale, so the vertices are moved here.
  const modelview = new pc.Mat4().set(picture.modelview.matrix);
  const mesh = new pc.Mesh(app.graphicsDevice);
  mesh.setPositions(colors.flatMap((_, i) => modelview.transformPoint(new pc.Vec3(positions.slice(3 * i, 3 * i + 3))).toArray()));
  mesh.setColors(colors.flatMap((one) => new pc.Color(...one).linear().toArray()));
  mesh.update();
  material.depthTest = picture.depth_test ?? false;
  render.meshInstances = [new pc.MeshInstance(mesh, material)];
  camera.calculateProjection = (matrix) => matrix.set(picture.projection.matrix);
  camera.clearColor = new pc.Color(...rgb(picture.background));
  const { enabled, mode, density, start, end, color } = picture.fog;
  Object.assign(app.scene.fog, { type: enabled ? mode : pc.FOG_NONE, density, start, end, color: new pc.Color(...rgb(color)) });
  app.graphicsDevice.setResolution(...picture.size);
  app.render();
  return reply(canvas);
}
