// A case's pictures: zoom, the wipe and the pixel inspector.

/** @param {Pixels} pixels @param {number} column @param {number} row */
function inspect(pixels, column, row) {
  const { image } = pixels;
  const at = row * image.width + column;
  const flags = pixels.get(PLANE.flags, at);
  const number = (/** @type {number} */ value) => (pixels.isFloat ? value.toFixed(4) : String(value));
  const rows = (image.index ? ["Index"] : ["Red", "Green", "Blue", "Alpha"]).map((name, channel) => {
    if (image.bits[channel] === 0) return null;
    const { low, high, value } = pixels.channel(at, channel);
    const outside = flags & FLAG.bad ? Math.max(low - value, value - high, 0) : 0;
    return el("tr", { class: outside ? "wrong" : undefined },
      el("td", {}, name), el("td", {}, number(value)),
      el("td", {}, flags & FLAG.undefined ? "anything" : `${number(low)} to ${number(high)}`),
      el("td", {}, outside ? `✕ ${number(outside)} too ${value < low ? "low" : "high"}` : "✓"));
  });
  const fog = pixels.fog(at);
  return [
    el("h3", {}, `Pixel (${image.origin[0] + column * image.stride}, ${image.origin[1] + row * image.stride})`),
    table("numbers", ["", "Driver", "Expected", ""], rows),
    el("p", {}, fog ? `Distance ${brief(fog.distance)}, expected factor ${fog.factor.toFixed(3)}${fog.own === null ? "" : `, the driver's ${fog.own.toFixed(3)}`}`
      : flags & FLAG.undefined ? "This pixel is not judged: it is undefined, masked or sky." : "No fog is due here."),
    flags & FLAG.edge ? el("p", { class: "soft" }, "On an edge, either side's colour is allowed. The nearer one is shown.") : null,
  ];
}

/** Returns the pictures and the inspector. @param {Pixels} pixels @param {CaseResult} result */
function viewer(pixels, result) {
  const { width, height, stride, bits } = pixels.image;
  const worst = result.worst ? [result.worst.x / stride, result.worst.y / stride] : pixels.worst();
  const start = worst ?? [width / 2 - 1, height / 2 + 2];
  let column = 0;
  let row = 0;
  let isHeld = false;
  const toWorst = el("button", { id: "worst" }, "Worst pixel");
  /** @type {Kind[][]} */
  const kinds = [["reference"], ["driver"], ["difference"], ["reference", "driver"], ["control"]];
  const inspector = el("div", { class: "card", id: "inspector", "aria-live": "polite" });
  const zoom = el("select", { id: "zoom" }, [1, 2, 4, 8].map((times) => el("option", { value: times }, times === 1 ? "Fit" : `${times}×`)));
  const alpha = el("input", { type: "checkbox", id: "alpha" });
  alpha.checked = pixels.onlyAlphaIsWrong();
  const wipe = el("input", { type: "range", id: "wipe", min: 0, max: 100, value: 50, "aria-label": "Wipe between expected and driver" });
  const titles = ["Expected", "Driver", "Outside the expected range", "Wipe: expected | driver", ...(pixels.hasControl ? ["Control: fog off"] : [])];
  const sheets = titles.map(() => el("div", { class: "sheet" }));
  const cursors = titles.map(() => el("div", { class: "cursor" }));
  const panes = sheets.map((sheet, i) => el("div", { class: "pane", tabindex: 0, role: "group", "aria-label": `${titles[i]}; arrow keys move the inspected pixel` }, sheet));

  /** @param {number} x @param {number} y */
  function select(x, y) {
    column = Math.max(0, Math.min(width - 1, Math.floor(x)));
    row = Math.max(0, Math.min(height - 1, Math.floor(y)));
    for (const { style } of cursors) {
      Object.assign(style, { left: `${(100 * column) / width}%`, bottom: `${(100 * row) / height}%`, width: `${100 / width}%`, height: `${100 / height}%` });
    }
    replace(inspector, inspect(pixels, column, row));
  }

  /** It runs over the part that is in view. */
  function applyWipe() {
    const { scrollLeft, clientWidth } = panes[3];
    const share = clientWidth > 0 ? (scrollLeft + (clientWidth * Number(wipe.value)) / 100) / sheets[3].offsetWidth : Number(wipe.value) / 100;
    sheets[3].querySelectorAll("canvas")[1].style.clipPath = `inset(0 0 0 ${100 * share}%)`;
  }

  function paint() {
    sheets.forEach((sheet, i) => replace(sheet, kinds[i].map((kind) => pixels.draw(kind, alpha.checked)), cursors[i]));
    applyWipe();
  }

  function showCursor() {
    for (const pane of panes) pane.scrollTo(cursors[0].offsetLeft - pane.clientWidth / 2, cursors[0].offsetTop - pane.clientHeight / 2);
  }

  panes.forEach((pane, i) => {
    const point = (/** @type {PointerEvent} */ event) => {
      const box = sheets[i].getBoundingClientRect();
      select(((event.clientX - box.left) / box.width) * width, ((box.bottom - event.clientY) / box.height) * height);
    };
    pane.addEventListener("pointerdown", (event) => {
      const held = isHeld && `${column} ${row}`;
      point(event);
      isHeld = held !== `${column} ${row}`;
    });
    pane.addEventListener("pointermove", (event) => isHeld || point(event));
    pane.addEventListener("scroll", applyWipe);
    pane.addEventListener("scroll", () => panes.forEach((other) => other.scrollTo(pane.scrollLeft, pane.scrollTop)));
    pane.addEventListener("keydown", (event) => {
      const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
      if (!move) return;
      event.preventDefault();
      isHeld = true;
      select(column + move[0], row + move[1]);
      showCursor();
    });
  });
  zoom.addEventListener("change", () => {
    for (const pane of panes) pane.style.height = `${pane.offsetHeight}px`;
    for (const sheet of sheets) sheet.style.width = `${100 * Number(zoom.value)}%`;
    showCursor();
    applyWipe();
  });
  toWorst.addEventListener("click", () => {
    isHeld = true;
    select(start[0], start[1]);
    showCursor();
  });
  alpha.addEventListener("change", paint);
  wipe.addEventListener("input", applyWipe);
  paint();
  select(start[0], start[1]);

  const pictures = card(
    el("div", { class: "row screen-only" },
      el("label", {}, "Zoom ", zoom), bits[3] > 0 && el("label", {}, alpha, " Show alpha"), worst && toWorst,
      el("span", { class: "soft" }, "Point at a pixel. Click to hold it, and again to let go; arrow keys move it.", stride > 1 && ` One pixel in ${stride} each way is kept.`)),
    el("div", { class: "panes" }, panes.map((pane, i) => el("figure", {}, el("figcaption", {}, titles[i]), pane, i === 3 && wipe))));
  return { pictures, inspector };
}
