// Draws the graph.

const canvas = byId("canvas");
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
    edges.map((edge) => svg("path", { class: edge.isBack ? "edge back" : "edge", d: edgePath(edge.points.map(place)) })),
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

function drawToggle(item, x, y, actions) {
  const click = (event) => {
    event.stopPropagation();
    actions.toggle(item);
  };
  return svg("g", { class: "toggle", click },
    svg("rect", { x, y: y - TOGGLE / 2, width: TOGGLE, height: TOGGLE, rx: 4 }),
    svg("text", { x: x + TOGGLE / 2, y: y + 4 }, item.open ? "−" : "+"));
}

// A click on a scope folds or unfolds it. A click on a node selects it, so one with bodies has a button.
function drawItem(item, frame, actions) {
  const [heading, caption] = wording(item);
  const [x, y] = [frame.x + frame.width / 2, frame.y + frame.height / 2];
  const isEnd = item.node && item.node.role !== "layer";
  const indent = toggleWidth(item);
  const toggle = indent > 0 && drawToggle(item, frame.x + 8, item.open ? frame.y + TITLE_HEIGHT / 2 : y, actions);
  const title = item.open
    ? svg("g", {}, toggle, svg("text", { class: "heading title", x: frame.x + PADDING + indent, y: frame.y + 16 }, heading))
    : null;
  const click = () => (item.node ? actions.select(item) : actions.toggle(item));
  const element = svg("g", { class: `item ${item.node?.role ?? "scope"}`, click },
    svg("title", {}, fullName(item)),
    svg("rect", { ...frame, rx: isEnd ? 19 : item.node ? 4 : 9 }),
    item.open
      ? [svg("rect", { ...frame, class: "bar", height: TITLE_HEIGHT, rx: 9 }), title]
      : [
          toggle,
          svg("text", { class: "heading", x: x + indent / 2, y: y - 3 }, heading),
          svg("text", { class: "caption", x: x + indent / 2, y: y + 12 }, caption),
        ]);
  element.classList.toggle("open", item.open);
  element.classList.toggle("refused", item.refused);
  element.classList.toggle("left-out", item.leftOut);
  element.classList.toggle("differs", item.rows.some(differs));
  element.classList.toggle("first-mismatch", !item.open && item.rows.includes(firstMismatch));
  element.style.setProperty("--tint", tintOf(item));
  drawn.set(item, { element, ...frame, title: title && { element: title, width: labelWidth(item) } });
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
