// Sends events to the server (see steering.hpp). While they wait for the link they are merged, so none queues up.
import { Refusal, request } from "./request.js";

const lanes = 3; // Requests under way at once, spread over a round trip.
const smallSteps = new Set(["turn", "pan", "zoom"]); // Only these may overtake each other on the way.

const queue = []; // Of {verb, words, key}.
const latest = new Map(); // Lines of which only the newest matters, as functions of the time of sending.
const underWay = new Set(); // Of {moves, ordered}.
let roundTrip = 0;
let shortestTrip = Infinity; // Since the feed last began.
let lastSent = 0;
let timer;
let lastFeed = 0;

export const replies = { onProbe() {}, onRefusal() {} };

function takeQueue() {
  const ordered = queue.some(({ verb }) => !smallSteps.has(verb));
  const mustWait = [...underWay].some((batch) => batch.ordered || (ordered && batch.moves));
  return mustWait ? { lines: [] } : { ordered, moves: queue.length > 0, lines: queue.splice(0).map(lineOf) };
}

const lineOf = ({ verb, words }) => [verb, ...words].join(" ");

async function flush() {
  clearTimeout(timer);
  if (underWay.size >= lanes) return;
  const now = performance.now();
  const early = underWay.size > 0 ? lastSent + roundTrip / lanes - now : 0;
  if (early > 1) {
    timer = setTimeout(flush, early);
    return;
  }
  const batch = takeQueue();
  const probes = latest.has("probe");
  const lines = [...batch.lines, ...[...latest.values()].map((line) => line(now))];
  if (lines.length === 0) return;
  latest.clear();
  lastSent = now;
  underWay.add(batch);
  try {
    const response = await request("/page-events", {
      method: "POST",
      body: lines.join("\n"),
      signal: AbortSignal.timeout(10000),
    });
    const text = await response.text();
    const trip = performance.now() - now;
    roundTrip += 0.2 * (Math.min(trip, 500) - roundTrip);
    shortestTrip = Math.min(shortestTrip, trip);
    if (probes) replies.onProbe(text);
  } catch (error) {
    if (error instanceof Refusal) replies.onRefusal(error.message); // The feed reports a lost link.
  }
  underWay.delete(batch);
  flush();
}

/** Joins an event to the one before it, where the two together are again one event. */
function merge(last, { verb, words, key }) {
  if (last?.verb !== verb) return false;
  if (key !== undefined && key === last.key) {
    last.words = words;
  } else if ((verb === "turn" || verb === "pan") && last.words[2] === words[0] && last.words[3] === words[1]) {
    last.words.splice(2, 2, words[2], words[3]);
  } else if (verb === "zoom" && last.words[0] === words[0] && last.words[1] === words[1]) {
    last.words[2] *= words[2];
  } else {
    return false;
  }
  return true;
}

/**
 * @param {string} verb
 * @param {(string|number)[]} words
 * @param {string} [key] An event replaces a waiting one with the same key.
 */
export function send(verb, words, key) {
  const event = { verb, words, key };
  if (!merge(queue.at(-1), event)) queue.push(event);
  queueMicrotask(flush);
}

/** Runs a command. Its result or error comes back as a message. */
export const run = (line, key) => send("run", [line], key);

/**
 * Asks for the value at a point.
 * @param {[number, number]} at
 * @param {string[]} also Other events for the same point.
 */
export function probe(at, also = []) {
  for (const verb of [...also, "probe"]) latest.set(verb, () => lineOf({ verb, words: at }));
  queueMicrotask(flush);
}

export function acknowledge(feed, serial) {
  const arrived = performance.now();
  lastFeed = feed;
  if (serial === 1) shortestTrip = Infinity;
  const seconds = (milliseconds) => (Number.isFinite(milliseconds) ? milliseconds / 1000 : 0);
  latest.set("ack", (now) => `ack ${feed} ${serial} ${seconds(now - arrived)} ${seconds(shortestTrip)}`);
  flush();
}

/** Says that the page is closing, in a request that outlives it. */
export function leave() {
  request("/page-events", { method: "POST", body: `leave ${lastFeed}`, keepalive: true }).catch(() => {});
}
