// Draws the colour bar, the scale bar and the rest from the server's steps (see decoration_steps.cpp).

// The server lays text out in the first; the second is as wide.
const typeface = '"DejaVu Sans", Verdana, sans-serif';

/** Whole pixels of the screen keep a thin line crisp. */
function fillSnapped(context, density, [left, top, width, height]) {
  const snap = (length) => Math.round(length * density) / density;
  context.fillRect(snap(left), snap(top), snap(left + width) - snap(left), snap(top + height) - snap(top));
}

function strokePath(context, width, color, halo) {
  for (const [strokeStyle, lineWidth] of [
    [halo, 2 * width],
    [color, width],
  ]) {
    Object.assign(context, { strokeStyle, lineWidth }).stroke();
  }
}

const steps = {
  fill(context, density, [left, top, width, height, color]) {
    context.fillStyle = color;
    fillSnapped(context, density, [left, top, width, height]);
  },

  gradient(context, density, [left, top, width, height, stops]) {
    const gradient = context.createLinearGradient(left, 0, left + width, 0);
    stops.forEach((color, i) => gradient.addColorStop(i / (stops.length - 1), color));
    steps.fill(context, density, [left, top, width, height, gradient]);
  },

  fade(context, density, [left, top, width, height, color]) {
    const gradient = context.createLinearGradient(0, top, 0, top + height);
    gradient.addColorStop(0, `${color}00`);
    gradient.addColorStop(1, color);
    steps.fill(context, density, [left, top, width, height, gradient]);
  },

  stroke(context, _density, [points, width, color, halo]) {
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x, y);
    strokePath(context, width, color, halo);
  },

  arc(context, _density, [x, y, radius, from, to, width, color, halo]) {
    context.beginPath();
    context.arc(x, y, radius, from, to);
    strokePath(context, width, color, halo);
  },

  text(context, _density, [x, y, text, size, width, color, halo]) {
    Object.assign(context, { font: `${size}px ${typeface}`, fillStyle: color, strokeStyle: halo, lineWidth: size / 6 });
    context.strokeText(text, x, y, width + 1);
    context.fillText(text, x, y, width + 1);
  },
};

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Array[]} list
 * @param {number} density The canvas's pixels for each of the picture's.
 */
export function drawDecorations(context, list, density) {
  context.resetTransform();
  context.clearRect(0, 0, context.canvas.width, context.canvas.height);
  context.scale(density, density);
  context.lineCap = context.lineJoin = "round";
  for (const [kind, ...details] of list) steps[kind](context, density, details);
}
