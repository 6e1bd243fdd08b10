// A drag that marks particles: it draws a ring from its first point, and marks the sphere that the ring outlines.
import { byId, setPressed } from "./dom.js";
import { run } from "./outbox.js";
import { cursorAt } from "./screen.js";
import { state } from "./state.js";

const stage = byId("stage");
const ring = byId("ring");

function arm(isArmed) {
  setPressed(byId("mark"), isArmed);
  stage.classList.toggle("marking", isArmed);
}

/** Whether a drag that starts with this press marks. */
export const marks = (press) => press.button === 0 && (press.altKey || stage.classList.contains("marking"));

export function drawRing(press, radius) {
  const { left, top } = stage.getBoundingClientRect();
  Object.assign(ring.style, {
    left: `${press.clientX - left - radius}px`,
    top: `${press.clientY - top - radius}px`,
    width: `${2 * radius}px`,
  });
  ring.hidden = false;
}

/** The radius is in CSS pixels. Without one, the ring is only taken away. */
export function finishRing(press, radius) {
  ring.hidden = true;
  arm(false);
  if (!radius || !state.frame) return;
  const [width, height] = state.frame.size;
  const [x, y] = cursorAt(press);
  const pixels = [x * width, y * height, (radius * width) / byId("picture").clientWidth];
  run(`mark-at ${pixels.map((length) => length.toFixed(2)).join()}`);
}

export function startMarking() {
  byId("mark").onclick = () => arm(!stage.classList.contains("marking"));
}
