// Clicks through real reports in headless Chromium and Firefox, and holds what they show against results.json.
import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const build = resolve(process.env.FOGCHECK_BUILD ?? "../../build");
const work = mkdtempSync(join(tmpdir(), "fogcheck-"));
const proxy = ["--driver", "egl", "--library", relative(work, `${build}/tests/libfogcheck_proxy.so`), "--no-retry"];
const browsers = {};
let browser;
let page;
let problems = [];

function fogcheck(out, args, fault = "") {
  if (existsSync(join(work, out))) return;
  const done = spawnSync(`${build}/bin/fogcheck`, [...args, "--out", out], { cwd: work, env: { ...process.env, FOGCHECK_PROXY: fault } });
  assert.ok(done.status < 2, String(done.stderr));
}

const results = (name) => JSON.parse(readFileSync(join(work, name, "results.json"), "utf8"));
const megabytes = (name) => statSync(join(work, name, "report.html")).size / 1e6;
const text = (selector) => page.locator(selector).first().innerText();
const shown = () => page.waitForFunction(() => document.getElementById("page").dataset.shown === location.hash);

async function open(name, hash = "", options = {}) {
  page = await browser.newPage(options);
  page.setDefaultTimeout(15000);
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

function inEachBrowser(title, body) {
  for (const name of ["Chromium", "Firefox"]) test(`${name}: ${title}`, () => body((browser = browsers[name])));
}

before(async () => {
  fogcheck("mesa", ["run", "--baseline", "known", ...proxy]);
  fogcheck("broken", ["run", "--baseline", "known", ...proxy], "exp2-as-exp");
  const find = (program) => execSync(`command -v ${program}`).toString().trim();
  browsers.Chromium = await chromium.launch({ executablePath: process.env.CHROMIUM ?? find("chromium") });
  // Newer releases of Playwright send commands that Firefox ESR lacks.
  browsers.Firefox = await firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX ?? find("firefox-esr") });
});

afterEach(async () => {
  await page?.close();
  const seen = problems;
  problems = [];
  assert.deepEqual(seen, []);
});

after(async () => {
  for (const one of Object.values(browsers)) await one.close();
  rmSync(work, { recursive: true });
});

inEachBrowser("the first screen has the driver, verdict, counts and each fault, with new ones apart", async () => {
  await open("broken");
  const { driver, cases } = results("broken");
  assert.equal(await text("h1"), driver.renderer);
  assert.equal(await text("#verdict"), "FAIL");
  assert.match(await text("#conformance"), /^Does not conform: \d+ rules broken/);
  for (const status of new Set(cases.map((one) => one.status))) {
    assert.ok((await text("#counts")).includes(` ${cases.filter((one) => one.status === status).length} ${status.replace("ExpectedFail", "known to fail")}`), status);
  }
  // One case has this fault on top of one of Mesa's own.
  assert.deepEqual(await page.locator("#findings-new h3").allInnerTexts(), ["Matches EXP; EXP2 was asked for"]);
  assert.match(decodeURIComponent(await page.locator("#findings-new a[download='repro.c']").getAttribute("href")), /glFogi\(GL_FOG_MODE, GL_EXP2\)/);
  assert.equal(await page.locator("#findings-new .finding:first-child canvas").count(), 3);
  assert.match(await text("#findings-new p"), /cases · EQ-EXP2/);
  assert.match(await text("#findings-known"), /absolute value of the fog coordinate/);
  assert.match(await text("#fingerprint"), /planar[^]*Largest error, EXP\s+0\.\d+\/255/);
  assert.equal(await page.locator(".stamp").count(), 0);
  assert.ok(megabytes("mesa") < 5);
});

inEachBrowser("a driver with only known faults passes the gate, and is said not to conform", async () => {
  await open("mesa");
  const broken = new Set(results("mesa").cases.filter((one) => one.status === "ExpectedFail" && !one.outside_fog).map((one) => one.rule));
  assert.equal(await text("#verdict"), "PASS");
  assert.equal(await text("#conformance"), `Does not conform: ${broken.size} rules broken.`);
  assert.match(await page.title(), /^Does not conform.*Gate: PASS/);
  const statement = await text("#statement");
  assert.match(statement, new RegExp(`Rules broken\\s+${broken.size}:`));
  for (const rule of broken) assert.ok(statement.includes(rule), rule);
});

