import { startDownloads } from "./downloads.js";
import { follow } from "./feed.js";
import { startFigure } from "./figure.js";
import { startGestures } from "./gestures.js";
import { startKeys } from "./keys.js";
import { startMarking } from "./marking.js";
import { announce, receive } from "./messages.js";
import { leave, replies, run } from "./outbox.js";
import { startPanel } from "./panel.js";
import { startPrompt } from "./prompt.js";
import { show, startScreen } from "./screen.js";
import { state, update } from "./state.js";
import { linkLost, pictureArrived, startStatus } from "./status.js";
import { startTimeline } from "./timeline.js";
import { isEmbedded } from "./transport.js";

let isFirstPage = false; // Of this run. Nobody has read the earlier messages then, such as why the view opens as it does.

function take(record) {
  if (record.feed) isFirstPage = record.feed === 1;
  const isCatchingUp = !state.options && !isFirstPage;
  if (record.state) update(record.state);
  if (record.picture) {
    show(record.picture);
    pictureArrived(record.picture);
  }
  if (record.messages) receive(record.messages, isCatchingUp);
}

startScreen();
startGestures();
startMarking();
startKeys();
startPanel();
startTimeline();
startPrompt();
startDownloads();
startFigure();
startStatus();
for (const button of document.querySelectorAll("[data-command]")) button.onclick = () => run(button.dataset.command);
replies.onRefusal = (text) => announce({ severity: "error", text });
if (!isEmbedded) addEventListener("pagehide", leave); // A widget leaves when its output is cleared.
follow(take, linkLost);
