// A finding: what happens, when, and what is needed to report it.

/** What is expected beside what the driver gave, as pictures or as answers. @param {CaseResult | undefined} result */
async function thumbnail(result) {
  const pair = (/** @type {Child} */ due, /** @type {Child} */ got, what = "") => [
    el("figure", {}, due, el("figcaption", {}, `expected${what}`)), el("figure", {}, got, el("figcaption", {}, `driver${what}`))];
  const value = (/** @type {string | undefined} */ text) => el("div", { class: "value" }, text?.replaceAll("GL_", "").replaceAll("_", " "));
  const wrong = result?.detail?.steps?.find((step) => step.ok === false);
  if (wrong) return pair(value(wrong.expected), value(wrong.actual));
  if (!result?.detail?.image) return el("div", { class: "value" }, result?.outcome ?? "not run");
  const pixels = await Pixels.unpack(result.detail.image);
  const alpha = pixels.onlyAlphaIsWrong();
  return [
    pair(pixels.draw("reference", alpha), pixels.draw("driver", alpha), alpha ? " α" : ""),
    el("figure", {}, pixels.draw("difference", alpha), el("figcaption", {}, "error"))];
}

/** Where it fails and where it passes: the first condition down, and the others across. @param {GridCell[]} grid */
function conditionGrid(grid) {
  const [first, ...others] = grid[grid.length - 1].with ?? [];
  const pairs = grid.filter((_, i) => i % 2 === 0).map((without, i) => [grid[2 * i + 1], without]).reverse();
  const heading = (/** @type {GridCell} */ cell) => cell.with?.join(", ") ?? (others.length > 1 ? "neither" : "without");
  const count = (/** @type {GridCell} */ { failing, passing }) =>
    el("td", {}, failing > 0 && el("div", {}, badge("Fail", `${failing} fail`)), passing > 0 && badge("Pass", `${passing} pass`), failing + passing === 0 && "no case");
  return table("conditions", ["", ...pairs.map(([, without]) => heading(without))],
    [first, "without"].map((label, row) => el("tr", {}, el("th", { scope: "row" }, label), pairs.map((pair) => count(pair[row])))));
}

/** @param {CaseResult} result */
function expectedAndGot({ detail, worst, message }) {
  const step = detail?.steps?.find((one) => one.ok === false);
  if (step) return [`Expected: ${step.expected}, from ${step.calls.join(" ")}`, `Got: ${step.actual}`];
  if (!worst) return [`Got: ${message}`];
  const channel = ["red", "green", "blue", "alpha"][worst.channel];
  return [`Expected: ${channel} of ${worst.low} to ${worst.high} at pixel (${worst.x}, ${worst.y})`, `Got: ${worst.value}`];
}

/** As Markdown. @param {View} view @param {Finding} finding */
function bugReport(view, finding) {
  const stored = view.results.findings[finding.index];
  const rule = view.results.rules.find(({ id }) => id === finding.rules[0]);
  const first = view.byName.get(finding.cases[0]);
  const [language, code] = stored.reproducer ? ["c", stored.reproducer] : ["json", stored.smallest ?? first?.detail?.json];
  const fence = "`".repeat(Math.max(2, ...(code?.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return [
    finding.sentence,
    [
      `Driver: ${view.summary.title}`, rule && `Rule: ${rule.id} (${rule.section}): ${rule.wording}`,
      `Found by fogcheck ${view.results.run.tool_version} in ${counted(finding.cases.length, "case")}, such as ${finding.cases[0]}`, ...(first ? expectedAndGot(first) : []),
    ].filter(Boolean).map((line) => `- ${line}`).join("\n"),
    code && `${fence}${language}\n${code.trimEnd()}\n${fence}`,
  ].filter(Boolean).join("\n\n");
}

/** @param {View} view @param {Finding} finding */
function findingActions(view, finding) {
  const { smallest, reproducer } = view.results.findings[finding.index];
  const download = (/** @type {string} */ name, /** @type {string} */ label, /** @type {string | undefined} */ text) =>
    text && el("a", { download: name, href: `data:text/plain;charset=utf-8,${encodeURIComponent(text)}` }, label);
  const report = el("textarea", { hidden: "", readonly: "", "aria-label": "Bug report" });
  const copy = copyButton("Copy a bug report", () => bugReport(view, finding), () => {
    Object.assign(report, { hidden: false, value: bugReport(view, finding) }).select();
  });
  return el("div", { class: "screen-only smallest" },
    el("p", { class: "row" }, copy, download("smallest.json", "Smallest case", smallest), download("repro.c", "C reproducer", reproducer)), report,
    smallest && el("details", {}, el("summary", {}, "Show the smallest case"), el("pre", {}, smallest.slice(0, 4000))));
}

/** @param {View} view @param {Finding} finding */
async function findingCard(view, finding) {
  const [first] = finding.cases;
  const more = finding.rules.length - 3;
  const stored = view.results.findings[finding.index];
  return el("div", { class: `card finding ${finding.kind}` },
    el("a", { class: "thumb", href: view.href(first), tabindex: -1, "aria-hidden": "true" }, await thumbnail(view.byName.get(first))),
    el("div", {},
      el("h3", {}, el("a", { href: view.href(first) }, finding.sentence)),
      el("p", {},
        el("a", { href: view.href("/cases", { finding: view.summary.findings.indexOf(finding) }) }, counted(finding.cases.length, "case")),
        finding.rules.slice(0, 3).map((id) => [" · ", view.ruleLink(id)]), more > 0 && ` and ${counted(more, "more rule")}`),
      el("p", { class: "soft" }, finding.reason || view.results.rules.find(({ id }) => id === finding.rules[0])?.wording),
      finding.remarks.map((remark) => el("p", { class: "soft" }, sentence(remark))),
      stored?.grid && conditionGrid(stored.grid), stored && findingActions(view, finding)));
}

/** @param {View} view */
function findingSections(view) {
  const kinds = [...new Map(view.summary.findings.map(({ kind, tone, heading }) => [kind, [kind, tone, heading]])).values()];
  const most = 60;
  return Promise.all(kinds.map(async ([kind, status, title]) => {
    const findings = view.summary.findings.filter((finding) => finding.kind === kind);
    const cases = new Set(findings.flatMap((finding) => finding.cases)).size;
    return findings.length > 0 && el("section", { id: `findings-${kind}` },
      el("h2", {}, badge(status, title), el("span", { class: "soft" }, ` ${counted(findings.length, "finding")} in ${counted(cases, "case")}`)),
      el("div", { class: "findings" }, await Promise.all(findings.slice(0, most).map((finding) => findingCard(view, finding)))),
      findings.length > most && el("p", {}, el("a", { href: view.href("/cases") }, `${findings.length - most} more findings are in the list of cases.`)));
  }));
}
