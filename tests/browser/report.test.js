// Clicks through real reports in headless Chromium, and holds what they show against results.json.
import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const build = resolve(process.env.FOGCHECK_BUILD ?? "../../build");
const work = mkdtempSync(join(tmpdir(), "fogcheck-"));
const proxy = ["--driver", "egl", "--library", relative(work, `${build}/tests/libfogcheck_proxy.so`), "--no-retry"];
let browser;
let page;
let problems = [];

function fogcheck(out, args, fault = "") {
  const done = spawnSync(`${build}/bin/fogcheck`, [...args, "--out", out], { cwd: work, env: { ...process.env, FOGCHECK_PROXY: fault } });
  assert.ok(done.status < 2, String(done.stderr));
}

const results = (name) => JSON.parse(readFileSync(join(work, name, "results.json"), "utf8"));
const megabytes = (name) => statSync(join(work, name, "report.html")).size / 1e6;
const text = (selector) => page.locator(selector).first().innerText();
const shown = () => page.waitForFunction(() => document.getElementById("page").dataset.shown === location.hash);

async function open(name, hash = "", options = {}) {
  page = await browser.newPage(options);
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().startsWith("http") && problems.push(request.url()));
  await page.goto(pathToFileURL(join(work, name, "report.html")) + hash);
  await shown();
}

async function click(selector) {
  await page.locator(selector).first().click();
  await shown();
}

before(async () => {
  fogcheck("mesa", ["run", "--baseline", "known", ...proxy]);
  fogcheck("broken", ["run", "--baseline", "known", ...proxy], "exp2-as-exp");
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim() });
});

afterEach(async () => {
  await page?.close();
  const seen = problems;
  problems = [];
  assert.deepEqual(seen, []);
});

after(async () => {
  await browser?.close();
  rmSync(work, { recursive: true });
});

test("the first screen has the driver, verdict, counts and each fault, with new ones apart", async () => {
  await open("broken");
  const { driver, cases } = results("broken");
  assert.equal(await text("h1"), driver.renderer);
  assert.equal(await text("#verdict"), "FAIL");
  for (const status of new Set(cases.map((one) => one.status))) {
    assert.ok((await text("#counts")).includes(` ${cases.filter((one) => one.status === status).length} ${status}`), status);
  }
  // One case has this fault on top of one of Mesa's own.
  assert.deepEqual(await page.locator("#findings-new h3").allInnerTexts(), ["Matches EXP; EXP2 was asked for"]);
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#findings-new .smallest a").last().click()]);
  assert.match(readFileSync(await download.path(), "utf8"), /glFogi\(GL_FOG_MODE, GL_EXP2\)/);
  assert.equal(await page.locator("#findings-new .finding:first-child canvas").count(), 3);
  assert.match(await text("#findings-new p"), /cases · EQ-EXP2/);
  assert.match(await text("#findings-known"), /absolute value of the fog coordinate/);
  assert.match(await text("#fingerprint"), /planar[^]*Largest error, EXP\s+0\.\d+\/255/);
  assert.equal(await page.locator(".stamp").count(), 0);
  assert.ok(megabytes("mesa") < 5);
});

test("a partial or loosened run is stamped", async () => {
  fogcheck("partial", ["run", "--filter", "eq.*", "--shard", "1/2", "--tolerance", "2"]);
  await open("partial");
  assert.deepEqual(await page.locator(".stamp").allInnerTexts(), ["tolerance loosened by 2 codes", "filter eq.*", "shard 1 of 2"]);
});

