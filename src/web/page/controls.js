// A control for each kind of option. Each maker takes a row of the server's table and returns an element.
import { element, setPressed } from "./dom.js";
import { Field, row } from "./fields.js";
import { run } from "./outbox.js";
import { state, watch } from "./state.js";

const set = (option, value) => run(`${option.name} ${value}`, option.name);

/** Calls `show` when the option's value or choices change. */
function follow(option, show) {
  let shown;
  watch(["values", "choices"], () => {
    const now = [state.values[option.name] ?? "", state.choices[option.name] ?? []];
    if (JSON.stringify(now) !== shown) show(...now);
    shown = JSON.stringify(now);
  });
}

function button(option) {
  return element("button", { title: option.help, onclick: () => run(option.name) }, option.name);
}

// A click changes neither a switch nor a menu: the server's answer does, so a refused change leaves them right.
function toggle(option) {
  const box = element("input", { type: "checkbox", role: "switch" });
  box.onclick = (event) => {
    event.preventDefault();
    set(option, box.checked ? "on" : "off");
  };
  follow(option, (value) => (box.checked = value === "on"));
  return row(option.name, option.help, box);
}

function menu(option) {
  const select = element("select");
  let current = "";
  select.onchange = () => {
    set(option, select.value);
    select.value = current;
    select.blur();
  };
  follow(option, (value, choices) => {
    const all = new Set([...(option.off ? [option.off] : []), ...choices]);
    const shown = all.has(value) ? [...all] : [value, ...all];
    select.replaceChildren(...shown.map((choice) => element("option", { value: choice, hidden: !choice }, choice)));
    select.value = current = value;
  });
  return row(option.name, option.help, select);
}

/** Under the menu, a field takes what the menu does not offer. */
export function menuOrExpression(option) {
  const field = new Field("or an expression", (typed) => set(option, typed || option.off));
  field.input.ariaLabel = `${option.name} as an expression`;
  follow(option, (value, choices) => field.show(choices.includes(value) ? "" : value));
  const made = menu(option);
  made.append(field.input);
  return made;
}

/** One button a choice. With `several`, Shift adds a choice to the others or takes it away. */
export function segments(option, { several = false } = {}) {
  const group = element("div", { className: "segments", role: "group", ariaLabel: option.name });
  const chosen = () => (state.in_effect[option.name] ?? state.values[option.name] ?? "").split(",");
  const choose = (choice, adds) => {
    const others = adds ? chosen().filter((other) => other !== choice && other !== "all") : [];
    set(option, [...others, ...(others.length > 0 && chosen().includes(choice) ? [] : [choice])].join(","));
  };
  const mark = () => [...group.children].forEach((one) => setPressed(one, chosen().includes(one.textContent)));
  follow(option, (_value, choices) => {
    const offered = choices.filter((choice) => choice !== "auto");
    if (group.textContent !== offered.join("")) {
      const onclick = (event) => choose(event.target.textContent, several && event.shiftKey);
      group.replaceChildren(...offered.map((choice) => element("button", { onclick }, choice)));
    }
    mark();
  });
  watch(["values", "in_effect"], mark);
  const title = `${option.name}: ${option.help}${several ? " (Shift adds one)" : ""}`;
  return element("div", { className: "row wide", title }, group);
}

function suggest(option, input, made) {
  const list = element("datalist", { id: `choices-${option.name}` });
  follow(option, (_value, choices) => {
    list.replaceChildren(...choices.map((value) => element("option", { value })));
    if (choices.length > 0) input.setAttribute("list", list.id);
  });
  made.append(list);
  return made;
}

export function text(option) {
  const field = new Field(option.placeholder, (typed) => set(option, typed || option.off || "auto"));
  const made = row(option.name, option.help, field.input);
  follow(option, (value) => field.show(value));
  if (option.argument === "number" || option.argument === "count") {
    const whole = option.argument === "count";
    field.scrubWith(made.firstChild, { whole, limits: option.limits, unit: () => (whole ? 100 : (state.frame?.width ?? 1)) });
  }
  return suggest(option, field.input, made);
}

/** Its name is a button, which runs it with what the field holds. An option that repeats lists its entries below. */
function command(option) {
  const input = element("input", { placeholder: option.placeholder, spellcheck: false, ariaLabel: option.name });
  const go = () => {
    if (!input.value.trim() && !option.optional) return input.focus();
    run(`${option.name} ${input.value}`);
    if (!option.command) input.value = "";
  };
  input.onkeydown = ({ key }) => key === "Enter" && go();
  const entries = element("div", { className: "entries" });
  const clear = element("button", { className: "small", onclick: () => set(option, option.off) }, "clear");
  follow(option, (value) => {
    const lines = value.split("\n").filter((line) => line && line !== option.off);
    entries.replaceChildren(...lines.map((line) => element("span", {}, line)), ...(lines.length > 0 ? [clear] : []));
  });
  const name = element("button", { onclick: go }, option.name);
  return suggest(option, input, element("div", { className: "row", title: option.help }, name, input, entries));
}

export function controlFor(option) {
  if (option.argument === "none") return button(option);
  if (option.argument === "choice") return menu(option);
  if (option.command || option.repeats) return command(option);
  return option.argument === "toggle" ? toggle(option) : text(option);
}
