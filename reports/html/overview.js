// The first screen. On paper, it is the conformance statement and what backs it.

/** @param {View} view */
function verdictCard(view) {
  const { summary, results } = view;
  const counts = countStatuses(results.cases);
  const gate = summary.verdict === "FAIL" ? "Fail" : summary.verdict === "PASS" && !summary.is_partial ? "Pass" : "Warn";
  const conformance = { conforms: "Pass", "does-not": "Fail" }[summary.conformance] ?? "Skip";
  const unselected = (results.run.suite_size ?? 0) - results.cases.length;
  const print = el("button", { class: "screen-only", id: "print" }, "Print");
  print.addEventListener("click", () => window.print());
  return el("div", { class: `card verdict ${tone(conformance === "Skip" ? gate : conformance)}` },
    el("div", { class: "row spread" }, el("h1", {}, results.driver.renderer), print),
    el("p", { class: "soft" }, [summary.name, results.driver.version, results.driver.platform, results.run.date].filter(Boolean).join(" · ")),
    el("p", { class: `answer ${tone(conformance)}`, id: "conformance" }, summary.conformance_text),
    el("p", { class: "row" },
      el("span", { class: `badge ${tone(gate)}` }, "Gate: ", el("span", { id: "verdict" }, summary.verdict)), el("span", {}, summary.gate_text),
      el("strong", { id: "coverage" }, summary.coverage_text)),
    el("p", { class: "row" }, summary.stamps.map((stamp) => el("span", { class: "stamp" }, stamp))),
    el("div", { class: "meter", "aria-hidden": "true" },
      counts.map(([name, count]) => el("span", { class: tone(name), style: `flex: ${count}` })), unselected > 0 && el("span", { class: "unselected", style: `flex: ${unselected}` })),
    el("div", { class: "row", id: "counts" }, counts.map(([name, count]) =>
      el("a", { href: view.href("/cases", { status: name }) }, badge(name, `${count} ${name === "ExpectedFail" ? "known to fail" : name}`)))),
    summary.advice.map((advice) => el("p", { class: "advice screen-only" }, advice)));
}

/** @param {View} view */
function driverSections(view) {
  const { driver, run } = view.results;
  return [
    view.summary.fingerprint.length > 0 && [
      el("h2", {}, "Fingerprint", el("span", { class: "soft" }, " from the cases that did not fail")),
      el("div", { class: "card", id: "fingerprint" }, facts(view.summary.fingerprint))],
    el("h2", {}, "What was tested"),
    card(facts([
      ["Vendor", driver.vendor], ["Library", driver.library],
      ["Precision", run.command !== "check" && `${driver.bits.join("/")} colour bits, ${driver.subpixel_bits} subpixel bits`],
      ["Look", run.look && [run.look.name, el("pre", {}, run.look.json)]],
      ["Baseline", run.baseline ?? "none"], ["Tool", `fogcheck ${run.tool_version ?? ""}`]])),
  ];
}

/** @param {View} view */
async function overviewPage(view) {
  const hasStatement = view.summary.conformance !== "none";
  return el("div", { class: "overview" },
    verdictCard(view), el("div", { class: "after-statement" }, await findingSections(view)), statement(view),
    el("div", { class: "after-statement" }, driverSections(view),
      hasStatement && el("div", { class: "print-only" }, el("h2", {}, "Conformance by rule"), el("p", { class: "soft" }, LEVELS_EXPLAINED), ruleTable(view, judgedRules(view)))));
}
