// How the page reaches the viewer: over HTTP, unless it stands in a frame whose owner lends it a way (see widget.js).

const token = new URLSearchParams(location.search).get("token");

const http = {
  /** @type {(route: string, options: RequestInit) => Promise<Response>} */
  fetch: (route, options) => fetch(route, { ...options, headers: { Authorization: `Bearer ${token}` } }),
  whenSilent: "The link to the viewer has dropped. The page will carry on as soon as it is back.",
};

export const transport = frameElement?.transport ?? http;

/** Whether the page is one part of another, which has its own uses for the wheel. */
export const isEmbedded = transport !== http;
