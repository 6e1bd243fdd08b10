// While `panels` is set, the figure that a download would hold floats over the picture. A click enlarges it.
import { byId } from "./dom.js";
import { request } from "./request.js";
import { state, watch } from "./state.js";

const restMs = 400; // A figure takes several exact frames, so it waits for the view to rest.

export function startFigure() {
  const canvas = byId("figure");
  let wanted = ""; // What the figure should show, or nothing if there is to be none.
  let timer;

  async function renew() {
    const asked = wanted;
    try {
      const picture = await createImageBitmap(await (await request("/api/picture.png")).blob());
      if (asked !== wanted) return;
      Object.assign(canvas, { width: picture.width, height: picture.height, hidden: false });
      canvas.getContext("2d").drawImage(picture, 0, 0);
    } catch {
      // The server's messages say why. The next change tries again.
    }
  }

  canvas.onclick = () => canvas.classList.toggle("large");
  watch(["values", "plugins", "series"], () => {
    const isWanted = state.values.panels !== "off" && !state.series.playing;
    const subject = isWanted ? JSON.stringify([state.values, state.plugins, state.series]) : "";
    if (subject === wanted) return;
    wanted = subject;
    canvas.hidden = true;
    clearTimeout(timer);
    if (isWanted) timer = setTimeout(renew, restMs);
  });
}
