// Picks the page that the address names.

const bar = document.getElementById("bar") ?? document.body;
const main = document.getElementById("page") ?? document.body;

/** How far down the reader was at each entry of the history. A page is built too late for the browser to restore that. @type {Map<number, number>} */
const places = new Map();
/** @type {number | undefined} */
let shownVisit;
history.scrollRestoration = "manual";
for (const event of ["scroll", "click"]) addEventListener(event, () => shownVisit !== undefined && places.set(shownVisit, scrollY));

/** @param {View} view @param {string} page */
function showBar(view, page) {
  const pages = [["/overview", "Overview"], ["/rules", "Rules"], ["/cases", "Cases"]].filter(([name]) => name !== "/rules" || view.results.rules.length > 0);
  if (views.length > 1) pages.unshift(["/compare", "Compare"]);
  const picker = el("select", { id: "run", "aria-label": "Run" }, views.map(({ index, name }) => el("option", { value: index }, name)));
  picker.value = String(view.index);
  picker.addEventListener("change", () => (location.hash = views[Number(picker.value)].href(page === "/compare" ? "/overview" : page)));
  replace(bar,
    el("strong", {}, "fogcheck"),
    pages.map(([name, label]) => el("a", { href: view.href(name), "aria-current": name === page ? "page" : undefined }, label)),
    views.length > 1 && picker);
}

/** @param {View} view @param {string} page @param {URLSearchParams} query @returns {Child | Promise<Child>} */
function build(view, page, query) {
  if (page === "/compare") return comparePage(query);
  if (page === "/overview") return overviewPage(view);
  if (page === "/rules") return [verdictCard(view), rulesPage(view, query)];
  if (page === "/cases") return casesPage(view, query);
  const result = view.byName.get(page);
  return result ? casePage(view, result) : card(`This run has no case "${page}".`);
}

/** @param {View} view @param {string} page */
function titleOf({ summary, results }, page) {
  if (page === "/compare") return compareTitle();
  const answers = summary.conformance === "none" ? `${summary.verdict} in ${summary.share} cases` : `${summary.conformance_text} Gate: ${summary.verdict}`;
  return `${page.startsWith("/") ? answers : page} · ${results.driver.renderer}`;
}

async function route() {
  const { hash } = location;
  const [name, parameters] = hash.slice(1).split("?");
  const query = new URLSearchParams(parameters);
  const page = name || (views.length > 1 ? "/compare" : "/overview");
  const view = views[Number(query.get("run"))] ?? views[0];
  shownVisit = undefined;
  const visit = history.state?.visit ?? Math.random();
  history.replaceState({ ...history.state, visit }, "");
  const content = await build(view, page, query);
  // The reader may have moved on while pictures were unpacked.
  if (hash !== location.hash) return;
  showBar(view, page);
  replace(main, content);
  document.title = `${titleOf(view, page)} · fogcheck`;
  main.dataset.shown = hash;
  main.focus({ preventScroll: true });
  scrollTo(0, places.get(visit) ?? 0);
  shownVisit = visit;
}

addEventListener("hashchange", route);
addEventListener("keydown", async (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  if (!document.getElementById("search")) {
    const view = views[Number(new URLSearchParams(location.hash.split("?")[1]).get("run"))] ?? views[0];
    history.pushState(null, "", view.href("/cases"));
    await route();
  }
  document.getElementById("search")?.focus();
});
route();
