// The command line, with its history and completion.
import { byId, clamp } from "./dom.js";
import { record } from "./messages.js";
import { run } from "./outbox.js";
import { state } from "./state.js";

const input = byId("command");
const log = byId("log");
const history = [];
let recalled = 0;

function recall(step) {
  recalled = clamp(recalled + step, 0, history.length);
  input.value = history[recalled] ?? "";
}

function complete() {
  const [name, ...rest] = input.value.trimStart().split(" ");
  const known =
    rest.length === 0
      ? state.options.map((option) => `${option.name} `)
      : (state.choices[name] ?? []).map((choice) => `${name} ${choice}`);
  const matches = known.filter((line) => line.startsWith(input.value.trimStart()));
  if (matches.length === 0) return;
  let common = matches[0];
  while (!matches.every((line) => line.startsWith(common))) common = common.slice(0, -1);
  input.value = common;
  if (matches.length > 1) record({ severity: "typed", text: matches.map((line) => line.trim()).join("   ") });
}

const actions = {
  Enter() {
    const line = input.value.trim();
    if (!line) return;
    recalled = history.push(line);
    record({ severity: "typed", text: `› ${line}` });
    run(line);
    input.value = "";
  },
  ArrowUp: () => recall(-1),
  ArrowDown: () => recall(1),
  Escape: () => byId("stage").focus(),
  Tab: complete,
};

export function startPrompt() {
  input.onkeydown = (event) => {
    if (!(event.key in actions) || (event.key === "Tab" && !input.value)) return;
    event.preventDefault();
    actions[event.key]();
  };
  input.onfocus = () => {
    log.hidden = false;
    log.scrollTop = log.scrollHeight;
  };
  input.onblur = log.onblur = ({ relatedTarget }) => (log.hidden = relatedTarget !== log && relatedTarget !== input);
}
