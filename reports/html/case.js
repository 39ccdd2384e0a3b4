// One case's page.

/** @param {StepRow[]} steps */
function callsTable(steps) {
  const checked = steps.some((step) => step.expected !== undefined);
  const rows = steps.map((step) =>
    el("tr", { class: step.ok === false ? "wrong" : undefined },
      el("td", {}, el("pre", {}, step.calls.join("\n"))),
      checked && [el("td", {}, step.expected), el("td", {}, step.actual && `${step.ok ? "✓" : "✕"} ${step.actual}`)]));
  return el("div", { id: "calls" }, table("", checked ? ["Call", "Expected", "Actual"] : [], rows));
}

/** @param {string} label @param {string} text */
function commandLine(label, text) {
  const code = el("code", {}, text);
  return [label, el("div", { class: "row" }, code, copyButton("Copy", () => text, () => getSelection()?.selectAllChildren(code)))];
}

/** @param {View} view @param {CaseResult} result */
function caseHeading(view, result) {
  const rule = view.results.rules.find(({ id }) => id === result.rule);
  const { tightness } = result;
  const findings = view.summary.findings.filter((one) => one.index >= 0 && one.cases.includes(result.name));
  const chance = (result.causes ?? []).filter(({ id, breadth }) => id !== result.diagnosis?.id && breadth !== "description").map((cause) => cause.sentence);
  return el("div", { class: `card verdict ${tone(result.status)}` },
    el("div", { class: "row" }, el("h1", {}, result.name), badge(result.status)),
    el("p", {}, result.description),
    findings.length > 0 && el("div", { id: "diagnosis" }, findings.map((one) =>
      el("p", { class: "cause" }, el("a", { href: view.href("/cases", { finding: view.summary.findings.indexOf(one) }) }, one.sentence)))),
    facts([
      ["Result", result.message],
      ["In this case", !findings.some((one) => one.sentence.toLowerCase().startsWith(result.diagnosis?.sentence.toLowerCase() ?? "")) && result.diagnosis?.sentence],
      [result.diagnosis ? "Also fits" : "Fits, perhaps by chance", [...new Set(chance)].slice(0, 4).join("; ")],
      ["Baseline", result.baseline_note],
      ["Rule", rule && [view.ruleLink(rule.id), ` ${rule.wording} `, el("span", { class: "soft" }, `(${rule.section})`)]],
      ["Models that fit", result.models?.join(", ")],
      ["Notes", result.notes?.join("; ")],
      ["Extra tolerance", !!result.tolerance && counted(result.tolerance, "code")],
      ["Ranges", result.detail?.image && tightness && `at most ${brief(tightness.widest_range)} codes wide; ${(100 * tightness.edge_share).toFixed(1)}% of pixels lie on an edge`],
    ]));
}

/** @param {View} view @param {CaseResult} result */
async function casePage(view, result) {
  const { detail, name } = result;
  const { summary, results } = view;
  const shown = detail?.image && viewer(await Pixels.unpack(detail.image), result);
  const hasChecks = detail?.steps?.some((step) => step.expected !== undefined);
  const command = results.run.command === "check" ? "check" : "run";
  const section = (/** @type {string} */ title, /** @type {Child} */ content) => content && [el("h2", {}, title), card(content)];
  const calls = section("Calls", detail?.steps && callsTable(detail.steps));
  return [
    caseHeading(view, result),
    hasChecks && calls,
    shown && [shown.pictures, el("div", { class: "split" }, shown.inspector, detail.plot && factorPlot(detail.plot, result.diagnosis))],
    !detail && result.outcome && result.outcome !== "Skip" && card("This report keeps no pictures of this case. The command below makes one that does."),
    section("The driver's last output", result.log && el("pre", {}, result.log)),
    section("Commands", result.outcome && facts([
      commandLine("Run it again", `${summary.program} ${command}${summary.paths}${summary.driver_arguments}${summary.judging_arguments} --filter ${name} --out ${summary.rerun_out}`),
      results.driver.api === "other" || results.run.look ? [] : commandLine("C reproducer", `${summary.program} repro ${name}${summary.paths}${summary.driver_arguments}${summary.judging_arguments} > repro.c`),
    ])),
    !hasChecks && calls,
    section("The case", detail && el("pre", { id: "json" }, detail.json)),
  ];
}
