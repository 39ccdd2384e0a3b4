// A fogcheck worker for an engine that runs in a browser.
//
// usage: node worker.js three|babylon-standard|babylon-pbr|playcanvas [--bug]
import { createInterface } from "node:readline";
import { openModule } from "./page.js";

const [adapter, bug] = process.argv.slice(2);
const engine = await openModule(`adapters/${adapter}.js`);
const send = (/** @type {object} */ message) => process.stdout.write(`${JSON.stringify(message)}\n`);

// An opaque material writes an alpha of 1, so alpha is left out.
send({ protocol: 1, renderer: await engine.call("describe"), bits: [8, 8, 8, 0], depth_bits: 24, features: ["depth_test"] });

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {import("./adapters/picture.js").Picture} */
  const picture = JSON.parse(line);
  if (bug) picture.fog = { ...picture.fog, end: 1.1 * picture.fog.end, density: 1.1 * picture.fog.density };
  const { skip, pixels } = await engine.call("draw", picture);
  send(skip ? { name: picture.name, skip } : { name: picture.name, size: picture.size });
  if (!skip) process.stdout.write(Buffer.from(pixels, "base64"));
}
await engine.close();
