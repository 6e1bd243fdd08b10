// The list of haloes. There may be millions, so only the rows in sight are fetched, and a spacer stands for the rest.
import { clamp, element } from "./dom.js";
import { run } from "./outbox.js";
import { request } from "./request.js";
import { state, watch } from "./state.js";

const inSight = 9;
const rowHeight = 24; // Pixels, as in panel.css.
const tallest = 4e6; // Browsers limit an element's height, so in a long list one pixel is several rows.

const head = element("tr");
const body = element("tbody");
const spacer = element("div");
const table = element("table", {}, element("thead", {}, head), body);
const scroller = element("div", { className: "scroller" }, table, spacer);
const summary = element("span");

const rowsOutOfSight = () => Math.max(0, (state.halos?.count ?? 0) - inSight);
const scrollRange = () => Math.min(tallest, rowsOutOfSight() * rowHeight);
let first = 0; // The place of the top row.
let ownScrollTop = 0; // Where scrollToRow() left the scroller, which may be too coarse to tell that row.
let isUnderWay = false;

function rowOf({ cells, command }, place) {
  const row = element("tr", { onclick: () => run(command) }, ...cells.map((text) => element("td", {}, text)));
  row.setAttribute("aria-selected", place === state.halos?.chosen);
  return row;
}

async function fetchRows() {
  if (isUnderWay || !state.halos) return;
  const subject = () => JSON.stringify([first, state.halos]);
  const [asked, from] = [subject(), first];
  isUnderWay = true;
  try {
    const { rows } = await (await request("/page-halos", { method: "POST", body: `${from} ${inSight}` })).json();
    body.replaceChildren(...rows.map((row, i) => rowOf(row, from + i)));
  } catch {
    body.replaceChildren(); // The link is lost, which the page says elsewhere. The next change tries again.
  }
  isUnderWay = false;
  if (asked !== subject()) fetchRows();
}

function scrollToRow(place) {
  first = clamp(place, 0, rowsOutOfSight());
  scroller.scrollTop = first && (first / rowsOutOfSight()) * scrollRange();
  ownScrollTop = scroller.scrollTop;
  fetchRows();
}

function headingOf({ name, unit, direction, command }) {
  const cell = element("th", {}, element("button", { onclick: () => run(command) }, name, element("small", {}, unit)));
  if (direction !== 0) cell.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  return cell;
}

function keepFresh() {
  let last;
  watch(["halos"], () => {
    const [before, now] = [last, state.halos];
    last = now;
    scroller.hidden = !now?.count;
    summary.textContent = now ? `${now.count.toLocaleString("en")} ${now.count === 1 ? "halo" : "haloes"}` : "";
    if (!now) return;
    const isNew = now.serial !== before?.serial;
    if (isNew) head.replaceChildren(...now.columns.map(headingOf));
    spacer.style.height = `${scrollRange()}px`;
    scroller.style.setProperty("--rows", Math.min(inSight, now.count));
    const hasMoved = !isNew && now.chosen !== null && now.chosen !== before.chosen;
    scrollToRow(isNew ? 0 : hasMoved ? clamp(first, now.chosen - inSight + 1, now.chosen) : first);
  });
}

function startScrolling() {
  scroller.onscroll = () => {
    if (scroller.scrollTop === ownScrollTop) return;
    ownScrollTop = undefined;
    first = clamp(Math.round((scroller.scrollTop / scrollRange()) * rowsOutOfSight()) || 0, 0, rowsOutOfSight());
    fetchRows();
  };
  scroller.onwheel = (event) => {
    if (scrollRange() < tallest || Math.abs(event.deltaX) >= Math.abs(event.deltaY)) return;
    event.preventDefault(); // The browser's own step would pass over rows.
    scrollToRow(first + Math.sign(event.deltaY) * Math.ceil(Math.abs(event.deltaY) / 40));
  };
}

/** The buttons that find, read and circle haloes, and their list. */
export function haloList() {
  const button = (label, title, onclick) => element("button", { title, onclick }, label);
  const find = button("find", "Finds haloes by friends-of-friends", () => run("halos fof"));
  const read = button("read", "Reads a finder's catalogue that lies beside the snapshot", () => run("halos auto"));
  const circle = button("circles", "Outlines and numbers the largest haloes in view", () =>
    run(state.values.circles === "off" ? "circles 30" : "circles off"),
  );
  watch(["values", "halos"], () => {
    circle.hidden = !state.halos?.count;
    circle.setAttribute("aria-pressed", state.values.circles !== "off");
    find.setAttribute("aria-pressed", state.values.halos.startsWith("fof"));
    read.setAttribute("aria-pressed", !/^(fof|off)(:|$)/.test(state.values.halos));
  });
  keepFresh();
  startScrolling();
  const buttons = element("div", { className: "segments" }, find, read, circle);
  return element("div", { id: "halos" }, element("div", { className: "bar" }, buttons, summary), scroller);
}
