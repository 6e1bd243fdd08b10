// The map's values, with the range as two handles. A drag between them moves both.
import { shownStops } from "./colormaps.js";
import { text } from "./controls.js";
import { clamp, element, onDrag, setPressed, shape } from "./dom.js";
import { run } from "./outbox.js";
import { state, watch } from "./state.js";

const width = 296;
const height = 60;
const narrowest = 0.01;

/** Between values and fractions of the histogram's axis. */
function axis() {
  const { scale, knee, axis: ends } = state.histogram;
  const [warp, unwarp] = {
    log: [(value) => Math.log(Math.max(value, 0)), Math.exp],
    linear: [Number, Number],
    asinh: [(value) => Math.asinh(value / knee), (warped) => knee * Math.sinh(warped)],
  }[scale];
  const [low, high] = ends.map(warp);
  return {
    levelOf: (value) => clamp((warp(value) - low) / (high - low), 0, 1),
    valueOf: (level) => unwarp(low + level * (high - low)),
  };
}

/** Magnitudes fall along the axis, while a range always has its smaller number first. */
function alongAxis(range) {
  const [left, right] = state.histogram.axis;
  return left > right ? range.toReversed() : range;
}

function bars() {
  const { counts } = state.histogram;
  const most = Math.max(1, ...counts);
  // The square root keeps the few bright pixels in sight.
  const top = (count) => height - (height - 6) * Math.sqrt(count / most);
  const outline = counts.map((count, bin) => `V${top(count)}H${((bin + 1) * width) / counts.length}`).join("");
  return shape("path", { class: "bars", fill: "url(#range-colors)", d: `M0 ${height}${outline}V${height}` });
}

function draw(chart, levels) {
  const [left, right] = levels.map((level) => level * width);
  const stops = shownStops().map((color, i, all) =>
    shape("stop", { offset: i / (all.length - 1), "stop-color": color }),
  );
  const anchor = (level) => (level < 0.04 ? "start" : level > 0.96 ? "end" : "middle");
  chart.replaceChildren(
    shape("linearGradient", { id: "range-colors", gradientUnits: "userSpaceOnUse", x1: left, x2: right }, ...stops),
    shape("rect", { class: "well", width, height, rx: 4 }),
    bars(),
    shape("path", { class: "outside", d: `M0 0H${left}V${height}H0zM${right} 0H${width}V${height}H${right}z` }),
    ...[left, right].flatMap((x) => [
      shape("rect", { class: "handle", x: x - 0.5, width: 1, height }),
      shape("rect", { class: "handle", x: x - 3, y: height / 2 - 9, width: 6, height: 18, rx: 3 }),
    ]),
    ...state.histogram.ticks.map(([level, label]) =>
      shape("text", { x: level * width, y: height + 14, "text-anchor": anchor(level) }, label),
    ),
  );
}

/** The range after a drag from one level to another. */
function dragged([low, high], from, to) {
  const grip = Math.min(0.06, (high - low) / 3);
  if (from < low + grip) return [clamp(to, 0, high - narrowest), high];
  if (from > high - grip) return [low, clamp(to, low + narrowest, 1)];
  const shift = clamp(to - from, -low, 1 - high);
  return [low + shift, high + shift];
}

export function rangeControl(option) {
  const chart = shape("svg", { class: "chart histogram", viewBox: `0 0 ${width} ${height + 17}` });
  const name = element("span");
  const automatic = element(
    "button",
    { className: "small", title: "Let the range follow the map, or hold it" },
    "auto",
  );
  automatic.onclick = () => run(`range ${state.map.automatic_range ? "hold" : "auto"}`);
  const shownLevels = () => alongAxis(state.map.range).map(axis().levelOf);
  let held; // The handles follow the hand, not the server, during a drag.

  const levelAt = ({ clientX }) => (clientX - chart.getBoundingClientRect().left) / chart.getBoundingClientRect().width;
  const startDrag = (down) => {
    if (!state.map) return;
    const [levels, values] = [shownLevels(), alongAxis(state.map.range)];
    return (move) => {
      held = dragged(levels, levelAt(down), levelAt(move));
      // An end that was not moved keeps its value, even one beyond the axis.
      const range = held.map((level, end) => (level === levels[end] ? values[end] : axis().valueOf(level)));
      run(`range ${alongAxis(range).map((value) => value.toPrecision(7)).join()}`, "range");
      draw(chart, held);
    };
  };
  onDrag(chart, startDrag, () => (held = undefined));
  watch(["map", "histogram"], () => {
    name.textContent = state.histogram.label;
    setPressed(automatic, state.map.automatic_range);
    draw(chart, held ?? shownLevels());
  });
  const heading = element("div", { className: "heading" }, element("span", {}, "values"), name, automatic);
  return element("div", {}, element("div", { className: "row wide" }, heading, chart), text(option));
}
