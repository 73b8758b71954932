// The side panel: the details of a node, a scope or the whole graph.

const MAX_LISTED = 100;

const faint = (text) => html("span", { class: "faint" }, text);
const pair = (key, value) => html("div", { class: "pair" }, html("span", {}, wrapped(key)), faint(value));

// Lets a long name break after its slashes.
function wrapped(name) {
  return typeof name === "string" ? name.split(/(?<=\/)/).map((part) => [part, html("wbr", {})]) : name;
}

function section(heading, entries, line = (entry) => entry) {
  const rest = entries.length - MAX_LISTED;
  const lines = entries.slice(0, MAX_LISTED).map((entry) => line(entry));
  return entries.length > 0 && [html("h3", {}, heading), lines, rest > 0 && faint(`and ${rest} more`)];
}

function linkTo(item, reveal, text = fullName(item)) {
  return html("button", { class: "link", click: () => reveal(item) }, wrapped(text));
}

function sourceTensors(node) {
  return node.outputs.flatMap((output) => [
    ...output.names.map((name) => [name, ""]),
    ...output.permuted.map(([name, order]) => [name, `transposed [${order}]`]),
  ]);
}

function nodeDetails(item, reveal) {
  const { node } = item;
  return [
    html("h2", {}, node.type),
    html("p", {}, wrapped(node.name)),
    section("Not converted", report.refused.filter((entry) => entry.node === item.number), ({ name, reason }) =>
      html("p", { class: "reason" }, name !== node.name && [wrapped(name), ": "], reason)),
    node.left_out && html("p", { class: "faint" }, "The cut leaves this node out."),
    node.layer && section("Layer in the model", [html("p", {}, wrapped(node.layer))]),
    section("Check", item.rows, (row) => [
      pair(row.tensor, verdictOf(row)),
      row.status && row.status !== "ok" && [pair("status", row.status), html("p", {}, MEANINGS[row.status])],
      row.problem && html("p", {}, row.problem),
      pair("error", errorText(row.error, row.steps)),
      row.own !== null && pair("own error", errorText(row.own, row.own_steps)),
    ]),
    section(node.sources.length > 1 ? "Source nodes" : "Source node", node.sources, (name) =>
      html("p", { class: "source" }, wrapped(name))),
    section("Source tensors", sourceTensors(node), (tensor) => pair(...tensor)),
    section("Inputs", node.inputs, (input) =>
      Array.isArray(input)
        ? pair(linkTo(items[input[0]], reveal), outputType(items[input[0]], input[1]))
        : pair("constant", input)),
    section("Outputs", [...node.outputs.entries()], ([port, output]) => pair(`port ${port}`, output.type)),
    section("Read by", [...item.consumers], (consumer) => pair(linkTo(consumer, reveal), consumer.node.type)),
    section("Attributes", Object.entries(node.attributes).filter(([, text]) => text), (entry) => pair(...entry)),
  ];
}

function scopeDetails(scope, reveal) {
  const inside = descendants(scope).filter((item) => item.node);
  const counts = new Map();
  for (const { node } of inside) counts.set(node.type, (counts.get(node.type) ?? 0) + 1);
  const ends = (role) => inside.filter(({ node }) => node.role === role && (!node.body || scope.isBody));
  const rowLine = (row) => pair(row.item ? linkTo(row.item, reveal, row.tensor) : row.tensor, errorText(row.error, row.steps));
  const compared = scope === root ? rows : scope.rows;
  const largest = compared.filter((row) => row.error > 0).sort((a, b) => b.error - a.error);
  const resultType = ([input]) => (Array.isArray(input) ? outputType(items[input[0]], input[1]) : input);
  return [
    html("h2", {}, scope !== root ? fullName(scope) : report.converted ? "The converted model" : "The source graph"),
    html("p", { class: "faint" }, counted(inside.length, NOUN), ", without constants"),
    section("First to differ", [firstMismatchOf(compared)].filter(Boolean), rowLine),
    section("Largest errors", largest.slice(0, 5), rowLine),
    section("Inputs", ends("input"), (item) => pair(linkTo(item, reveal), outputType(item, 0))),
    section("Outputs", ends("output"), (item) => pair(linkTo(item, reveal), resultType(item.node.inputs))),
    section("Types", [...counts].sort((a, b) => b[1] - a[1]), ([type, count]) => pair(type, String(count))),
  ];
}

function showDetails(item, reveal) {
  show(byId("details"), (item.node ? nodeDetails : scopeDetails)(item, reveal));
  byId("details").scrollTop = 0;
}
