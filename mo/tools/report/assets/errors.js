// What a check found: the colours of the items, and the plot of errors in graph order.

const rows = report.rows ?? [];
rows.forEach((row, depth) => {
  for (const key of ["error", "own"]) if (row[key] !== null) row[key] = Number(row[key]);
  row.depth = depth;
  row.item = items[row.node];
  for (const item of lineage(row.item)) item.rows.push(row);
});

const differs = (row) => row.agrees === false;
const verdictOf = (row) => (row.agrees === null ? "unchecked" : row.agrees ? "agrees" : "differs");
const tolerance = report.summary?.tolerance ?? null;
const MEANINGS = {
  fault: "A fault: the error arises in this layer, even on the reference's inputs.",
  inherited: "The error comes from a fault in an earlier layer.",
  drift: "Drift: the layer is right by itself, but small errors have built up.",
  amplified: "The layer is right by itself, but a near tie or the like has amplified rounding.",
  random: "Random numbers cannot be compared.",
};
// What a row is drawn as. "drift" is any error beyond the tolerance that no wrong layer causes.
const kindOf = (row) => (["drift", "amplified"].includes(row.status) ? "drift" : verdictOf(row));
// As in the check's own verdict, a layer with the status "fault" comes before those that only drift.
const firstMismatchOf = (some) => some.find((row) => differs(row) && row.status === "fault") ?? some.find(differs);
const firstMismatch = firstMismatchOf(rows);

function errorText(error, steps) {
  if (steps !== undefined) return `${steps} ${steps === 1 ? "step" : "steps"}`;
  if (error === null) return "none measured";
  return error === Infinity ? "not finite" : error === 0 ? "0" : error.toExponential(1);
}

const powers = [tolerance, ...rows.flatMap((row) => [row.error, row.own])].map(Math.log10).filter(Number.isFinite);
const highestPower = Math.ceil(powers.reduce((a, b) => Math.max(a, b), powers[0] ?? 0));
const lowestPower = Math.floor(powers.reduce((a, b) => Math.min(a, b), highestPower - 1));

// From 0 to 1, on a logarithmic scale.
function severity(error) {
  return Math.min(Math.max((Math.log10(error) - lowestPower) / (highestPower - lowestPower), 0), 1);
}

// Red for a fault or its effects, amber for drift, else green; deeper for a larger error.
function tintOf(item) {
  const compared = item.rows.filter((row) => row.agrees !== null);
  if (!compared.length) return "";
  const worst = compared.reduce((most, row) => Math.max(most, severity(row.error ?? (differs(row) ? Infinity : 0))), 0);
  const kinds = new Set(compared.map(kindOf));
  if (kinds.has("differs")) return `hsl(6 88% ${93 - 13 * worst}%)`;
  return kinds.has("drift") ? `hsl(40 95% ${90 - 16 * worst}%)` : `hsl(163 48% ${94 - 20 * worst}%)`;
}

function addKey(kind, text, applies) {
  if (rows.some(applies)) byId("own-key").before(html("span", { class: `key ${kind}` }, text), " ");
}
addKey("inherited", "inherited from a fault", (row) => row.status === "inherited");
addKey("drift", "drift: no layer is wrong", (row) => kindOf(row) === "drift");

function drawPlot(selected, choose) {
  const plot = byId("plot");
  const { width, height } = plot.getBoundingClientRect();
  const [left, right, top, bottom, zero] = [62, width - 20, 12, height - 38, height - 24];
  const step = (right - left) / rows.length;
  const x = (row) => left + step * (row.depth + 0.5);
  const y = (error) => (error <= 0 ? zero : bottom - (bottom - top) * severity(error ?? Infinity));
  const yOf = (row) => (row.error === null ? top : y(row.error));
  const level = (at, text) => [
    svg("line", { class: "grid", x1: left, x2: right, y1: at, y2: at }),
    svg("text", { x: left - 8, y: at + 4 }, text),
  ];
  const levels = [level(zero, "0")];
  const stride = Math.ceil((highestPower - lowestPower) / 4);
  for (let power = highestPower; power >= lowestPower; power -= stride) levels.push(level(y(10 ** power), `1e${power}`));
  const shown = rows.filter((row) => row.error !== null || differs(row));
  const radius = Math.min(Math.max(step / 2, 1.8), 3.5);
  const square = (row) => `M${x(row) - radius} ${y(row.own) - radius}h${2 * radius}v${2 * radius}h${-2 * radius}z`;
  const marked = selected?.rows.length && selected !== root ? new Set([selected.rows[0], selected.rows.at(-1)]) : [];
  show(
    plot,
    levels,
    svg("text", { x: right, y: height - 5 }, `${counted(rows.length, "tensor")}, from the inputs to the outputs →`),
    [...marked].map((row) => svg("line", { class: "cursor", x1: x(row), x2: x(row), y1: top - 6, y2: zero + 6 })),
    tolerance !== null &&
      svg("g", { class: "tolerance" },
        svg("line", { x1: left, x2: right, y1: y(tolerance), y2: y(tolerance) }),
        svg("text", { x: left + 4, y: y(tolerance) + (y(tolerance) < top + 12 ? 13 : -4) }, `tolerance ${errorText(tolerance)}`)),
    svg("polyline", { class: "trace", points: shown.map((row) => `${x(row)},${yOf(row)}`).join(" ") }),
    svg("path", { class: "own", d: rows.filter((row) => row.own !== null).map(square).join("") }),
    shown.map((row) =>
      svg("circle", { class: row.status === "inherited" ? "inherited" : kindOf(row), cx: x(row), cy: yOf(row), r: radius },
        svg("title", {}, `${row.tensor}: ${errorText(row.error, row.steps)}`)),
    ),
  );
  plot.onclick = (event) => {
    const origin = plot.getBoundingClientRect();
    const distance = (row) => Math.hypot(x(row) + origin.x - event.clientX, (yOf(row) + origin.y - event.clientY) / 4);
    const nearest = shown.reduce((a, b) => (distance(b) < distance(a) ? b : a), shown[0]);
    if (nearest?.item) choose(nearest.item);
  };
}
