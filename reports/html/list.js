// The list of cases, with search and status filters. Only a page of rows is built at a time.

/** @param {CaseResult} result */
const whatHappened = (result) => result.diagnosis?.sentence ?? result.message ?? result.baseline_note ?? "";

/** A shell pattern is for whole names, as with --filter, and a status word for that status. @param {string} word @returns {(result: CaseResult, text: string) => boolean} */
function searchFor(word) {
  const status = STATUSES.find((name) => name.toLowerCase().split("(")[0] === word);
  if (status) return (result) => result.status === status || result.outcome === status;
  if (!/[*?[]/.test(word)) return (_, text) => text.includes(word);
  const part = (/** @type {string} */ piece) => (piece[0] === "*" ? ".*" : piece === "?" ? "." : piece.length > 1 ? piece.replace("[!", "[^") : `\\${piece}`);
  try {
    const pattern = new RegExp(`^${word.replace(/\[[!^]?[\w.-]+\]|\*+|\W/g, part)}$`, "i");
    return (result) => pattern.test(result.name);
  } catch {
    // A range that runs backwards matches nothing.
    return () => false;
  }
}

/** @param {View} view @param {URLSearchParams} query */
function casesPage(view, query) {
  const PAGE_ROWS = 200;
  const rule = view.results.rules.find(({ id }) => id === query.get("rule"));
  const finding = view.summary.findings[Number(query.get("finding") ?? NaN)];
  const pool = finding ? finding.cases.flatMap((name) => view.byName.get(name) ?? []) : rule ? view.byRule.get(rule.id) ?? [] : view.results.cases;
  const entries = pool
    .map((result) => ({ result, rank: STATUSES.indexOf(result.status), text: `${result.name} ${result.rule} ${result.description ?? ""} ${whatHappened(result)}`.toLowerCase() }))
    .sort((a, b) => a.rank - b.rank);
  const chosen = new Set(query.getAll("status"));
  const search = el("input", { type: "search", id: "search", placeholder: "Words, eq.*.exp or a status  ( / )", "aria-label": "Search cases", value: query.get("q") ?? "" });
  const found = el("p", { id: "found", class: "soft", "aria-live": "polite" });
  const body = el("div", { id: "cases" });
  const more = el("button", { id: "more" }, "Show more");
  let shown = history.state?.rows ?? PAGE_ROWS;

  function update() {
    const tests = search.value.toLowerCase().split(/\s+/).map(searchFor);
    const matching = entries.filter(({ result, text }) => (chosen.size === 0 || chosen.has(result.status)) && tests.every((test) => test(result, text)));
    found.textContent = counted(matching.length, "case");
    more.hidden = matching.length <= shown;
    replace(body, table("stack", ["Status", "Case", "Rule", "What happened"], matching.slice(0, shown).map(({ result }) =>
      el("tr", {},
        el("td", {}, badge(result.status)), el("td", {}, view.caseLink(result.name)),
        el("td", { class: "tight" }, result.rule && view.ruleLink(result.rule)),
        el("td", { class: whatHappened(result) ? undefined : "soft" }, whatHappened(result) || result.description)))));
  }

  function refilter() {
    query.set("q", search.value);
    query.delete("status");
    for (const status of chosen) query.append("status", status);
    keepInAddress("/cases", query);
    shown = PAGE_ROWS;
    update();
  }

  const buttons = countStatuses(pool).map(([status, count]) => {
    const button = el("button", { "aria-pressed": String(chosen.has(status)), "data-status": status }, badge(status, `${status} ${count}`));
    button.addEventListener("click", () => {
      if (!chosen.delete(status)) chosen.add(status);
      button.setAttribute("aria-pressed", String(chosen.has(status)));
      refilter();
    });
    return button;
  });
  search.addEventListener("input", refilter);
  more.addEventListener("click", () => {
    shown += 5 * PAGE_ROWS;
    history.replaceState({ ...history.state, rows: shown }, "");
    update();
  });
  update();
  return [
    el("h2", {}, finding ? finding.sentence : rule ? `${rule.id}: ${rule.wording}` : "All cases"),
    el("div", { class: "row screen-only" }, search, buttons), found, card(body, more),
  ];
}
