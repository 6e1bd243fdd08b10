// Reads the server's records (see feed.hpp), and comes back after a dropped link.
import { acknowledge } from "./outbox.js";
import { Refusal, request } from "./request.js";

const longestSilence = 12000; // The server sends something every two seconds.

/** Gives a stream's bytes in the amounts asked for. */
class Bytes {
  #reader;
  #rest = new Uint8Array();

  constructor(stream) {
    this.#reader = stream.getReader();
  }

  async take(count) {
    const taken = new Uint8Array(count);
    for (let filled = 0; filled < count; ) {
      if (this.#rest.length === 0) this.#rest = (await this.#reader.read()).value;
      if (!this.#rest) throw new DOMException("The feed ended", "NetworkError");
      const piece = this.#rest.subarray(0, count - filled);
      taken.set(piece, filled);
      filled += piece.length;
      this.#rest = this.#rest.subarray(piece.length);
    }
    return taken;
  }
}

/** Returns when the viewer closes, and throws when the link drops. */
async function read(link, onRecord) {
  let watchdog;
  const expectRecord = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => link.abort(), longestSilence);
  };
  try {
    expectRecord();
    const bytes = new Bytes((await request("/page-feed", { signal: link.signal })).body);
    for (let feed; ; expectRecord()) {
      const lengths = new DataView((await bytes.take(8)).buffer);
      const record = JSON.parse(new TextDecoder().decode(await bytes.take(lengths.getUint32(0, true))));
      const encoded = await bytes.take(lengths.getUint32(4, true));
      if (record.picture) {
        record.picture.bitmap = await createImageBitmap(new Blob([encoded], { type: record.picture.type }));
      }
      feed ??= record.feed;
      if (record.serial) acknowledge(feed, record.serial);
      onRecord(record);
      if (record.closed) return;
    }
  } finally {
    clearTimeout(watchdog);
    link.abort();
  }
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const shownAgain = () =>
  new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));

/**
 * @param {(record: object) => void} onRecord
 * @param {(fate: "dropped" | "refused" | "closed") => void} onLoss
 */
export async function follow(onRecord, onLoss) {
  let link;
  // A browser has only six connections to a server, so a hidden tab gives its own up.
  document.addEventListener("visibilitychange", () => document.hidden && link?.abort());
  for (;;) {
    if (document.hidden) await shownAgain();
    link = new AbortController();
    try {
      await read(link, onRecord);
      return onLoss("closed");
    } catch (error) {
      if (error instanceof Refusal && error.status === 401) return onLoss("refused");
    }
    if (document.hidden) continue;
    onLoss("dropped");
    await pause(700);
  }
}
