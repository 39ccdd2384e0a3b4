// Saves a capture of landscape.js: the case, the frame, its control and its depth.
//
// usage: node capture.js FOLDER [WIDTHxHEIGHT] [--bug]
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { openModule } from "./page.js";

const { positionals: [folder, size = "640x360"], values } = parseArgs({ allowPositionals: true, options: { bug: { type: "boolean" } } });
const [width, height] = size.split("x").map(Number);
const page = await openModule("landscape.js");
const { description, frame, control, depth } = await page.call("capture", [width, height], values.bug ? 1.1 : 1);
await page.close();

const files = {
  "landscape.json": JSON.stringify({ name: "landscape", ...description }),
  "landscape.png": Buffer.from(frame, "base64"),
  "control/landscape.png": Buffer.from(control, "base64"),
  // A PFM holds its bottom row first, as GL does. The negative scale says that it is little-endian.
  "depth/landscape.pfm": Buffer.concat([Buffer.from(`Pf\n${width} ${height}\n-1\n`), Buffer.from(depth, "base64")]),
};
for (const [name, content] of Object.entries(files)) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), content);
}
