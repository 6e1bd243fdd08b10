// Elements are built here, and strings always become text nodes: no name from a file is ever read as markup.

/** @param {string} id */
export const byId = (id) => document.getElementById(id);

/**
 * @param {string} tag
 * @param {object} properties
 * @param {...(Node|string)} children
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The same for SVG, with attributes. */
export function shape(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export const setPressed = (button, pressed) => button.setAttribute("aria-pressed", pressed);

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/**
 * Follows drags that start on an element.
 * @param {Element} target
 * @param {(down: PointerEvent) => ((move: PointerEvent) => void) | undefined} start
 * @param {() => void} [end]
 */
export function onDrag(target, start, end) {
  target.addEventListener("pointerdown", (down) => {
    const move = down.button === 0 && start(down);
    if (!move) return;
    const drag = new AbortController();
    const finish = () => {
      drag.abort();
      end?.();
    };
    target.setPointerCapture(down.pointerId);
    target.addEventListener("pointermove", move, { signal: drag.signal });
    for (const type of ["pointerup", "pointercancel"]) target.addEventListener(type, finish, { signal: drag.signal });
  });
}