inEachBrowser("a finding has a grid of its conditions, and a bug report to copy", async () => {
  await open("mesa");
  const card = page.locator(".finding", { hasText: "HALF_FLOAT coordinates, through glArrayElement" });
  assert.match(await card.locator(".conditions").innerText(), /1 fail[^]*without[^]*\d+ pass/);
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: { writeText: async (copied) => (window.copied = copied) } }));
  await card.locator("button").click();
  assert.match(await page.evaluate(() => window.copied), /HALF_FLOAT[^]*Driver: llvmpipe[^]*Rule: .*§[^]*Expected: [^]*Got: [^]*```c[^]*glArrayElement/);
});

inEachBrowser("a partial or loosened run is stamped", async () => {
  fogcheck("partial", ["run", "--filter", "eq.*", "--shard", "1/2", "--tolerance", "2"]);
  await open("partial");
  assert.deepEqual(await page.locator(".stamp").allInnerTexts(), ["tolerance loosened by 2 codes", "filter eq.*", "shard 1 of 2"]);
  const { cases, run } = results("partial");
  for (const words of [await page.title(), await text("#coverage")]) assert.ok(words.includes(`${cases.length} of ${run.suite_size.toLocaleString("en")}`), words);
  assert.equal(await page.locator("#statement").count(), 0);
});

inEachBrowser("a rule leads to its cases, and a skipped one says why", async () => {
  await open("mesa");
  await click("#bar a:text('Rules')");
  assert.match(await text("[data-rule=CI-BLEND]"), /Skipped\s+needs colour-index mode/);
  assert.match(await text("[data-rule=COORD-NEGATIVE]"), /Required[^]*§3\.10[^]*Broken/);
  await page.selectOption("#rule-result", "Broken");
  assert.equal(await page.locator("[data-rule=EQ-EXP]").count(), 0);
  await click("[data-rule=COORD-NEGATIVE] a");
  assert.equal(await page.locator("#cases tbody tr").count(), results("mesa").cases.filter((one) => one.rule === "COORD-NEGATIVE").length);
  await click("#cases a");
  assert.match(page.url(), /#coord\.negative\./);
});

inEachBrowser("a case shows its pixels, plot, JSON and commands", async () => {
  await open("broken", "#eq.ramp.exp2");
  const { worst } = results("broken").cases.find((one) => one.name === "eq.ramp.exp2");
  assert.match(await text("#inspector"), new RegExp(`Pixel \\(${worst.x}, ${worst.y}\\)[^]*\\t${worst.value}\\t${worst.low} to ${worst.high}\\t✕`));
  const pixel = (kind) => page.locator(`canvas[data-kind=${kind}]`).first().evaluate((canvas, { x, y, channel }) => canvas.getContext("2d").getImageData(x, 63 - y, 1, 1).data[channel], worst);
  assert.equal(await pixel("driver"), worst.value);
  assert.ok(Math.abs((await pixel("reference")) - (worst.low + worst.high) / 2) <= 0.5);
  await page.locator(".pane").first().press("ArrowRight");
  const [, x, distance, factor, own] = (await text("#inspector")).match(/Pixel \((\d+)[^]*Distance ([\d.]+), expected factor ([\d.]+), the driver's ([\d.]+)/).map(Number);
  assert.ok(Math.abs(own - Math.exp(-0.03 * distance)) < 0.01);
  assert.equal(x, worst.x + 1);
  assert.ok(Math.abs(distance - (x - 5.5)) < 0.05 && Math.abs(factor - Math.exp(-((0.03 * distance) ** 2))) < 0.002);
  await page.locator(".pane").first().click({ position: { x: 60, y: 60 } });
  const held = await text("#inspector h3");
  await page.locator(".pane").first().hover({ position: { x: 120, y: 120 } });
  assert.equal(await text("#inspector h3"), held);
  await page.click("#worst");
  assert.equal(await text("#inspector h3"), `Pixel (${worst.x}, ${worst.y})`);
  const width = async () => (await page.locator(".sheet").first().boundingBox()).width;
  const fitted = await width();
  await page.selectOption("#zoom", "4");
  assert.ok((await width()) > 3.5 * fitted);
  await page.locator("#wipe").fill("20");
  const share = await page.locator("canvas + canvas").evaluate((canvas) => {
    const pane = canvas.closest(".pane");
    return ((parseFloat(canvas.style.clipPath.split(" ")[3]) / 100) * canvas.offsetWidth - pane.scrollLeft) / pane.clientWidth;
  });
  assert.ok(Math.abs(share - 0.2) < 0.01, String(share));
  assert.ok((await page.locator("#plot .bad").count()) > 20);
  assert.equal(await page.locator("#plot .band, #plot .fitted").count(), 2);
  assert.equal(JSON.parse(await text("#json")).fog.mode, "exp2");
  assert.match(await text("main"), /fogcheck run .* --filter eq\.ramp\.exp2[^]*fogcheck repro eq\.ramp\.exp2/);
});

inEachBrowser("a warning shows the nominal picture as expected, and a combination its control", async () => {
  const pixels = (kind) => page.locator(`canvas[data-kind=${kind}]`).first().evaluate((canvas) => canvas.toDataURL());
  await open("mesa", "#distance.across-the-eye");
  assert.notEqual(await pixels("reference"), await pixels("driver"));
  await page.close();
  await open("mesa", `#${results("mesa").findings.find(({ when }) => when.includes("line stipple")).cases[0]}`);
  assert.notEqual(await pixels("control"), await pixels("driver"));
});

