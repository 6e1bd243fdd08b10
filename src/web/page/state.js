// The server's state, as /api/state gives it. The page keeps none of its own, so a reload loses nothing.

export const state = {};
const watchers = [];

/**
 * Calls `react` now and whenever one of the named members changes, once all of them are known.
 * @param {string[]} names
 * @param {() => void} react
 */
export function watch(names, react) {
  const watcher = { names, react };
  watchers.push(watcher);
  notify(watcher);
}

/** @param {object} changes */
export function update(changes) {
  Object.assign(state, changes);
  for (const watcher of watchers.filter(({ names }) => names.some((name) => name in changes))) notify(watcher);
}

function notify({ names, react }) {
  if (names.every((name) => name in state)) react();
}
