// Mouse, trackpad and touch on the stage.
import { byId, clamp } from "./dom.js";
import { drawRing, finishRing, marks } from "./marking.js";
import { probe, replies, send } from "./outbox.js";
import { cursorAt } from "./screen.js";
import { state, watch } from "./state.js";
import { isEmbedded } from "./transport.js";

const stage = byId("stage");
const pointers = new Map(); // The last event of each that is down.
let tap; // The press of a pointer that has not yet moved.
let earlierTap;
let marking; // The press of a drag that marks.
let hovering;

const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
const midway = (a, b) => cursorAt({ clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 });
const slack = (event) => (event.pointerType === "touch" ? 10 : 3); // Pixels that a still hand moves.

function hover(event) {
  const at = event && cursorAt(event);
  hovering = at?.every((fraction) => fraction >= 0 && fraction < 1) ? at : undefined;
  if (hovering) probe(hovering, ["hover"]);
  else byId("probe").value = "";
}

function press(event) {
  stage.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, event);
  tap = pointers.size === 1 ? event : undefined;
  if (marking) finishRing(marking);
  marking = tap && marks(tap) ? tap : undefined;
}

function move(event) {
  const before = pointers.get(event.pointerId);
  if (!before) return hover(event);
  if (tap && distance(tap, event) < slack(event)) return;
  tap = undefined;
  hover(undefined);
  pointers.set(event.pointerId, event);
  const other = [...pointers.values()].find((pointer) => pointer !== event);
  if (marking) {
    drawRing(marking, distance(marking, event));
  } else if (other) {
    send("pan", [...midway(before, other), ...midway(event, other)]);
    send("zoom", [...midway(event, other), (distance(event, other) + 1) / (distance(before, other) + 1)]);
  } else {
    stage.dataset.drag = event.shiftKey || event.buttons > 1 ? "pan" : "turn";
    send(stage.dataset.drag, [...cursorAt(before), ...cursorAt(event)]);
  }
}

function lift(event) {
  pointers.delete(event.pointerId);
  delete stage.dataset.drag;
  if (marking) finishRing(marking, event.type === "pointerup" && !tap ? distance(marking, event) : 0);
  marking = undefined;
  if (event.type !== "pointerup" || pointers.size > 0) return;
  hover(event);
  // Not every browser makes a double click of two taps.
  const isSecond = tap && earlierTap && tap.timeStamp - earlierTap.timeStamp < 450;
  if (isSecond && hovering && distance(tap, earlierTap) < 3 * slack(event)) send("center", hovering);
  earlierTap = isSecond ? undefined : tap;
}

function scroll(event) {
  if (isEmbedded && !document.hasFocus() && !event.ctrlKey) return; // Until a click, the wheel scrolls the notebook.
  event.preventDefault();
  const unit = [1, 33, 400][event.deltaMode]; // Pixels, lines or pages.
  if (event.shiftKey) {
    const to = { clientX: event.clientX - unit * event.deltaX, clientY: event.clientY - unit * event.deltaY };
    return send("pan", [...cursorAt(event), ...cursorAt(to)]);
  }
  const rate = event.ctrlKey ? 0.01 : 0.002; // A trackpad's pinch comes as fine scrolling with Ctrl.
  send("zoom", [...cursorAt(event), Math.exp(clamp(-rate * unit * event.deltaY, -0.5, 0.5))]);
}

/** Safari's own events for a trackpad's pinch. */
function followSafariPinch() {
  let scale = 1;
  for (const type of ["gesturestart", "gesturechange"]) {
    stage.addEventListener(type, (event) => {
      event.preventDefault();
      if (type === "gesturechange" && pointers.size === 0) send("zoom", [...cursorAt(event), event.scale / scale]);
      scale = event.scale;
    });
  }
}

export function startGestures() {
  stage.onpointerdown = press;
  stage.onpointermove = move;
  stage.onpointerup = stage.onpointercancel = lift;
  stage.onpointerleave = (event) => event.pointerType !== "touch" && hover(undefined);
  stage.oncontextmenu = (event) => event.preventDefault();
  stage.addEventListener("wheel", scroll, { passive: false });
  followSafariPinch();
  replies.onProbe = (text) => (byId("probe").value = hovering ? text : "");
  watch(["frame"], () => hovering && state.frame.exact && probe(hovering));
}
