import { element, setPressed } from "./dom.js";
import { run } from "./outbox.js";
import { state, watch } from "./state.js";

const baseName = () => state.map?.colormap.replace(/_r$/, "");
const isReversed = () => state.map?.colormap.endsWith("_r") ?? false;

/** @returns {string[]} The colours of the map on show, from the lowest level. */
export function shownStops() {
  const stops = [...state.colormaps.find(({ name }) => name === baseName()).stops];
  return isReversed() ? stops.reverse() : stops;
}

export function colormapPicker(option) {
  const choose = (name, reversed) => run(`colormap ${name}${reversed ? "_r" : ""}`, "colormap");
  const swatches = state.colormaps.map(({ name, stops }) => {
    const swatch = element("button", { title: name, ariaLabel: name, onclick: () => choose(name, isReversed()) });
    swatch.style.background = `linear-gradient(to right, ${stops.join()})`;
    return swatch;
  });
  const grid = element("div", { className: "swatches" }, ...swatches);
  const current = element("span");
  const reverse = element(
    "button",
    { className: "small", onclick: () => choose(baseName(), !isReversed()) },
    "reverse",
  );
  watch(["map"], () => {
    if (current.textContent === state.map.colormap) return;
    current.textContent = state.map.colormap;
    grid.classList.toggle("reversed", isReversed());
    setPressed(reverse, isReversed());
    for (const swatch of swatches) setPressed(swatch, swatch.title === baseName());
  });
  const heading = element("div", { className: "heading" }, element("span", {}, option.name), current, reverse);
  return element("div", { className: "row wide" }, heading, grid);
}
