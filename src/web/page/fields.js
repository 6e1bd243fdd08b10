// Labelled rows, and the text field that options and plugins' parameters share.
import { element, onDrag } from "./dom.js";

let rowCount = 0;

export function row(name, help, control) {
  control.id = `control-${++rowCount}`;
  return element("div", { className: "row", title: help }, element("label", { htmlFor: control.id }, name), control);
}

/** Five digits are enough to read; a field shows them all while it is edited. */
const abridged = (text) =>
  text
    .replace(/\d*\.\d{5,}(e[-+]?\d+)?/g, (number) => String(Number(Number(number).toPrecision(5))))
    .replaceAll(",", ", ");

/** A field that shows the server's value, except while the user is at it. */
export class Field {
  input;
  #value = "";
  #scrubbing = false;
  #apply;

  /**
   * @param {string} placeholder
   * @param {(text: string) => void} apply
   */
  constructor(placeholder, apply) {
    this.#apply = apply;
    const input = element("input", { placeholder, spellcheck: false, autocomplete: "off" });
    input.onfocus = () => {
      input.value = this.#value;
      input.select();
    };
    input.onblur = () => {
      if (input.value !== this.#value) apply(input.value.trim());
      input.value = abridged(this.#value);
    };
    input.onkeydown = ({ key }) => {
      if (key === "Escape") input.value = this.#value;
      if (key === "Escape" || key === "Enter") input.blur();
    };
    this.input = input;
  }

  show(value) {
    const isEdited = document.activeElement === this.input;
    if (value === this.#value || isEdited) return;
    this.#value = value;
    if (!this.#scrubbing) this.input.value = abridged(value);
  }

  /** Dragging the label scales a number such as "2.5" or "25%". From zero it moves in steps of `unit`. */
  scrubWith(label, { whole = false, unit = () => 1 } = {}) {
    label.classList.add("scrubs");
    const start = (down) => {
      const [, digits, suffix] = /^(-?[\d.]+(?:e[-+]?\d+)?)?(\D*)$/.exec(this.#value || this.input.placeholder) ?? [];
      if (suffix === undefined) return;
      const from = Number(digits ?? 0);
      return (move) => {
        const travel = (move.clientX - down.clientX) / 150;
        if (!this.#scrubbing && Math.abs(travel) < 0.02) return;
        this.#scrubbing = true;
        const value = from === 0 ? travel * unit() : from * Math.exp(travel * Math.sign(from));
        this.input.value = (whole ? Math.round(value) : Number(value.toPrecision(3))) + (digits ? suffix : "");
        this.#apply(this.input.value);
      };
    };
    onDrag(label, start, () => setTimeout(() => this.#endScrub()));
    label.onclick = (event) => this.#scrubbing && event.preventDefault();
  }

  #endScrub() {
    if (this.#scrubbing) this.input.value = abridged(this.#value);
    this.#scrubbing = false;
  }
}
