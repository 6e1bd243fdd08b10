// The last profile. The server has put its points into the unit square.
import { element, shape } from "./dom.js";

const [left, top, width, height] = [42, 20, 248, 150];
const x = (level) => left + level * width;
const y = (level) => top + (1 - level) * height;

function drawChart({ x_label, y_label, x_ticks, y_ticks, curves }) {
  const chart = shape(
    "svg",
    { class: "chart", viewBox: `0 0 296 ${top + height + 34}` },
    shape("rect", { class: "well", x: left, y: top, width, height }),
    shape("text", { x: left, y: top - 7 }, y_label),
    shape("text", { x: x(0.5), y: y(0) + 29, "text-anchor": "middle" }, x_label),
    ...x_ticks.flatMap(([level, label]) => [
      shape("path", { class: "grid", d: `M${x(level)} ${top}v${height}` }),
      shape("text", { x: x(level), y: y(0) + 14, "text-anchor": "middle" }, label),
    ]),
    ...y_ticks.flatMap(([level, label]) => [
      shape("path", { class: "grid", d: `M${left} ${y(level)}h${width}` }),
      shape("text", { x: left - 5, y: y(level) + 4, "text-anchor": "end" }, label),
    ]),
    ...curves.map(({ color, points }) =>
      shape("polyline", { class: "curve", stroke: color, points: points.map(([a, b]) => [x(a), y(b)]).join(" ") }),
    ),
  );
  const keys = curves.map(({ name, color }) => {
    const key = element("span", {}, `— ${name}`);
    key.style.color = color;
    return key;
  });
  return [chart, element("div", { className: "legend" }, ...keys)];
}

/** @returns {Element[]} */
export function drawPlot(plot) {
  return [element("div", { className: "heading" }, plot.title), ...[plot, ...plot.further].flatMap(drawChart)];
}
