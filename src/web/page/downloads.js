import { byId, element } from "./dom.js";
import { notify } from "./messages.js";
import { Refusal, request } from "./request.js";
import { state } from "./state.js";

/** @param {string} route Under /api, such as "map.fits". */
export async function download(route) {
  const stem = state.title.replace(/[^\w.-]+/g, "_");
  const name = `${stem}.${route.split(".").at(-1)}`;
  const waiting = notify({ severity: "note", text: `Preparing ${name}…` }, Infinity);
  try {
    const href = URL.createObjectURL(await (await request(`/api/${route}`)).blob());
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  } catch (error) {
    notify({ severity: "error", text: error instanceof Refusal ? error.message : `${name}: the link dropped` });
  }
  waiting.remove();
}

export function startDownloads() {
  for (const button of byId("downloads").children) {
    button.onclick = () => {
      byId("downloads").hidePopover();
      download(button.dataset.route);
    };
  }
}
