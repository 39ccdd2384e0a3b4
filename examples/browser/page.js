// Opens a module of this folder in headless Chromium. Nothing is fetched: every request is answered from these files.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const imports = {
  three: "/node_modules/three/build/three.module.js",
  babylonjs: "/node_modules/babylonjs/babylon.js",
  playcanvas: "/node_modules/playcanvas/build/playcanvas.mjs",
};

/** Returns a way to call the module's exports, and one to close the browser. @param {string} module */
export async function openModule(module) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
  const page = await browser.newPage();
  page.on("console", (message) => message.type() === "error" && console.error(message.text()));
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    return pathname === "/"
      ? route.fulfill({ contentType: "text/html", body: `<script type="importmap">${JSON.stringify({ imports })}</script>` })
      : route.fulfill({ contentType: "text/javascript", path: fileURLToPath(new URL(`.${pathname}`, import.meta.url)) });
  });
  await page.goto("http://example.invalid/");
  const exports = await page.evaluateHandle((path) => import(path), `/${module}`);
  return {
    /** @param {string} name @param {unknown[]} values */
    call: (name, ...values) => exports.evaluate((own, json) => own[json[0]](...JSON.parse(json[1])), [name, JSON.stringify(values)]),
    close: () => browser.close(),
  };
}
