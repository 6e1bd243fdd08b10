// The page as an anywidget. It runs in a frame of its own, which keeps its styles, ids and keys apart from the
// notebook's, and its requests go over the kernel's channel. This module must import nothing.

/** A fetch() over the widget's messages. hubble/_widget.py is the other end, and describes them. */
function channelTo(model) {
  const prefix = Math.random().toString(36).slice(2); // Every output of the widget, in any tab, gets every reply.
  const underWay = new Map();
  let count = 0;
  let isOpen = true;

  const receive = (message, buffers) => underWay.get(message.id)?.receive(message, buffers);
  const post = (id, path, { method = "GET", body = "" }) => model.send({ id, method, path, body });

  const fetch = (path, { signal, ...options }) =>
    new Promise((resolve, reject) => {
      if (!isOpen) return;
      const id = `${prefix}-${++count}`;
      let stream, response;
      const body = new ReadableStream({ start: (controller) => (stream = controller) });
      const abort = () => {
        if (!underWay.delete(id)) return;
        const error = new DOMException("The request was given up", "AbortError");
        stream.error(error);
        reject(error);
        model.send({ id, abort: true });
      };
      const take = ({ status, type, more }, buffers) => {
        resolve((response ??= new Response(body, { status, headers: { "Content-Type": type } })));
        for (const view of buffers) stream.enqueue(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
        if (more) return;
        underWay.delete(id);
        stream.close();
      };
      underWay.set(id, { receive: take, abort });
      signal?.addEventListener("abort", abort);
      post(id, path, options);
    });

  const close = () => {
    isOpen = false;
    model.off("msg:custom", receive);
    try {
      for (const { abort } of [...underWay.values()]) abort();
      post(`${prefix}-leave`, "/page-events", { method: "POST", body: "leave 0" });
    } catch {
      // The kernel has gone first.
    }
  };

  model.on("msg:custom", receive);
  return { fetch, close, whenSilent: "The kernel is busy or has stopped. The viewer carries on once it answers." };
}

const types = { js: "text/javascript", css: "text/css", svg: "image/svg+xml" };

/**
 * The page's markup, with its files at blob: URLs. Those have no folder in which "./name.js" could be looked for, so
 * modules find each other through an import map.
 * @param {Object<string, string>} files The texts, by name.
 */
function assemble({ "index.html": markup, ...files }) {
  const urls = {};
  for (const [name, text] of Object.entries(files)) {
    const blob = new Blob([text.replaceAll(' from "./', ' from "')], { type: types[name.split(".").at(-1)] });
    urls[name] = URL.createObjectURL(blob);
  }
  const importMap = `<script type="importmap">${JSON.stringify({ imports: urls })}</script>`;
  return {
    markup: markup
      .replace("</title>", `</title>${importMap}`)
      .replace(/"\/page\/([\w.]+)"/g, (_path, name) => `"${urls[name]}"`),
    release: () => Object.values(urls).forEach((url) => URL.revokeObjectURL(url)),
  };
}

function render({ model, el }) {
  const { markup, release } = assemble(model.get("files"));
  const transport = channelTo(model);
  const frame = Object.assign(document.createElement("iframe"), { title: "Hubble", srcdoc: markup, transport });
  Object.assign(frame.style, {
    display: "block",
    width: "100%",
    height: `${model.get("height")}px`,
    border: "0",
    borderRadius: "10px",
    background: "#111217",
  });
  el.append(frame);
  return () => {
    transport.close();
    release();
  };
}

export default { render };
