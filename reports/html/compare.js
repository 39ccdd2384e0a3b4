// Several runs side by side.

/** What the driver did, whatever each run's baseline made of it. @param {CaseResult} result */
const ownStatus = (result) => result.outcome ?? "Missing";

/** @param {CaseResult} result */
const fails = (result) => tone(ownStatus(result)) === "fail";

/** For two runs: the second against the first. @param {View} before @param {View} after */
function changes(before, after) {
  const pairs = after.results.cases.flatMap((now) => {
    const then = before.byName.get(now.name);
    return then?.outcome && now.outcome ? [{ then, now }] : [];
  });
  const lists = [
    { id: "broke", title: "Broke", status: "Fail", rows: pairs.filter(({ then, now }) => fails(now) && !fails(then)) },
    { id: "mended", title: "Mended", status: "Pass", rows: pairs.filter(({ then, now }) => fails(then) && !fails(now) && now.outcome !== "Skip") },
    { id: "changed", title: "Fails differently", status: "Warn", rows: pairs.filter(({ then, now }) => fails(then) && fails(now) && (then.outcome !== now.outcome || then.diagnosis?.id !== now.diagnosis?.id)) },
    { id: "skipped", title: "No longer run", status: "Skip", rows: pairs.filter(({ then, now }) => now.outcome === "Skip" && then.outcome !== "Skip") },
  ];
  const most = 200;
  return lists.map(({ id, title, status, rows }) => (rows.length > 0 || id === "broke" || id === "mended") && el("section", { id },
    el("h2", {}, badge(status, title), el("span", { class: "soft" }, ` ${counted(rows.length, "case")} from run 1 to run 2`)),
    rows.length > 0 && card(
      table("stack", [], rows.slice(0, most).map(({ then, now }) => el("tr", {},
        el("td", {}, (id === "mended" ? before : after).caseLink(now.name)),
        el("td", { class: "tight" }, badge(ownStatus(then)), " → ", badge(ownStatus(now))),
        el("td", {}, whatHappened(id === "mended" ? then : now))))),
      rows.length > most && el("p", { class: "soft" }, `and ${rows.length - most} more`))));
}

function comparePage() {
  const rules = new Map(views.flatMap((view) => view.results.rules.map((rule) => [rule.id, rule])));
  const rows = [...rules.values(), { id: "", wording: "Cases with no rule" }].flatMap((rule) => {
    const all = views.map((view) => view.byRule.get(rule.id)?.map((one) => ({ ...one, status: ownStatus(one) })));
    if (!all.some(Boolean)) return [];
    const differs = new Set(all.map((cases) => cases?.map((one) => one.name + one.status).join())).size > 1;
    const cells = all.map((cases, i) => {
      const [status, count] = cases ? countStatuses(cases)[0] : ["", 0];
      return el("td", {}, cases ? el("a", { href: views[i].href("/cases", { rule: rule.id }), title: ruleResult(cases).note }, badge(status, `${status} ${count}/${cases.length}`)) : "not run");
    });
    return [{ differs, row: el("tr", { "data-rule": rule.id }, el("td", {}, el("span", { class: "name" }, rule.id), el("div", { class: "soft" }, rule.wording)), cells) }];
  });
  const onlyDifferences = el("input", { type: "checkbox", id: "differences" });
  onlyDifferences.addEventListener("change", () => {
    for (const { differs, row } of rows) row.hidden = onlyDifferences.checked && !differs;
  });
  const headings = views.map(({ results, index }) => [`${index + 1}. ${results.driver.renderer}`, el("div", { class: "soft" }, results.driver.version)]);
  return [
    card(table("stack", [], views.map((view) => el("tr", {},
      el("td", {}, el("a", { href: view.href("/overview") }, `${view.index + 1}. ${view.summary.title}`), el("div", { class: "soft" }, view.results.run.date)),
      el("td", {}, el("strong", {}, view.summary.verdict), " ", view.summary.stamps.map((stamp) => [el("span", { class: "stamp" }, stamp), " "]), view.summary.explanation))))),
    views.length === 2 && changes(views[0], views[1]),
    el("h2", {}, "Rules by driver"),
    el("label", { class: "screen-only" }, onlyDifferences, " Only the differences"),
    el("div", { class: "card scroll", id: "matrix" }, table("matrix", ["Rule", ...headings], rows.map(({ row }) => row))),
  ];
}
