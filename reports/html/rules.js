// What a run says of each rule, as a table and as a statement.

/** @type {Record<string, string>} */
const LEVELS = { MUST: "Required", MAY: "Allowed", READING: "Our reading", UNDEF: "Undefined" };
const LEVELS_EXPLAINED = "Required: the text demands it. Allowed: a driver may do it. Our reading: the text is unclear, and going against this only warns. Undefined: anything but a crash will do.";

/** The tone of each result, worst first. A baseline changes none of them. @type {Record<string, string>} */
const RULE_RESULTS = { Broken: "Fail", "Holds, with a warning": "Warn", Holds: "Pass", Skipped: "Skip", "Not tested": "Skip" };

/** @param {View} view @param {Rule} rule */
function ruleResult(view, rule) {
  const cases = view.byRule.get(rule.id) ?? [];
  const having = (/** @type {string} */ status) => cases.filter((one) => ownStatus(one) === status);
  const [failing, warning, passing, skipped] = [cases.filter(fails), having("Warn"), having("Pass"), having("Skip")];
  const why = [...new Set(skipped.map((one) => one.message))].slice(0, 2).join("; ");
  const share = (/** @type {CaseResult[]} */ some, /** @type {string} */ verb) => `${some.length} of ${counted(cases.length, "case")} ${verb}${some.length === 1 ? "s" : ""}${skipped.length > 0 ? `; ${skipped.length} skipped: ${why}` : ""}`;
  if (failing.length > 0) return { result: "Broken", note: share(failing, "fail") + (failing.every((one) => tone(one.status) === "known") ? "; known" : "") };
  if (warning.length > 0) return { result: "Holds, with a warning", note: share(warning, "warn") };
  if (passing.length > 0) return { result: "Holds", note: share(passing, "hold") };
  if (skipped.length > 0) return { result: "Skipped", note: why };
  const isSpoiled = view.results.cases.some((one) => one.rule === rule.id && one.outside_fog);
  return { result: "Not tested", note: rule.no_case ?? (isSpoiled ? "its cases have faults outside fog" : "no case of this run is for it") };
}

/** @param {View} view */
const judgedRules = (view) => view.results.rules.filter((rule) => rule.level !== "INFO" || view.byRule.has(rule.id)).map((rule) => ({ rule, ...ruleResult(view, rule) }));

/** @param {View} view @param {ReturnType<typeof judgedRules>} judged */
function ruleTable(view, judged) {
  return table("rules stack", ["Rule", "Level", "Wording and section", "Result"], judged.map(({ rule, result, note }, i) => [
    rule.topic !== judged[i - 1]?.rule.topic && el("tr", {}, el("th", { colspan: 4, scope: "rowgroup" }, rule.topic)),
    el("tr", { "data-rule": rule.id },
      el("td", {}, view.byRule.has(rule.id) ? view.ruleLink(rule.id) : el("span", { class: "name" }, rule.id)),
      el("td", { class: "tight soft" }, LEVELS[rule.level] ?? rule.level),
      el("td", {}, rule.wording, " ", el("span", { class: "soft" }, rule.section)),
      el("td", { style: "width: 15em" }, badge(RULE_RESULTS[result], result), el("div", { class: "soft" }, note))),
  ]));
}

/** @param {View} view @param {URLSearchParams} query */
function rulesPage(view, query) {
  const judged = judgedRules(view);
  const search = el("input", { type: "search", id: "rule-search", placeholder: "Search rules", "aria-label": "Search rules", value: query.get("q") ?? "" });
  const only = el("select", { id: "rule-result", "aria-label": "Result" }, el("option", { value: "" }, "Every result"),
    Object.keys(RULE_RESULTS).map((name) => el("option", { value: name }, `${name} (${judged.filter(({ result }) => result === name).length})`)));
  only.value = query.get("result") ?? "";
  const body = card();
  function update() {
    const words = search.value.toLowerCase().split(/\s+/);
    const text = (/** @type {Rule} */ rule) => `${rule.id} ${rule.topic} ${rule.wording} ${rule.section} ${LEVELS[rule.level]}`.toLowerCase();
    replace(body, ruleTable(view, judged.filter(({ rule, result }) => (!only.value || result === only.value) && words.every((word) => text(rule).includes(word)))));
  }
  for (const [key, input] of Object.entries({ q: search, result: only })) {
    input.addEventListener("input", () => {
      query.set(key, input.value);
      keepInAddress("/rules", query);
      update();
    });
  }
  update();
  return [el("h2", {}, "Conformance by rule"), el("div", { class: "row screen-only" }, search, only), el("p", { class: "soft" }, LEVELS_EXPLAINED), body];
}

/** What was covered, and every rule that is not known to hold. It fits one printed page. @param {View} view */
function statement(view) {
  const { summary, results } = view;
  if (summary.conformance === "none") return null;
  const byResult = groupBy(judgedRules(view), ({ result }) => result);
  const listed = (/** @type {string} */ name) => {
    const some = byResult.get(name) ?? [];
    return some.length === 0 ? "none" : [`${some.length}: `, some.map(({ rule }) => [el("a", { class: "name", href: view.href("/rules", { q: rule.id }), title: rule.wording }, rule.id), " "])];
  };
  const outside = summary.findings.filter(({ kind }) => kind.endsWith("-outside"));
  const pairs = summary.fingerprint.find(([label]) => label === "Pairs of conditions")?.[1];
  return el("section", { id: "statement" }, el("h2", {}, "Conformance statement"), card(facts([
    ["Driver", [summary.title, results.driver.vendor && `, by ${results.driver.vendor}`]], ["Date", results.run.date], ["Suite", `fogcheck ${results.run.tool_version}`],
    ["Covered", [summary.coverage_text, pairs && ` Of the pairs of conditions, ${pairs}.`]],
    ["Rules broken", listed("Broken")], ["Rules with a warning", listed("Holds, with a warning")], ["Rules that hold", String(byResult.get("Holds")?.length ?? 0)],
    ["Rules skipped", listed("Skipped")], ["Rules not tested", listed("Not tested")],
    ["Faults outside fog", outside.length > 0 && `${counted(outside.length, "finding")}, against no rule`]])));
}
