// The second picture. The figure of `panels` floats over the first, and a click enlarges it. A phase diagram stands
// beside the first, and a drag on it selects particles.
import { byId, onDrag, setPressed } from "./dom.js";
import { run, send } from "./outbox.js";
import { request } from "./request.js";
import { state, watch } from "./state.js";

// A figure takes exact frames, so it waits for the view to rest.
const restMs = { panels: 400, diagram: 150 };
const leastDrag = 4; // Pixels. A hand's tremor during a click is no drag.

const figure = byId("figure"); // Browsers shrink an image smoothly, as they do not a figure.
const holder = byId("beside");
const band = byId("band");
let kind = "";
let marks = false;

function kindWanted() {
  if (state.values.phase !== "off") return "diagram";
  return state.values.panels !== "off" && !state.series.playing ? "panels" : "";
}

function keepFresh() {
  let wanted = ""; // What the figure should show, or nothing if there is to be none.
  let isUnderWay = false;
  let timer;

  const schedule = () => {
    clearTimeout(timer);
    if (kind) timer = setTimeout(renew, state.series.playing ? 0 : restMs[kind]);
  };

  async function renew() {
    if (isUnderWay) return;
    const [asked, askedKind] = [wanted, kind];
    isUnderWay = true;
    try {
      const png = await (await request("/page-figure")).blob();
      if (asked === wanted || (askedKind === "diagram" && kind === "diagram")) {
        const last = figure.src;
        figure.src = URL.createObjectURL(png);
        await figure.decode();
        URL.revokeObjectURL(last);
        figure.hidden = kind !== askedKind;
      }
    } catch {
      figure.hidden = true; // The server's messages say why. The next change tries again.
    }
    isUnderWay = false;
    if (asked !== wanted) schedule();
  }

  watch(["values", "plugins", "series", "marks"], () => {
    const before = kind;
    kind = kindWanted();
    const subject = kind && JSON.stringify([state.values, state.plugins, state.series, state.marks]);
    if (subject === wanted) return;
    wanted = subject;
    holder.parentElement.dataset.figure = kind;
    // A diagram seldom changes with the view, so it stays until the next one has come.
    if (kind !== "diagram" || before !== kind) figure.hidden = true;
    schedule();
  });
}

function select(from, to) {
  const { left, bottom, width, height } = figure.getBoundingClientRect();
  const corners = [from, to].flatMap(({ clientX, clientY }) => [(clientX - left) / width, (bottom - clientY) / height]);
  send(marks ? "mark-box" : "cut-box", corners, marks ? undefined : "cut-box");
}

function drawBand(from, to) {
  const { left, top } = holder.getBoundingClientRect();
  Object.assign(band.style, {
    left: `${Math.min(from.clientX, to.clientX) - left}px`,
    top: `${Math.min(from.clientY, to.clientY) - top}px`,
    width: `${Math.abs(from.clientX - to.clientX)}px`,
    height: `${Math.abs(from.clientY - to.clientY)}px`,
  });
  band.hidden = false;
}

/** A cut follows the pointer. Marks add up, so they wait for the end of the drag. */
function startSelecting() {
  let corners;
  const start = (down) => (move) => {
    if (kind !== "diagram") return;
    if (!corners && Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) < leastDrag) return;
    corners = [down, move];
    drawBand(...corners);
    if (!marks) select(...corners);
  };
  onDrag(figure, start, () => {
    if (corners && marks) select(...corners);
    corners = undefined;
    band.hidden = true;
  });

  const choose = (asMarks) => {
    marks = asMarks;
    setPressed(byId("as-cut"), !marks);
    setPressed(byId("as-marks"), marks);
  };
  byId("as-cut").onclick = () => choose(false);
  byId("as-marks").onclick = () => choose(true);
  byId("unselect").onclick = () => run(marks ? "unmark" : "phase-cut all");
}

export function startFigure() {
  figure.onclick = () => kind === "panels" && figure.classList.toggle("large");
  keepFresh();
  startSelecting();
}
