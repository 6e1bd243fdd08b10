// Results and errors: for a while over the picture, and for good in the log above the command line.
import { byId, element } from "./dom.js";

const log = byId("log");
const notices = byId("notices");
let lastSerial = 0;

// The newest line stays in sight when the log has to make room.
new ResizeObserver(() => (log.scrollTop = log.scrollHeight)).observe(log);

function lineOf({ severity, text }) {
  const isTable = text.trim().includes("\n");
  return element("div", { className: `message ${severity} ${isTable ? "table" : ""}` }, text.trimEnd());
}

/** @param {{severity: string, text: string}} message */
export function record(message) {
  log.append(lineOf(message));
  if (log.children.length > 200) log.firstChild.remove();
  log.scrollTop = log.scrollHeight;
}

/** Shows a message for as long as it takes to read, or until a click that selects nothing. */
export function notify(message, milliseconds = 4000 + 50 * message.text.length) {
  const notice = lineOf(message);
  notice.onclick = () => getSelection().isCollapsed && notice.remove();
  notices.append(notice);
  const shown = notices.querySelectorAll(".message");
  if (shown.length > 3) shown[0].remove();
  if (Number.isFinite(milliseconds)) setTimeout(() => notice.remove(), milliseconds);
  return notice;
}

export function announce(message) {
  record(message);
  if (log.hidden) notify(message);
}

/**
 * @param {{serial: number, severity: string, text: string}[]} messages
 * @param {boolean} areOld From before the page was opened, and seen on another.
 */
export function receive(messages, areOld) {
  for (const message of messages.filter(({ serial }) => serial > lastSerial)) {
    lastSerial = message.serial;
    (areOld && message.severity !== "warning" ? record : announce)(message);
  }
}
