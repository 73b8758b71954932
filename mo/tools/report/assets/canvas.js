// Draws the graph, and moves the view over it.

const canvas = byId("canvas");
const view = { x: 0, y: 0, scale: 1 };
const drawn = new Map(); // for each item that is shown, its element and its place in the scene

// A curve from the first point to the last, rounded at the points between.
function edgePath(points) {
  const corners = points.slice(1, -1).map((point, at) => {
    const next = points[at + 2];
    return `Q${point.x} ${point.y} ${(point.x + next.x) / 2} ${(point.y + next.y) / 2}`;
  });
  return `M${points[0].x} ${points[0].y}${corners.join("")}L${points.at(-1).x} ${points.at(-1).y}`;
}

function drawScope(scope, left, top, actions) {
  const { boxes, edges, left: shift } = layoutOf(scope);
  const place = (point) => ({ x: left + point.x - shift, y: top + point.y });
  return [
    edges.map((edge) => svg("path", { class: "edge", d: edgePath(edge.points.map(place)) })),
    edges.filter((edge) => edge.text).map((edge) => svg("text", { class: "shape", dy: 4, ...place(edge) }, edge.text)),
    boxes.map(({ item, width, height, ...centre }) => {
      const { x, y } = place(centre);
      const frame = { x: x - width / 2, y: y - height / 2, width, height };
      return item.isStub ? drawStub(item, frame, actions) : drawItem(item, frame, actions);
    }),
  ];
}

function drawStub(stub, frame, actions) {
  return svg("g", { class: "stub", click: () => stub.target && actions.reveal(stub.target) },
    svg("rect", { ...frame, rx: 9 }),
    svg("text", { class: "caption", x: frame.x + frame.width / 2, y: frame.y + 13 }, shortened(stub.label)));
}

function drawItem(item, frame, actions) {
  const [heading, caption] = wording(item);
  const [x, y] = [frame.x + frame.width / 2, frame.y + frame.height / 2];
  const isEnd = item.node && item.node.role !== "layer";
  const element = svg("g", { class: `item ${item.node?.role ?? "scope"}`, click: () => actions.press(item) },
    svg("title", {}, fullName(item)),
    svg("rect", { ...frame, rx: isEnd ? 19 : item.node ? 4 : 9 }),
    item.open
      ? [
          svg("rect", { ...frame, class: "bar", height: TITLE_HEIGHT, rx: 9 }),
          svg("text", { class: "heading title", x: frame.x + PADDING, y: frame.y + 16 }, heading),
        ]
      : [
          svg("text", { class: "heading", x, y: y - 3 }, heading),
          svg("text", { class: "caption", x, y: y + 12 }, caption),
        ]);
  element.classList.toggle("open", item.open);
  element.classList.toggle("refused", item.refused);
  element.classList.toggle("left-out", item.leftOut);
  element.classList.toggle("differs", item.rows.some(differs));
  element.classList.toggle("first-mismatch", !item.open && item.rows.includes(firstMismatch));
  element.style.setProperty("--tint", tintOf(item));
  drawn.set(item, { element, ...frame });
  if (!item.open) return element;
  return [element, drawScope(item, x - layoutOf(item).width / 2, frame.y + TITLE_HEIGHT + PADDING, actions)];
}

function fullName(item) {
  return item.node?.name ?? lineage(item).slice(1).map((outer) => outer.label).join("/");
}

function drawGraph(actions) {
  drawn.clear();
  show(byId("scene"), drawScope(root, 0, 0, actions));
}

function moveView(x, y, scale = view.scale) {
  Object.assign(view, { x, y, scale });
  byId("scene").setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
}

// Centres a frame, shrinking it no further than `least`. If it is still too tall, its top is shown.
function lookAt(frame, least) {
  const { width, height } = canvas.getBoundingClientRect();
  const scale = Math.max(Math.min((width - 40) / frame.width, (height - 40) / frame.height, 1), least);
  const top = Math.max((height - frame.height * scale) / 2, 20);
  moveView(width / 2 - (frame.x + frame.width / 2) * scale, top - frame.y * scale, scale);
}

function lookAtAll(least) {
  const { width, height } = layoutOf(root);
  lookAt({ x: 0, y: 0, width, height }, least);
}

canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  const unit = event.deltaMode ? 16 : 1;
  if (!event.ctrlKey && !event.metaKey) return moveView(view.x - event.deltaX * unit, view.y - event.deltaY * unit);
  const origin = canvas.getBoundingClientRect();
  const [x, y] = [event.clientX - origin.x, event.clientY - origin.y];
  const notch = Math.min(Math.max(event.deltaY * unit, -25), 25);
  const factor = Math.min(Math.max(view.scale * Math.exp(-notch / 100), 0.005), 4) / view.scale;
  moveView(x - (x - view.x) * factor, y - (y - view.y) * factor, view.scale * factor);
}, { passive: false });

canvas.addEventListener("pointerdown", (down) => {
  const start = { ...view };
  canvas.onpointermove = (event) => {
    const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
    if (!event.buttons) canvas.onpointermove = null;
    else if (Math.hypot(dx, dy) > 4 || canvas.hasPointerCapture(event.pointerId)) {
      canvas.setPointerCapture(event.pointerId); // which also keeps the drag from ending as a click on an item
      moveView(start.x + dx, start.y + dy);
    }
  };
});
