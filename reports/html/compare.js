// Several runs side by side.

/** @param {CaseResult | undefined} result */
const wasJudged = (result) => !!result && !["Skip", "Missing"].includes(ownStatus(result));

/** The second run against the first. @param {View} before @param {View} after */
function changesBetween(before, after) {
  const pairs = after.results.cases.flatMap((now) => {
    const then = before.byName.get(now.name);
    return then && wasJudged(then) && wasJudged(now) ? [{ then, now }] : [];
  });
  const differently = new Set(after.summary.differently);
  return [
    { id: "broke", title: "Broke", status: "Fail", view: after, names: pairs.filter(({ then, now }) => fails(now) && !fails(then)).map(({ now }) => now.name) },
    { id: "changed", title: "Fails differently", status: "Warn", view: after, names: [...differently] },
    { id: "mended", title: "Mended", status: "Pass", view: before, names: pairs.filter(({ then, now }) => fails(then) && !fails(now)).map(({ now }) => now.name) },
  ];
}

/** A case goes to its finding that the other run lacks, if it has one. @param {View} view @param {View} other @param {string[]} names */
function byFinding(view, other, names) {
  const shared = new Set(other.summary.findings.map((finding) => finding.sentence));
  const findings = view.summary.findings.filter(({ index }) => index >= 0).sort((a, b) => Number(shared.has(a.sentence)) - Number(shared.has(b.sentence)));
  const sentenceOf = new Map(findings.reverse().flatMap((finding) => finding.cases.map((name) => [name, finding.sentence])));
  return [...groupBy(names, (name) => sentenceOf.get(name) ?? "With no finding")].sort(([, a], [, b]) => b.length - a.length);
}

/** @param {View} view @param {string} title @param {string[]} names */
function caseGroup(view, title, names) {
  const list = el("p", { class: "row" });
  const group = el("details", { class: "group" }, el("summary", {}, el("strong", {}, title), ` (${counted(names.length, "case")})`), list);
  group.addEventListener("toggle", () => replace(list, names.map((name) => view.caseLink(name))), { once: true });
  return [group, el("p", { class: "soft example" }, "such as ", view.caseLink(names[0]))];
}

/** @param {View} before @param {View} after */
function changeSections(before, after) {
  return changesBetween(before, after).map(({ id, title, status, view, names }) => el("section", { id },
    el("h2", {}, badge(status, title), el("span", { class: "soft" }, ` ${counted(names.length, "case")}, from ${before.name} to ${after.name}`)),
    names.length > 0 && card(byFinding(view, view === after ? before : after, names).map(([sentence, some]) => caseGroup(view, sentence, some)))));
}

function notCompared() {
  const groups = views.flatMap((view) => {
    const alone = view.results.cases.filter((one) => wasJudged(one) && views.some((other) => !wasJudged(other.byName.get(one.name))));
    return alone.length > 0 ? [caseGroup(view, `Judged in ${view.name}, and skipped or absent in another run`, alone.map(({ name }) => name))] : [];
  });
  return el("section", { id: "not-compared" }, el("h2", {}, "Not compared"), card(groups.length > 0 ? groups : "Nothing: the runs judged the same cases."));
}

/** @param {Rule} rule */
function matrixRow(rule) {
  const all = views.map((view) => view.byRule.get(rule.id));
  const isDifferent = (/** @type {CaseResult[] | undefined} */ cases, /** @type {number} */ i) => cases?.some(({ name }) => views[i].summary.differently.includes(name));
  const differs = new Set(all.map((cases) => cases?.map((one) => one.name + ownStatus(one)).join())).size > 1 || all.some(isDifferent);
  const cells = views.map((view, i) => {
    const { result, note } = ruleResult(view, rule);
    return el("td", {}, el("a", { href: view.href("/cases", { rule: rule.id }) }, badge(RULE_RESULTS[result], result)),
      all[i] && el("div", { class: "soft" }, note.split(";")[0], isDifferent(all[i], i) && "; fails differently"));
  });
  return all.some(Boolean) ? [{ differs, row: el("tr", { "data-rule": rule.id }, el("td", {}, el("span", { class: "name" }, rule.id), el("div", { class: "soft" }, rule.wording)), cells) }] : [];
}

function compareTitle() {
  if (views.length > 2) return `${views.length} runs compared`;
  return changesBetween(views[0], views[1]).map(({ title, names }) => `${title} ${names.length}`).join(", ");
}

/** @param {URLSearchParams} query */
function comparePage(query) {
  const rules = new Map(views.flatMap((view) => view.results.rules.map((rule) => [rule.id, rule])));
  const rows = [...rules.values(), { id: "", wording: "Cases with no rule", topic: "", level: "", section: "" }].flatMap(matrixRow);
  const onlyDifferences = el("input", { type: "checkbox", id: "differences" });
  onlyDifferences.checked = query.has("differences");
  const update = () => rows.forEach(({ differs, row }) => (row.hidden = onlyDifferences.checked && !differs));
  onlyDifferences.addEventListener("change", () => {
    keepInAddress("/compare", new URLSearchParams(onlyDifferences.checked ? "differences" : ""));
    update();
  });
  update();
  return [
    el("p", { class: "screen-only" }, el("label", {}, onlyDifferences, " Only the differences")),
    card(table("stack", [], views.map((view) => el("tr", {},
      el("td", {}, el("a", { href: view.href("/overview") }, view.name), el("div", { class: "soft" }, `${view.summary.title} · ${view.results.run.date}`)),
      el("td", {}, el("strong", {}, view.summary.conformance_text), ` ${view.summary.coverage_text} `, view.summary.stamps.map((stamp) => [el("span", { class: "stamp" }, stamp), " "])))))),
    views.length === 2 && changeSections(views[0], views[1]), notCompared(),
    el("h2", {}, "Rules by run"),
    el("div", { class: "card scroll", id: "matrix" }, table("matrix", ["Rule", ...views.map((view) => view.name)], rows.map(({ row }) => row))),
  ];
}
