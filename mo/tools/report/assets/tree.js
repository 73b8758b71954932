// The nodes, in a tree of name scopes. An item is a scope, a node, or a node that has bodies.

const report = JSON.parse(byId("data").textContent);
const NOUN = report.converted ? "layer" : "node";
const MAX_CHILDREN = 80; // a larger scope is split into parts, or it would be slow to lay out
const MAX_SCOPES = 32; // the rest of a deeper name stays in the label

function newItem(label, node = null) {
  return { label, node, children: [], scopes: new Map(), links: new Map(), backEdges: [], rows: [], open: false };
}

function subscope(parent, label) {
  if (!parent.scopes.has(label)) {
    parent.scopes.set(label, newItem(label));
    parent.children.push(parent.scopes.get(label));
  }
  return parent.scopes.get(label);
}

// A scope with one child is only a longer name for that child.
function simplified(item) {
  item.children = item.children.map(simplified);
  if (item.node || item.isBody || item.children.length !== 1) return item;
  const [only] = item.children;
  only.label = `${item.label}/${only.label}`;
  return only;
}

function split(item) {
  item.children.forEach(split);
  const count = item.children.length;
  for (let span = 1; item.children.length > MAX_CHILDREN; ) {
    const size = Math.ceil(item.children.length / Math.ceil(item.children.length / MAX_CHILDREN));
    const parts = [];
    for (let start = 0; start < item.children.length; start += size) {
      const part = newItem(`${start * span + 1}–${Math.min((start + size) * span, count)} of ${count}`);
      part.children = item.children.slice(start, start + size);
      parts.push(part);
    }
    item.children = parts;
    span *= size;
  }
}

function adopt(item) {
  item.size = item.node ? 1 : 0;
  for (const child of item.children) {
    child.parent = item;
    adopt(child);
    item.size += child.size;
  }
  item.refused = Boolean(item.node?.refused) || item.children.some((child) => child.refused);
  item.leftOut = item.node ? Boolean(item.node.left_out) : item.children.every((child) => child.leftOut);
}

// The item and its ancestors, outermost first.
function lineage(item) {
  return item ? [...lineage(item.parent), item] : [];
}

// The item, or the folded scope that hides it.
function shown(item) {
  return lineage(item).find((outer) => !outer.open) ?? item;
}

function descendants(item) {
  return item.children.flatMap((child) => [child, ...descendants(child)]);
}

const outputType = (item, port) => item.node.outputs[port]?.type ?? "";
const isBackEdge = (producer, consumer) => producer.node.role === "output" && consumer.node.use === "carried";

// An edge is drawn in the scope that holds both its ends. In each scope between, it has a stub for its far end.
// `source` is where the edge starts, if that is a Result in the body of `producer`.
function connect(producer, port, consumer, source = producer) {
  const [from, to] = [lineage(source), lineage(consumer)];
  const depth = from.findIndex((item, at) => item !== to[at]);
  if (depth < 0) return;
  const link = (scope, tail, head) => {
    if (!scope.links.has(tail)) scope.links.set(tail, new Map());
    const heads = scope.links.get(tail);
    if (!heads.has(head)) heads.set(head, new Map());
    heads.get(head).set(`${producer.number}:${port}`, outputType(producer, port));
  };
  const stub = (scope, side, target) => {
    const stubs = (scope[side] ??= new Map());
    if (stubs.size >= MAX_CHILDREN && !stubs.has(target)) return stubs.get(null) ?? addStub(stubs, null);
    return stubs.get(target) ?? addStub(stubs, target);
  };
  link(from[depth - 1], from[depth], to[depth]);
  for (let at = depth; at < from.length - 1; at++) link(from[at], from[at + 1], stub(from[at], "exits", to[depth]));
  for (let at = depth; at < to.length - 1; at++) link(to[at], stub(to[at], "entries", from[depth]), to[at + 1]);
}

// Constants are not drawn, except where they feed the Parameter or Result of a body.
function connectConstant(text, consumer) {
  const scope = consumer.parent;
  const stub = { isStub: true, target: null, label: `constant ${text.length > 24 ? `${text.slice(0, 23)}…` : text}` };
  (scope.entries ??= new Map()).set(stub, stub);
  scope.links.set(stub, new Map([[consumer, new Map([["", ""]])]]));
}

function addStub(stubs, target) {
  stubs.set(target, { isStub: true, target, label: target ? target.label : "others" });
  return stubs.get(target);
}

const root = newItem("");
const items = [];
for (const node of report.nodes) {
  let parent = root;
  let prefix = "";
  if (node.body) {
    const [owner, body] = node.body;
    parent = items[owner].node.type === "Loop" ? items[owner] : subscope(items[owner], body);
    parent.isBody = true;
  }
  for (const part of node.scope ? node.scope.split("/", MAX_SCOPES) : []) {
    parent = subscope(parent, part);
    prefix += `${part}/`;
  }
  const item = newItem(node.name.startsWith(prefix) ? node.name.slice(prefix.length) : node.name, node);
  Object.assign(item, { number: items.length, consumers: new Set(), results: [] });
  if ("port" in node) items[node.body[0]].results.push(item);
  parent.children.push(item);
  items.push(item);
}
root.children = root.children.map(simplified);
split(root);
adopt(root);
root.open = true;
for (const consumer of items) {
  const { inputs, role, body } = consumer.node;
  if (body && role !== "layer" && typeof inputs[0] === "string") connectConstant(inputs[0], consumer);
  for (const [number, port] of inputs.filter(Array.isArray)) {
    const producer = items[number];
    producer.consumers.add(consumer);
    if (isBackEdge(producer, consumer) && producer.parent === consumer.parent) producer.parent.backEdges.push([producer, consumer]);
    else connect(producer, port, consumer);
    for (const result of producer.results) if (result.node.port === port) connect(producer, port, consumer, result);
  }
}
