// Lays out each open scope on its own, innermost first, so that unfolding costs only the scopes that changed.

const PADDING = 12;
const TITLE_HEIGHT = 24;
const TOGGLE = 18; // the side of the button that folds a Loop or an If
const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, font = "11px") {
  ruler.font = `${font} system-ui, sans-serif`;
  return Math.ceil(ruler.measureText(text).width);
}

// The two lines in an item's box.
function wording(item) {
  if (item.node) return [shortened(item.node.type) + (item.node.use ? `, ${item.node.use}` : ""), shortened(item.label)];
  const fold = item.open ? "− " : "+ ";
  return [fold + shortened(item.label), counted(item.size, NOUN)];
}

const toggleWidth = (item) => (item.node && item.children.length ? TOGGLE + 6 : 0);

function labelWidth(item) {
  const [heading, caption] = wording(item);
  return Math.max(textWidth(heading, "600 12px"), textWidth(caption), 50) + 2 * PADDING + toggleWidth(item);
}

function edgeText(tensors) {
  const types = [...tensors.values()];
  if (types.length === 1) return shortened(types[0]);
  const listed = types.join(", ");
  return types.every(Boolean) && listed.length <= 34 ? listed : counted(types.length, "tensor");
}

function boxSize(item) {
  if (item.isStub) return { width: textWidth(shortened(item.label)) + 18, height: 18 };
  const width = labelWidth(item);
  if (!item.open) return { width, height: item.node ? 38 : 44 };
  const inside = layoutOf(item);
  return { width: Math.max(width, inside.width + 2 * PADDING), height: inside.height + TITLE_HEIGHT + 2 * PADDING };
}

function layoutOf(scope) {
  if (scope.layout) return scope.layout;
  const members = [...(scope.entries?.values() ?? []), ...scope.children, ...(scope.exits?.values() ?? [])];
  const keys = new Map(members.map((member, number) => [member, `n${number}`]));
  const graph = new dagre.graphlib.Graph({ multigraph: true }).setGraph({ nodesep: 22, edgesep: 12, ranksep: 22 });
  const boxes = members.map((item) => ({ item, ...boxSize(item) }));
  const edges = [];
  for (const box of boxes) graph.setNode(keys.get(box.item), box);
  const addEdge = (tail, head, text, isBack = false) => {
    edges.push({ text, isBack, width: textWidth(text), height: 12, labelpos: "r", labeloffset: 6 });
    graph.setEdge(keys.get(tail), keys.get(head), edges.at(-1), isBack ? "back" : "forward");
  };
  for (const [tail, heads] of scope.links) for (const [head, tensors] of heads) addEdge(tail, head, edgeText(tensors));
  // Laid out forwards, or dagre would break the cycle at an edge of its own choice.
  for (const [result, parameter] of scope.backEdges) addEdge(parameter, result, "next iteration", true);
  if (members.length) dagre.layout(graph);
  for (const edge of edges) if (edge.isBack) edge.points.reverse();
  return (scope.layout = { boxes, edges, ...extent(boxes, edges) });
}

function extent(boxes, edges) {
  let [left, right, height] = [0, 0, 0];
  for (const part of [...boxes, ...edges.filter((edge) => "x" in edge), ...edges.flatMap((edge) => edge.points)]) {
    left = Math.min(left, part.x - (part.width ?? 0) / 2);
    right = Math.max(right, part.x + (part.width ?? 0) / 2);
    height = Math.max(height, part.y + (part.height ?? 0) / 2);
  }
  return { left, width: right - left, height };
}

function setOpen(item, open) {
  if (item.open === open || !item.children.length) return;
  item.open = open;
  for (const outer of lineage(item.parent)) outer.layout = null;
}
