// The panel is built from the server's table of options, so a new option appears here by itself.
import { colormapPicker } from "./colormaps.js";
import { controlFor, menu, segments } from "./controls.js";
import { byId, element, setPressed } from "./dom.js";
import { rangeControl } from "./histogram.js";
import { drawPlot } from "./plot.js";
import { pluginControls } from "./plugins.js";
import { state, watch } from "./state.js";

// The options that are used all day stand first, with controls of their own.
const featured = {
  mode: segments,
  family: (option) => segments(option, { several: true }),
  quantity: menu,
  colormap: colormapPicker,
  scale: (option) => segments(option, { settled: () => state.map?.scale }),
  range: rangeControl,
};
// These are what the keys, the gestures, the time slider and the plugins' cards send.
const shownElsewhere = new Set(
  `zoom fly steer slide thicken raise-mask next previous undo reset center-at step plugin-set plugin-remove`.split(" "),
);
const topicOrder = ["View", "Particles", "Picture", "Measure", "Plugins"];

const sections = []; // Of {details, items: [{control, words}]}.

function addSection(title, items) {
  const isButton = ({ control }) => control.tagName === "BUTTON";
  const details = element(
    "details",
    {},
    element("summary", {}, title),
    ...items.filter((item) => !isButton(item)).map(({ control }) => control),
    element("div", { className: "buttons" }, ...items.filter(isButton).map(({ control }) => control)),
  );
  const remembered = `open ${title}`;
  const wasOpen = () => (sessionStorage.getItem(remembered) ?? String(title === "Map")) === "true";
  details.open = wasOpen();
  details.firstChild.onclick = () => sessionStorage.setItem(remembered, !details.open);
  sections.push({ details, items, wasOpen });
  byId("sections").append(details);
}

function itemFor(option, make = controlFor) {
  const control = make(option);
  control.dataset.option = option.name;
  return { control, words: `${option.name} ${option.help}`.toLowerCase() };
}

function addPlot() {
  const body = element("div", { className: "row wide" });
  const details = element("details", { id: "plot" }, element("summary", {}, "Profile"), body);
  byId("sections").append(details);
  watch(["plot"], () => {
    details.hidden = !state.plot;
    if (!state.plot) return;
    body.replaceChildren(...drawPlot(state.plot));
    details.open = true;
    details.scrollIntoView({ block: "nearest" });
  });
}

function build() {
  if (sections.length > 0) return;
  const named = (name) => state.options.filter((option) => option.name === name);
  addSection(
    "Map",
    Object.entries(featured).flatMap(([name, make]) => named(name).map((one) => itemFor(one, make))),
  );
  addPlot();
  const rest = state.options.filter(({ name }) => !(name in featured) && !shownElsewhere.has(name));
  const topicOf = ({ name, topic }) => (["lens", "plugin", "plugins"].includes(name) ? "Plugins" : topic);
  for (const topic of new Set([...topicOrder, ...rest.map(topicOf).reverse()])) {
    const items = rest
      .filter((option) => topicOf(option) === topic)
      .map((option) => itemFor(option, option.name === "plugin" ? pluginControls : controlFor));
    if (items.length > 0) addSection(topic, items);
  }
}

function filter() {
  const wanted = byId("search").value.trim().toLowerCase();
  for (const { details, items, wasOpen } of sections) {
    for (const { control, words } of items) control.hidden = !words.includes(wanted);
    details.hidden = items.every(({ control }) => control.hidden);
    details.open = wanted !== "" || wasOpen();
  }
}

export function togglePanel() {
  setPressed(byId("show-panel"), !document.querySelector("aside").toggleAttribute("hidden"));
}

export function startPanel() {
  byId("search").oninput = filter;
  byId("show-panel").onclick = togglePanel;
  if (matchMedia("(max-width: 720px)").matches) togglePanel();
  watch(["options", "colormaps", "built_in_plugins"], build);
}
