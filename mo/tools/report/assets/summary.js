// The verdict in the header, and the summary above the graph.

const MAX_REFUSED = 20;
const summary = report.summary ?? {};

function copyButton(code) {
  const click = async ({ target }) => {
    getSelection().selectAllChildren(code);
    // A page that is served over plain HTTP has no clipboard, and a browser may refuse it.
    try {
      await navigator.clipboard.writeText(code.textContent);
      target.textContent = "Copied";
    } catch {
      target.textContent = "Selected";
    }
  };
  return html("button", { id: "copy", click }, "Copy");
}

// A line for each reason, with the nodes that it applies to.
function refusalLines() {
  const byReason = new Map();
  for (const { name, node, reason } of report.refused) {
    const key = `${items[node]?.node.type ?? "Node"}: ${reason}`;
    if (!byReason.has(key)) byReason.set(key, []);
    byReason.get(key).push(items[node] ? linkTo(items[node], reveal, name) : name);
  }
  return [...byReason].map(([reason, places]) => [
    reason,
    places.slice(0, MAX_REFUSED).map((place, at) => [at ? ", " : " At ", place]),
    places.length > MAX_REFUSED && ` and ${places.length - MAX_REFUSED} more`,
  ]);
}

function mismatchLines() {
  if (!firstMismatch) return [];
  const { item, tensor, problem, error, steps, status } = firstMismatch;
  const place = item ? linkTo(item, reveal, tensor) : tensor;
  return [[place, `: ${problem ?? `error ${errorText(error, steps)}`}. `, MEANINGS[status]]];
}

function showSummary() {
  const code = html("code", { id: "command" }, summary.command);
  const sections = [
    ["Why", refusalLines()],
    ["First to differ", mismatchLines()],
    ...(summary.command ? [[summary.command_label, [html("span", { class: "command" }, code, copyButton(code))]]] : []),
    ...Object.entries(summary.sections ?? {}),
  ].filter(([, lines]) => lines.length);
  show(
    byId("summary"),
    summary.conclusion && html("p", {}, html("b", { id: "conclusion" }, summary.conclusion), " ", faint(`(${summary.terms})`)),
    sections.length > 0 &&
      html("dl", {}, sections.map(([label, lines]) => [html("dt", {}, label), lines.map((line) => html("dd", {}, line))])),
    summary.terminal && html("details", {}, html("summary", {}, "All that mo inspect prints"), html("pre", {}, summary.terminal)),
  );
}

function showVerdict() {
  const verdict = byId("verdict");
  const compared = rows.filter((row) => row.agrees !== null);
  const beyond = compared.filter((row) => kindOf(row) === "drift").length;
  const say = (kind, text) => filled(verdict, { class: kind }, [text]);
  verdict.hidden = report.converted && !compared.length;
  if (!report.converted) {
    if (report.refused.length || summary.sections?.Error?.length || !summary.command) say("differs", "Not converted");
    else say("drift", "Converts with the flags below");
  } else if (firstMismatch) say(kindOf(firstMismatch), `First to differ: ${firstMismatch.tensor}`);
  else if (summary.verdict === "inconclusive") say("drift", "Inconclusive");
  else if (beyond) say("drift", `${counted(compared.length, "tensor")} compared, ${beyond} beyond the tolerance`);
  else say("agrees", `${counted(compared.length, "tensor")} compared, none differs`);
  showSummary();
}
