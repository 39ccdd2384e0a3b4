// Fog factor against distance: the driver's measured points over the allowed band.

/** About six round values. @param {number} low @param {number} high */
function ticks(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = power * ([1, 2, 5].find((size) => (high - low) / (size * power) <= 7) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.min(Math.floor(high / step) - first + 1, 12) || 0 }, (_, i) => (first + i) * step);
}

/** @param {Plot} plot @param {Cause | undefined} diagnosis */
function factorPlot(plot, diagnosis) {
  // The text keeps its size on a phone if the picture is drawn no wider than it is shown.
  const width = Math.min(620, Math.max(innerWidth - 66, 240));
  const [left, right, top, bottom] = [46, width - 10, 10, 262];
  const nearest = plot.band[0][0];
  const farthest = plot.band[plot.band.length - 1][0];
  const factors = plot.points.map((point) => point[1]);
  const lowest = Math.max(Math.min(0, ...factors), -2) - 0.04;
  const highest = Math.min(Math.max(1, ...factors), 3) + 0.04;
  const x = (/** @type {number} */ distance) => left + ((distance - nearest) / (farthest - nearest || 1)) * (right - left);
  const y = (/** @type {number} */ factor) => bottom - ((factor - lowest) / (highest - lowest)) * (bottom - top);

  const band = [...plot.band.map(([d, low]) => `${x(d)},${y(low)}`), ...plot.band.map(([d, , high]) => `${x(d)},${y(high)}`).reverse()];
  const curve = diagnosis?.curve ?? [];
  const size = plot.points.length < 8 ? 5 : 2.5;
  const marks = plot.points.map(([distance, factor, low, high, bad]) => {
    const title = svg("title", {}, `Distance ${distance}: factor ${factor}, allowed ${low} to ${high}`);
    if (!bad) return svg("circle", { class: "good", cx: x(distance), cy: y(factor), r: size * 0.7 }, title);
    return svg("path", { class: "bad", d: `M${x(distance) - size},${y(factor) - size}l${2 * size},${2 * size}m0,${-2 * size}l${-2 * size},${2 * size}` }, title);
  });
  const picture = svg("svg", { viewBox: `0 0 ${width} 300`, role: "img", id: "plot", "aria-label": `Fog factor against distance, for ${plot.equation}` },
    ticks(lowest, highest).map((f) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y(f), y2: y(f) }),
      svg("text", { x: left - 6, y: y(f) + 4, "text-anchor": "end" }, brief(f))]),
    ticks(nearest, farthest).map((d) => svg("text", { x: x(d), y: bottom + 16, "text-anchor": "middle" }, brief(d))),
    svg("text", { x: (left + right) / 2, y: 296, "text-anchor": "middle" }, "distance"),
    svg("text", { transform: "translate(11 136) rotate(-90)", "text-anchor": "middle" }, "factor (1 = no fog)"),
    svg("polygon", { class: "band", points: band.join(" ") }),
    marks,
    curve.length > 1 && svg("polyline", { class: "fitted", points: curve.map((point) => `${x(point.distance)},${y(point.factor)}`).join(" ") }));
  return card(
    el("h3", {}, `Fog factor against distance: ${plot.equation}`),
    el("p", { class: "row" },
      plot.band.some(([, low, high]) => high > low) && el("span", { class: "badge pass" }, "▬ expected"),
      plot.points.some((point) => !point[4]) && el("span", {}, "● driver"),
      plot.points.some((point) => point[4]) && el("span", { class: "badge fail" }, "✕ driver, out of range"),
      curve.length > 1 && el("span", { style: "color: var(--link)" }, "╌ diagnosis")),
    picture);
}
