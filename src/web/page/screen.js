// The picture on the stage.
import { drawDecorations } from "./decorations.js";
import { byId, clamp } from "./dom.js";
import { send } from "./outbox.js";
import { state, watch } from "./state.js";
import { isEmbedded } from "./transport.js";

const stage = byId("stage");
const picture = byId("picture");
const map = byId("map");
const decorations = byId("decorations");
let scale = 1; // CSS pixels for each of the picture's.

function resizeCanvas(canvas, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

function redrawDecorations() {
  const density = scale * devicePixelRatio;
  resizeCanvas(decorations, Math.round(map.width * density), Math.round(map.height * density));
  drawDecorations(decorations.getContext("2d"), state.decorations ?? [], density);
}

/** Centred on whole pixels, and enlarged only by whole numbers, so that it stays sharp. */
function place() {
  const room = Math.min(stage.clientWidth / map.width, stage.clientHeight / map.height);
  scale = room >= 1 ? Math.floor(room) : room;
  Object.assign(picture.style, {
    left: `${Math.floor((stage.clientWidth - scale * map.width) / 2)}px`,
    top: `${Math.floor((stage.clientHeight - scale * map.height) / 2)}px`,
    width: `${scale * map.width}px`,
    height: `${scale * map.height}px`,
  });
  map.style.imageRendering = scale > 1 ? "pixelated" : "auto";
  redrawDecorations();
}

function fit() {
  const sides = [stage.clientWidth, stage.clientHeight].map((side) => clamp(side, 16, state.largest_side));
  if (!state.size_is_free || state.values.size !== sides.join("x")) send("resize", sides, "resize");
}

/** Tabs share one picture, and the tab in use decides its size. A notebook's output need not be in use. */
function fitIfFree() {
  if (state.size_is_free && stage.clientWidth > 0 && (isEmbedded || document.hasFocus())) fit();
}

/** @param {{bitmap: ImageBitmap, top: number, magnify: number}} piece */
export function show({ bitmap, top, magnify }) {
  const [width, height] = state.frame.size;
  if (map.width !== width || map.height !== height) {
    resizeCanvas(map, width, height);
    place();
  }
  map.getContext("2d", { alpha: false }).drawImage(bitmap, 0, top, bitmap.width * magnify, bitmap.height * magnify);
  bitmap.close();
}

/** @returns {[number, number]} Fractions of the picture, from its bottom left corner. */
export function cursorAt({ clientX, clientY }) {
  const { left, bottom, width, height } = picture.getBoundingClientRect();
  return [(clientX - left) / width, (bottom - clientY) / height];
}

export function startScreen() {
  new ResizeObserver(() => {
    place();
    fitIfFree();
  }).observe(stage);
  addEventListener("focus", fitIfFree);
  byId("fit").onclick = fit;
  watch(["decorations"], redrawDecorations);
  watch(["size_is_free"], () => {
    byId("fit").hidden = state.size_is_free;
    fitIfFree();
  });
}
