// The title, the progress of long tasks, the frame rate, and how good the picture on show is.
import { byId } from "./dom.js";
import { state, watch } from "./state.js";
import { transport } from "./transport.js";

const losses = {
  dropped: transport.whenSilent,
  refused: "Another viewer now runs here. Open the URL that it printed.",
  closed: "The viewer has ended.",
};
const arrivals = []; // The times of the last second's frames.

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function setCondition(condition, text = condition) {
  document.body.dataset.condition = condition;
  byId("condition").textContent = text;
}

/** @param {{type: string, completes: boolean}} piece */
export function pictureArrived({ type, completes }) {
  byId("veil").hidden = true;
  const { exact, drawn, merging, draw_ms } = state.frame;
  if (merging) setCondition("preview", merging);
  else if (completes) setCondition("exact");
  else setCondition("preview", exact || drawn >= 1 ? "preview" : `${Number((100 * drawn).toPrecision(2))}% drawn`);
  if (type !== "image/jpeg") return;
  const now = performance.now();
  arrivals.push(now);
  while (arrivals[0] < now - 1000) arrivals.shift();
  byId("rate").value = `${draw_ms.toFixed(1)} ms a frame · ${arrivals.length} shown a second`;
}

/** @param {"dropped" | "refused" | "closed"} fate */
export function linkLost(fate) {
  setCondition("offline", fate === "dropped" ? "reconnecting" : "ended");
  byId("veil").hidden = false;
  byId("veil").firstChild.textContent = losses[fate];
  byId("progress").hidden = true;
}

export function startStatus() {
  watch(["title", "particles", "ranks", "threads", "backend"], () => {
    const { title, particles, ranks, threads, backend } = state;
    document.title = `${title} · Hubble`;
    byId("title").textContent = title;
    const facts = [
      counted(particles, "particle"),
      `${counted(ranks, "rank")} × ${counted(threads, "thread")}`,
      backend,
    ];
    byId("facts").textContent = particles > 0 ? facts.filter(Boolean).join("  ·  ") : "";
  });
  watch(["progress"], () => {
    const [label, bar] = byId("progress").children;
    byId("progress").hidden = !state.progress;
    label.textContent = state.progress ? `${state.progress.label} (Esc cancels)` : "";
    bar.value = state.progress?.fraction ?? 0;
  });
}
