// The view: which part of the scene is on the screen, and the gestures that move it.

const READABLE = 0.75; // the smallest scale that the page chooses by itself
const [MIN_SCALE, MAX_SCALE] = [0.005, 4];
const MARGIN = 20;
const view = { x: 0, y: 0, scale: 1 };

const clamped = (value, least, most) => Math.min(Math.max(value, least), most);
const wholeFrame = () => ({ x: 0, y: 0, width: layoutOf(root).width, height: layoutOf(root).height });

function moveView(x, y, scale = view.scale) {
  Object.assign(view, { x, y, scale });
  byId("scene").setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  // The title of a wide scope slides along its bar, to stay on the screen.
  for (const { title, ...frame } of drawn.values()) {
    title?.element.setAttribute("transform", `translate(${clamped(-x / scale - frame.x, 0, frame.width - title.width)})`);
  }
}

// Zooms about a point of the canvas, by default its centre.
function zoom(factor, point) {
  const { width, height } = canvas.getBoundingClientRect();
  const { x, y } = point ?? { x: width / 2, y: height / 2 };
  const ratio = clamped(view.scale * factor, MIN_SCALE, MAX_SCALE) / view.scale;
  moveView(x - (x - view.x) * ratio, y - (y - view.y) * ratio, view.scale * ratio);
}

function fittingScale(frame) {
  const { width, height } = canvas.getBoundingClientRect();
  return Math.min((width - 2 * MARGIN) / frame.width, (height - 2 * MARGIN) / frame.height);
}

// Centres a frame, as far as that shows no empty space beyond the edge of the graph.
function centre(frame, scale) {
  const [screen, whole] = [canvas.getBoundingClientRect(), wholeFrame()];
  const offset = (start, size) => {
    const spare = screen[size] - whole[size] * scale;
    if (spare >= 2 * MARGIN) return spare / 2;
    return clamped(screen[size] / 2 - (frame[start] + frame[size] / 2) * scale, spare - MARGIN, MARGIN);
  };
  moveView(offset("x", "width"), offset("y", "height"), scale);
}

function lookAtAll() {
  centre(wholeFrame(), clamped(fittingScale(wholeFrame()), MIN_SCALE, 1));
}

// What fits on the screen of an item's frame: its top, over its first child, because its middle may be empty.
function leadingPart(item, scale) {
  const [screen, frame] = [canvas.getBoundingClientRect(), drawn.get(item)];
  const [width, height] = ["width", "height"].map((size) => Math.min(frame[size], (screen[size] - 2 * MARGIN) / scale));
  const first = drawn.get(firstShown(item));
  const x = clamped(first.x + first.width / 2 - width / 2, frame.x, frame.x + frame.width - width);
  return { x, y: frame.y, width, height };
}

// The topmost box in an item.
function firstShown(item) {
  if (!item.open || !item.children.length) return item;
  return firstShown(item.children.reduce((a, b) => (drawn.get(b).y < drawn.get(a).y ? b : a)));
}

function lookAt(item) {
  const scale = clamped(fittingScale(drawn.get(item)), READABLE, 1);
  centre(leadingPart(item, scale), scale);
}

// Shows the whole graph if it is readable so, else its inputs.
function lookAtStart() {
  if (!root.children.length || fittingScale(wholeFrame()) >= READABLE) return lookAtAll();
  const inputs = items.filter(({ node }) => node.role === "input" && !node.body).map((item) => drawn.get(shown(item)));
  const [first = drawn.get(firstShown(root)), ...others] = inputs.sort((a, b) => a.y - b.y);
  const joined = (a, b) => {
    const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
    const both = { x, y, width: Math.max(a.x + a.width, b.x + b.width) - x, height: Math.max(a.y + a.height, b.y + b.height) - y };
    return fittingScale(both) >= READABLE ? both : a;
  };
  centre(others.reduce(joined, first), READABLE);
}

// Pans no further than it takes to show an item.
function bringIntoView(item) {
  const [screen, part] = [canvas.getBoundingClientRect(), leadingPart(item, view.scale)];
  const offset = (start, size) =>
    clamped(view[start], MARGIN - part[start] * view.scale, screen[size] - MARGIN - (part[start] + part[size]) * view.scale);
  moveView(offset("x", "width"), offset("y", "height"));
}

function pointOf(event) {
  const origin = canvas.getBoundingClientRect();
  return { x: event.clientX - origin.x, y: event.clientY - origin.y };
}

// A pinch on a touchpad arrives as Ctrl and scroll.
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  const unit = event.deltaMode ? 16 : 1;
  if (event.ctrlKey || event.metaKey) zoom(Math.exp(-clamped(event.deltaY * unit, -25, 25) / 100), pointOf(event));
  else moveView(view.x - event.deltaX * unit, view.y - event.deltaY * unit);
}, { passive: false });

const pointers = new Map(); // where each pointer that is down was when the view last moved
let isDragging = false;

// The middle of the first two pointers, and their distance.
function grip() {
  const [a, b = a] = pointers.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) };
}

canvas.addEventListener("pointerdown", (event) => {
  pointers.set(event.pointerId, pointOf(event));
  isDragging = pointers.size > 1;
});
window.addEventListener("pointermove", (event) => {
  if (!event.buttons) pointers.delete(event.pointerId); // a context menu swallows the release
  const [last, point] = [pointers.get(event.pointerId), pointOf(event)];
  if (!last) return;
  isDragging ||= Math.hypot(point.x - last.x, point.y - last.y) > 4;
  if (!isDragging) return;
  const before = grip();
  pointers.set(event.pointerId, point);
  const after = grip();
  moveView(view.x + after.x - before.x, view.y + after.y - before.y);
  if (before.span && after.span) zoom(after.span / before.span, after);
});
for (const type of ["pointerup", "pointercancel"]) window.addEventListener(type, (event) => pointers.delete(event.pointerId));
// A drag does not end as a click on an item.
canvas.addEventListener("click", (event) => isDragging && event.stopPropagation(), { capture: true });
