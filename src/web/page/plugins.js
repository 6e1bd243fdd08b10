// The plugins that are on, each with its parameters, and buttons for the built-in ones.
import { element } from "./dom.js";
import { Field, row } from "./fields.js";
import { run } from "./outbox.js";
import { state, watch } from "./state.js";

function card({ name, title, help, parameters }) {
  const remove = element("button", { className: "small", onclick: () => run(`plugin-remove ${name}`) }, "remove");
  const made = element(
    "div",
    { className: "plugin" },
    element(
      "div",
      { className: "heading", title: help },
      element("span", {}, "plugin"),
      element("span", {}, title),
      remove,
    ),
  );
  const fields = parameters.map((parameter) => {
    const setting = `${name} ${parameter.name}`;
    const field = new Field(parameter.default, (typed) => run(`plugin-set ${setting}=${typed}`, setting));
    made.append(row(parameter.name, parameter.help, field.input));
    if (parameter.type === "number" || parameter.type === "length") field.scrubWith(made.lastChild.firstChild);
    return field;
  });
  return { name, made, fields };
}

export function pluginControls() {
  const list = element("div");
  const adders = state.built_in_plugins.map(({ name, help }) =>
    element("button", { title: help, onclick: () => run(`plugin ${name}`) }, `+ ${name}`),
  );
  const names = (plugins) => plugins.map(({ name }) => name).join();
  let cards = [];
  watch(["plugins"], () => {
    if (names(cards) !== names(state.plugins)) {
      cards = state.plugins.map(card);
      list.replaceChildren(...cards.map(({ made }) => made));
    }
    state.plugins.forEach(({ parameters }, i) => parameters.forEach(({ value }, j) => cards[i].fields[j].show(value)));
  });
  return element("div", {}, list, element("div", { className: "buttons" }, ...adders));
}
