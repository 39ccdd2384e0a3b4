// Building elements. Text only ever enters the page as text nodes and attribute values.

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, string | number | undefined>} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children) {
    if (Array.isArray(child)) fill(element, {}, child);
    else if (child instanceof Node) element.append(child);
    else if (child || child === 0) element.append(String(child));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number | undefined>} attributes
 * @param {Child[]} children
 */
function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number | undefined>} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Element} element @param {Child[]} children */
function replace(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

/** @param {string} className @param {Child[]} headings @param {Child} rows */
function table(className, headings, rows) {
  const head = el("thead", {}, el("tr", {}, headings.map((text) => el("th", { scope: "col" }, text))));
  return el("table", { class: className }, headings.length > 0 && head, el("tbody", {}, rows));
}

/** @param {Child[][]} pairs */
function facts(pairs) {
  const rows = pairs.filter(([, value]) => value);
  return table("facts", [], rows.map(([label, value]) => el("tr", {}, el("th", { scope: "row" }, label), el("td", {}, value))));
}

/** @param {Child[]} children */
const card = (...children) => el("div", { class: "card" }, children);

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** A sentence starts with a capital, unless it starts with a name such as glFogi. @param {string} text */
const sentence = (text) => (/^gl[A-Z]/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1));

/** @param {number} value */
const brief = (value) => String(Number(value.toPrecision(4)));

/** Worst first. */
const STATUSES = ["Crash", "Timeout", "Fail", "Flake", "Missing", "UnexpectedImprovement(Pass)", "ExpectedFail", "KnownFlake", "Warn", "Pass", "Skip"];

/** @param {string} status */
function tone(status) {
  return { Pass: "pass", Warn: "warn", Skip: "skip", ExpectedFail: "known", KnownFlake: "known" }[status] ?? "fail";
}

/** A status is always a sign and a word, and never a colour alone. @param {string} status @param {string} text */
function badge(status, text = status) {
  const sign = { pass: "✓", warn: "▲", skip: "–", known: "◆" }[tone(status)] ?? "✕";
  return el("span", { class: `badge ${tone(status)}` }, el("span", { "aria-hidden": "true" }, sign, " "), text);
}

/** What the driver did, whatever a baseline made of it. @param {CaseResult} result */
const ownStatus = (result) => result.outcome ?? "Missing";

/** @param {CaseResult} result */
const fails = (result) => !!result.outcome && result.outcome !== "Missing" && tone(result.outcome) === "fail";

/** @template T @param {T[]} items @param {(item: T) => string} keyOf */
function groupBy(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) (groups.get(keyOf(item)) ?? groups.set(keyOf(item), []).get(keyOf(item)))?.push(item);
  return groups;
}

/** Where there is no clipboard, the text is selected instead. @param {string} label @param {() => string} text @param {() => void} select */
function copyButton(label, text, select) {
  const button = el("button", { class: "screen-only" }, label);
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
    } catch {
      select();
      button.textContent = "Press Ctrl+C";
    }
  });
  return button;
}

/** The address keeps a page's filters, so that Back and a copied link come to the same view. @param {string} page @param {URLSearchParams} query */
const keepInAddress = (page, query) => history.replaceState(history.state, "", `#${page}?${query}`);

/** @param {CaseResult[]} cases @returns {[string, number][]} */
function countStatuses(cases) {
  const counts = new Map();
  for (const { status } of cases) counts.set(status, (counts.get(status) ?? 0) + 1);
  return STATUSES.filter((status) => counts.has(status)).map((status) => [status, counts.get(status)]);
}

/** @type {Run[]} */
const runs = JSON.parse(document.getElementById("data")?.textContent ?? "[]");

/** Links keep the run that they belong to. No case's name starts with "/", so those are the other pages. */
class View {
  /** @param {number} index */
  constructor(index) {
    this.index = index;
    this.summary = runs[index].summary;
    this.results = runs[index].results;
    this.byName = new Map(this.results.cases.map((one) => [one.name, one]));
    this.byRule = groupBy(this.results.cases.filter((one) => !one.outside_fog), (one) => one.rule);
    this.name = `${index + 1}. ${this.summary.name || this.results.driver.renderer}`;
  }

  /** @param {string} page @param {Record<string, string | number>} parameters */
  href(page, parameters = {}) {
    const query = new URLSearchParams(Object.entries(parameters).map(([key, value]) => [key, String(value)]));
    if (this.index > 0) query.set("run", String(this.index));
    return `#${page}${query.size > 0 ? "?" : ""}${query}`;
  }

  /** @param {string} name */
  caseLink(name) {
    return el("a", { class: "name", href: this.href(name) }, name);
  }

  /** @param {string} id */
  ruleLink(id) {
    return el("a", { class: "name", href: this.href("/cases", { rule: id }) }, id);
  }
}

const views = runs.map((_, index) => new View(index));