test("a rule leads to its cases, and a skipped one says why", async () => {
  await open("mesa");
  await click("#bar a:text('Rules')");
  assert.match(await text("[data-rule=CI-BLEND]"), /Skip\s+needs colour-index mode/);
  assert.match(await text("[data-rule=COORD-NEGATIVE]"), /MUST[^]*§3\.10[^]*ExpectedFail/);
  await click("[data-rule=COORD-NEGATIVE] a");
  assert.equal(await page.locator("#cases tbody tr").count(), results("mesa").cases.filter((one) => one.rule === "COORD-NEGATIVE").length);
  await click("#cases a");
  assert.match(page.url(), /#coord\.negative\./);
});

test("a case shows its pixels, plot, JSON and commands", async () => {
  await open("broken", "#eq.ramp.exp2");
  const { worst } = results("broken").cases.find((one) => one.name === "eq.ramp.exp2");
  assert.match(await text("#inspector"), new RegExp(`Pixel \\(${worst.x}, ${worst.y}\\)[^]*\\t${worst.value}\\t${worst.low} to ${worst.high}\\t✕`));
  const pixel = (kind) => page.locator(`canvas[data-kind=${kind}]`).first().evaluate((canvas, { x, y, channel }) => canvas.getContext("2d").getImageData(x, 63 - y, 1, 1).data[channel], worst);
  assert.equal(await pixel("driver"), worst.value);
  assert.ok(Math.abs((await pixel("reference")) - (worst.low + worst.high) / 2) <= 0.5);
  await page.locator(".pane").first().press("ArrowRight");
  const [, x, distance, factor] = (await text("#inspector")).match(/Pixel \((\d+)[^]*Distance ([\d.]+), factor ([\d.]+)/).map(Number);
  assert.equal(x, worst.x + 1);
  assert.ok(Math.abs(distance - (x - 5.5)) < 0.05 && Math.abs(factor - Math.exp(-((0.03 * distance) ** 2))) < 0.002);
  const width = async () => (await page.locator(".sheet").first().boundingBox()).width;
  const fitted = await width();
  await page.selectOption("#zoom", "4");
  assert.ok((await width()) > 3.5 * fitted);
  await page.locator("#wipe").fill("20");
  assert.equal(await page.locator("canvas + canvas").evaluate((canvas) => canvas.style.clipPath), "inset(0px 0px 0px 20%)");
  assert.ok((await page.locator("#plot .bad").count()) > 20);
  assert.equal(await page.locator("#plot .band, #plot .fitted").count(), 2);
  assert.equal(JSON.parse(await text("#json")).fog.mode, "exp2");
  assert.match(await text("main"), /fogcheck run .* --filter eq\.ramp\.exp2[^]*fogcheck repro eq\.ramp\.exp2/);
});

test("the offered commands reach the same driver from any folder, and leave the report alone", async () => {
  await open("broken", "#eq.ramp.exp2");
  const [rerun, repro] = await page.locator("main .row > code").allInnerTexts();
  const before = readFileSync(join(work, "broken/report.html"), "utf8");
  const elsewhere = mkdtempSync(join(work, "elsewhere-"));
  const shell = (command) => spawnSync("sh", ["-c", command], { cwd: elsewhere, env: { ...process.env, FOGCHECK_PROXY: "exp2-as-exp" } });
  assert.match(String(shell(rerun).stdout), /Matches EXP; EXP2 was asked for/);
  assert.match(String(shell(`${repro} && cc repro.c && ./a.out`).stdout), /WRONG[^]*FAIL/);
  assert.equal(readFileSync(join(work, "broken/report.html"), "utf8"), before);
});

test("a state case shows expected beside actual, and every kept page opens", async () => {
  await open("mesa", "#state.group.source");
  assert.match(await text("#calls .wrong"), /glGetFloatv\(GL_FOG_COORD_SRC.*\s+GL_FRAGMENT_DEPTH\s+✕ GL_FOG_COORD/);
  for (const { name, status, detail } of results("mesa").cases) {
    assert.ok(detail || status === "Pass" || status === "Skip", name);
    if (!detail) continue;
    await page.evaluate((hash) => (location.hash = hash), name);
    await shown();
    assert.equal(await text("h1"), name);
  }
});

test("two runs show what broke and what was mended", async () => {
  fogcheck("both", ["report", "mesa", "broken"]);
  await open("both");
  const failing = results("broken").cases.filter((one) => one.status === "Fail").length;
  assert.match(await text("#broke h2"), new RegExp(` ${failing} cases`));
  assert.match(await text("#mended h2"), / 0 cases/);
  await page.check("#differences");
  assert.ok(await page.locator("#matrix [data-rule=EQ-EXP2]").isVisible());
  assert.ok(await page.locator("#matrix [data-rule=EQ-LINEAR]").isHidden());
  await click("#broke a");
  assert.match(await text("#diagnosis"), /Matches EXP/);
});

test("search and filters work by keyboard among 20,000 cases, and text stays text", async () => {
  const evil = "</script><img src=x onerror=alert(1)> /*DATA*/ <!--";
  const many = results("mesa");
  many.driver.renderer = evil;
  delete many.findings;
  many.cases = Array.from({ length: 20000 }, (_, i) => ({ name: `c${i}`, rule: "EQ-EXP", status: i % 4 ? "Pass" : "Fail", outcome: i % 4 ? "Pass" : "Fail", description: evil, log: evil }));
  writeFileSync(join(work, "many.json"), JSON.stringify(many));
  fogcheck("many", ["report", "many.json"]);
  await open("many");
  assert.equal(await text("h1"), evil);
  await page.keyboard.press("/");
  await page.waitForSelector("#search:focus");
  assert.equal(await page.locator("#cases tbody tr").count(), 200);
  await page.keyboard.type("c1999");
  assert.equal(await text("#found"), "11 cases");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.equal(await text("#found"), "2 cases");
  await click("#cases a");
  assert.equal(await page.locator("img").count(), 0);
});

test("it fits a phone, follows a dark theme, and prints the rules", async () => {
  await open("broken", "", { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(await background(), "rgb(19, 22, 27)");
  for (const hash of ["#/rules", "#/cases", "#eq.ramp.exp2", "#state.group.source", "#/overview"]) {
    await page.evaluate((to) => (location.hash = to), hash);
    await shown();
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), hash);
  }
  await page.emulateMedia({ media: "print" });
  assert.ok((await page.locator("[data-rule=EQ-EXP2]").isVisible()) && (await page.locator("#bar").isHidden()));
});

test("a report stays under 25 MB when every case fails with noise", async () => {
  const features = JSON.stringify(results("mesa").driver.features);
  writeFileSync(join(work, "noise.js"), `
    console.log(JSON.stringify({ protocol: 1, renderer: "noise", features: ${features} }));
    require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const { name, size, steps } = JSON.parse(line);
      console.log(JSON.stringify({ name, size, readings: steps.map(() => ({ error: 0 })) }));
      process.stdout.write(require("crypto").randomBytes(4 * size[0] * size[1]));
    });`);
  fogcheck("noise", ["run", "--no-retry", "--renderer", `'${process.execPath}' noise.js`]);
  assert.ok(results("noise").cases.filter((one) => one.status === "Fail").length > 850);
  assert.ok(megabytes("noise") < 25);
  await open("noise");
  assert.equal(await text("#verdict"), "FAIL");
});
