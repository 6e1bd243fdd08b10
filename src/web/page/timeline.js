// The slider through a series of outputs.
import { byId, setPressed } from "./dom.js";
import { run } from "./outbox.js";
import { state, watch } from "./state.js";

export function startTimeline() {
  const [play, slider, label] = byId("timeline").children;
  let held = false;
  play.onclick = () => run(`play ${state.series.playing ? "off" : "on"}`);
  slider.onpointerdown = () => (held = true);
  slider.onpointerup = slider.onpointercancel = () => (held = false);
  slider.oninput = () => {
    // Near an output, it takes the output itself.
    const whole = Math.round(slider.valueAsNumber);
    const isNear = Math.abs(slider.valueAsNumber - whole) * slider.clientWidth < 5 * slider.max;
    run(`at ${isNear ? whole : slider.valueAsNumber.toFixed(3)}`, "at");
  };
  watch(["series"], () => {
    const { outputs, position, playing } = state.series;
    byId("timeline").hidden = outputs < 2;
    setPressed(play, playing);
    slider.max = outputs - 1;
    slider.style.setProperty("--filled", `${(100 * position) / Math.max(1, outputs - 1)}%`);
    if (!held) slider.value = position;
    label.value = `at ${Number(position.toFixed(2))} of 0–${outputs - 1}`;
  });
}