inEachBrowser("search takes patterns and statuses, and Back keeps the reader's place", async () => {
  await open("mesa", "#/cases");
  await page.fill("#search", "raster.*.bitmap.* fail");
  assert.equal(await text("#found"), `${results("mesa").cases.filter((one) => /^raster\..*\.bitmap\./.test(one.name) && one.outcome === "Fail").length} cases`);
  await page.fill("#search", "state.*");
  const link = page.locator("#cases tbody tr:nth-child(60) a").first();
  await link.scrollIntoViewIfNeeded();
  const place = await page.evaluate(() => scrollY);
  await link.click();
  await shown();
  await page.evaluate(() => history.back());
  await page.waitForSelector("#search");
  await shown();
  assert.ok(place > 500 && Math.abs((await page.evaluate(() => scrollY)) - place) < 5);
  assert.equal(await page.inputValue("#search"), "state.*");
});

inEachBrowser("the offered commands reach the same driver from any folder, and leave the report alone", async () => {
  await open("broken", "#eq.ramp.exp2");
  const [rerun, repro] = await page.locator("main .row > code").allInnerTexts();
  const before = readFileSync(join(work, "broken/report.html"), "utf8");
  const elsewhere = mkdtempSync(join(work, "elsewhere-"));
  const shell = (command) => spawnSync("sh", ["-c", command], { cwd: elsewhere, env: { ...process.env, FOGCHECK_PROXY: "exp2-as-exp" } });
  assert.match(String(shell(rerun).stdout), /Matches EXP; EXP2 was asked for/);
  assert.match(String(shell(`${repro} && cc repro.c && ./a.out`).stdout), /WRONG[^]*FAIL/);
  assert.equal(readFileSync(join(work, "broken/report.html"), "utf8"), before);
});

inEachBrowser("a state case shows expected beside actual, and every kept page opens", async () => {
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

inEachBrowser("two runs show what broke and what was mended", async () => {
  fogcheck("both", ["report", "mesa", "broken"]);
  await open("both");
  const failing = results("broken").cases.filter((one) => one.status === "Fail").length;
  const count = async (id) => Number((await text(`#${id} h2`)).match(/(\d+) cases?, from 1. mesa to 2. broken/)[1]);
  assert.equal((await count("broke")) + (await count("changed")), failing);
  assert.equal(await count("mended"), 0);
  await page.check("#differences");
  assert.ok(await page.locator("#matrix [data-rule=EQ-EXP2]").isVisible());
  assert.ok(await page.locator("#matrix [data-rule=EQ-LINEAR]").isHidden());
  assert.deepEqual(await page.locator("#broke summary strong").allInnerTexts(), ["Matches EXP; EXP2 was asked for"]);
  assert.match(await page.title(), /^Broke \d+/);
  await click("#broke a");
  assert.match(await text("#diagnosis"), /Matches EXP/);
  await page.evaluate(() => history.back());
  assert.ok(await page.locator("#differences").isChecked());
});

inEachBrowser("search and filters work by keyboard among 20,000 cases, and text stays text", async () => {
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

inEachBrowser("it fits a phone", async () => {
  await open("broken", "", { viewport: { width: 360, height: 700 } });
  for (const hash of ["#/rules", "#/cases", "#eq.ramp.exp2", "#state.group.source", "#/overview"]) {
    await page.evaluate((to) => (location.hash = to), hash);
    await shown();
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), hash);
  }
  });

test("Chromium: it follows a dark theme, and prints the statement first", async () => {
  browser = browsers.Chromium;
  await open("broken", "", { viewport: { width: 720, height: 1000 }, colorScheme: "dark" });
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(19, 22, 27)");
  await page.emulateMedia({ media: "print" });
  const { y, height } = await page.locator("#statement").boundingBox();
  assert.ok(y + height < 1000, "the statement ends on the first page");
  assert.ok((await page.locator("[data-rule=EQ-EXP2]").isVisible()) && (await page.locator("#bar").isHidden()));
});

inEachBrowser("a report stays under 25 MB when every case fails with noise", async () => {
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
