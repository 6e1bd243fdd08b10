// The panel is built from the server's table of options, so a new option appears here by itself.
import { colormapPicker } from "./colormaps.js";
import { controlFor, menuOrExpression, segments } from "./controls.js";
import { byId, element, setPressed } from "./dom.js";
import { haloList } from "./halos.js";
import { rangeControl } from "./histogram.js";
import { run } from "./outbox.js";
import { drawPlot } from "./plot.js";
import { pluginControls } from "./plugins.js";
import { state, watch } from "./state.js";
import { isEmbedded } from "./transport.js";

// The table says which options are used all day, and so stand first, and with which control.
const featured = {
  one_of: segments,
  several_of: (option) => segments(option, { several: true }),
  menu: menuOrExpression,
  colormap: colormapPicker,
  range: rangeControl,
};
const folded = { plain: controlFor, plugins: pluginControls };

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
  const remembered = `hubble: open ${title}`;
  const wasOpen = () => (sessionStorage.getItem(remembered) ?? String(["Map", "Halo list"].includes(title))) === "true";
  details.open = wasOpen();
  details.firstChild.onclick = () => sessionStorage.setItem(remembered, !details.open);
  sections.push({ details, items, wasOpen });
  byId("sections").append(details);
}

/** The items for those of the options that have one of these controls. */
function itemsFor(options, makers) {
  return options
    .filter((option) => option.control in makers)
    .map((option) => {
      const control = makers[option.control](option);
      control.dataset.option = option.name;
      return { control, words: `${option.name} ${option.help}`.toLowerCase() };
    });
}

/** The shortcut of such an option is lit while that is on, and then turns it off. */
const isSwitched = ({ command, off }) => !command && off === "off";

function switchesOf(options) {
  const buttons = options.flatMap(({ name, help, shortcuts }) =>
    shortcuts.map(({ label, argument }) => {
      const isOn = () => state.values[name] !== "off";
      const onclick = () => run(`${name} ${isOn() ? "off" : argument}`);
      const button = element("button", { title: help, onclick }, label);
      watch(["values"], () => setPressed(button, isOn()));
      return button;
    }),
  );
  const group = element("div", { className: "segments", role: "group" }, ...buttons);
  return {
    control: element("div", { id: "switches", className: "row wide" }, group),
    words: buttons.map((button) => button.textContent).join(" "),
  };
}

function shortcutsOf({ name, help, shortcuts }) {
  return shortcuts.map(({ label, argument }) => ({
    control: element("button", { title: help, onclick: () => run(`${name} ${argument}`) }, label),
    words: `${label} ${name}`,
  }));
}

function addPlot() {
  const body = element("div", { className: "row wide" });
  const details = element("details", { id: "plot", hidden: true }, element("summary", {}, "Profile"), body);
  byId("sections").append(details);
  watch(["plot"], () => {
    const wasHidden = details.hidden;
    details.hidden = !state.plot;
    if (!state.plot) return;
    body.replaceChildren(...drawPlot(state.plot));
    if (state.plot.is_renewal && !wasHidden) return;
    details.open = true;
    details.scrollIntoView({ block: "nearest", container: "nearest" });
  });
}

function build() {
  if (sections.length > 0) return;
  const colors = state.options.findIndex(({ control }) => control === "colormap");
  addSection("Map", [
    ...itemsFor(state.options.slice(0, colors), featured),
    switchesOf(state.options.filter(isSwitched)),
    ...itemsFor(state.options.slice(colors), featured),
    ...state.options.filter((option) => !isSwitched(option)).flatMap(shortcutsOf),
  ]);
  addSection("Halo list", [{ control: haloList(), words: "halos haloes list find catalogue circles" }]);
  addPlot();
  for (const title of state.sections) {
    const options = state.options.filter(({ section }) => section === title);
    const items = itemsFor(options, folded);
    if (items.length > 0) addSection(title, items);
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
  if (matchMedia(`(max-width: ${isEmbedded ? 880 : 720}px)`).matches) togglePanel();
  watch(["options", "sections", "colormaps", "built_in_plugins"], build);
}
