// The keyboard.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PAN_STEP = 80;

// The boxes that an edge joins to an item.
function neighbours(item) {
  const inside = [item, ...descendants(item)].filter(({ node }) => node);
  const producers = ({ node }) => node.inputs.filter(Array.isArray).map(([number]) => items[number]);
  return [...new Set(inside.flatMap((inner) => [...producers(inner), ...inner.consumers]).map(shown))];
}

// Up and down follow the edges, where there are any. Otherwise it is the nearest box in that direction.
function nextItem(item, [dx, dy]) {
  if (item === root || (item.open && dy > 0)) return firstShown(item);
  const place = (other) => {
    const { x, y, width, height } = drawn.get(other);
    return { x: x + width / 2, y: other.open ? y : y + height / 2 };
  };
  const from = place(item);
  const nearest = (candidates) => {
    const distances = candidates.map((other) => {
      const [x, y] = [place(other).x - from.x, place(other).y - from.y];
      return { other, along: x * dx + y * dy, across: Math.abs(x * dy + y * dx) };
    });
    const cost = ({ along, across }) => along + 3 * across;
    return distances.filter(({ along }) => along > 1).sort((a, b) => cost(a) - cost(b))[0]?.other;
  };
  return nearest(dy ? neighbours(item) : []) ?? nearest([...drawn.keys()].filter((other) => !other.open)) ?? item;
}

function step(item) {
  select(item);
  if (item !== root) bringIntoView(item);
}

// These keys scroll the panels and press the buttons, so they act only while none of those has the focus.
function graphAction({ key, shiftKey }) {
  const [item, arrow] = [shown(selected), ARROWS[key]];
  if (arrow && shiftKey) return () => moveView(view.x - arrow[0] * PAN_STEP, view.y - arrow[1] * PAN_STEP);
  if (arrow) return () => step(nextItem(item, arrow));
  return { Enter: () => item !== root && toggle(item), Escape: () => step(item.parent ?? root), Home: lookAtStart }[key];
}

const PAGE_ACTIONS = {
  "+": () => zoomStep(1),
  "=": () => zoomStep(1),
  "-": () => zoomStep(-1),
  0: lookAtAll,
  "/": () => byId("search").focus(),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isTyping = event.target === byId("search");
  const inGraph = event.target === canvas || event.target === document.body;
  const leaveSearch = event.key === "Escape" && (() => canvas.focus());
  const action = isTyping ? leaveSearch : (inGraph && graphAction(event)) || PAGE_ACTIONS[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});
