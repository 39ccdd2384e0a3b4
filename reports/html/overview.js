// The first screen, the fingerprint and the conformance table.

/** @param {View} view */
function verdictCard(view) {
  const { summary, results } = view;
  const counts = countStatuses(results.cases);
  const known = counts.some(([status]) => status === "ExpectedFail");
  const status = summary.verdict === "PASS" ? (known ? "ExpectedFail" : "Pass") : summary.verdict === "FAIL" ? "Fail" : "Warn";
  return el("div", { class: `card verdict ${tone(status)}` },
    el("h1", {}, results.driver.renderer),
    el("p", { class: "soft" }, [results.driver.version, results.driver.platform, results.run.date].filter(Boolean).join(" · ")),
    el("div", { class: "row" },
      el("span", { class: "word", id: "verdict" }, summary.verdict),
      summary.stamps.map((stamp) => el("span", { class: "stamp" }, stamp)),
      el("span", {}, summary.explanation)),
    el("div", { class: "meter", "aria-hidden": "true" }, counts.map(([name, count]) => el("span", { class: tone(name), style: `flex: ${count}` }))),
    el("div", { class: "row", id: "counts" }, counts.map(([name, count]) => el("a", { href: view.href("/cases", { status: name }) }, badge(name, `${count} ${name}`)))));
}

/** What is right beside what the driver gave, as pictures or as answers. @param {CaseResult | undefined} result */
async function thumbnail(result) {
  const pair = (/** @type {Child} */ due, /** @type {Child} */ got, what = "") => [
    el("figure", {}, due, el("figcaption", {}, `right${what}`)), el("figure", {}, got, el("figcaption", {}, `driver${what}`))];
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

/** @param {StoredFinding | undefined} finding */
function smallestCase(finding) {
  const download = (/** @type {string} */ name, /** @type {string} */ label, /** @type {string} */ text) =>
    el("a", { download: name, href: `data:text/plain;charset=utf-8,${encodeURIComponent(text)}` }, label);
  return finding?.smallest && el("p", { class: "screen-only smallest" },
    download("smallest.json", "Smallest case", finding.smallest),
    finding.reproducer && [" · ", download("repro.c", "C reproducer", finding.reproducer)]);
}

/** @param {View} view @param {Finding} finding */
async function findingCard(view, finding) {
  const [first] = finding.cases;
  const more = finding.rules.length - 3;
  return el("div", { class: `card finding ${finding.kind}` },
    el("a", { class: "thumb", href: view.href(first), tabindex: -1, "aria-hidden": "true" }, await thumbnail(view.byName.get(first))),
    el("div", {},
      el("h3", {}, el("a", { href: view.href(first) }, finding.sentence)),
      el("p", {},
        el("a", { href: view.href("/cases", { finding: view.summary.findings.indexOf(finding) }) }, counted(finding.cases.length, "case")),
        finding.rules.slice(0, 3).map((id) => [" · ", view.ruleLink(id)]), more > 0 && ` and ${counted(more, "more rule")}`),
      el("p", { class: "soft" }, finding.reason || view.results.rules.find(({ id }) => id === finding.rules[0])?.wording),
      smallestCase(view.results.findings[finding.index])));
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

/** A rule's worst status, and the words for it. @param {CaseResult[]} cases */
function ruleResult(cases) {
  const [[status, count]] = countStatuses(cases);
  const skipped = cases.filter((one) => one.status === "Skip");
  const why = [...new Set(skipped.map((one) => one.message))].slice(0, 2).join("; ");
  const note = status === "Skip" ? why : `${count} of ${counted(cases.length, "case")}${skipped.length > 0 ? `; ${skipped.length} skipped: ${why}` : ""}`;
  return { status, note };
}

/** @param {View} view */
function conformanceTable(view) {
  const rows = view.results.rules.map((rule, i, rules) => {
    const cases = view.byRule.get(rule.id);
    if (!cases && rule.level === "INFO") return null;
    const result = cases && ruleResult(cases);
    return [
      rule.topic !== rules[i - 1]?.topic && el("tr", {}, el("th", { colspan: 4, scope: "rowgroup" }, rule.topic)),
      el("tr", { "data-rule": rule.id },
        el("td", {}, cases ? view.ruleLink(rule.id) : el("span", { class: "name" }, rule.id)),
        el("td", { class: "tight soft" }, rule.level),
        el("td", {}, rule.wording, " ", el("span", { class: "soft" }, rule.section)),
        el("td", { style: "width: 15em" }, result ? badge(result.status) : badge("Skip", "Not tested"),
          el("div", { class: "soft" }, result ? result.note : rule.no_case ?? "no case of this run is for it"))),
    ];
  });
  return [el("h2", {}, "Conformance by rule"), card(table("rules stack", ["Rule", "Level", "Wording and section", "Result"], rows))];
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
      ["Baseline", run.baseline ?? "none"], ["Tool", `fogcheck ${run.tool_version ?? ""}`]])),
  ];
}

/** On paper, the overview is the whole conformance statement. @param {View} view */
async function overviewPage(view) {
  return [
    el("p", { class: "print-only" }, "Fog conformance statement"),
    verdictCard(view), await findingSections(view), driverSections(view),
    el("div", { class: "print-only" }, conformanceTable(view)),
  ];
}
