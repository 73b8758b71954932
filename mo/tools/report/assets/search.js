// The search field and its results.

let found = null;
let foundNames = new Map(); // for each match, the name that it is listed by

// The names that the model's author gave come before those that the conversion made up.
function namesOf(node) {
  const isMadeUp = node.role === "layer" && node.sources.length > 1 && !node.sources.includes(node.name);
  const tensors = sourceTensors(node).map(([name]) => name);
  return [!isMadeUp && node.name, ...node.sources, node.name, node.layer, ...tensors].filter(Boolean);
}

// The nodes that have every word in their name, their type or their sources. Those with just that name come first.
function search(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return null;
  const matches = items.filter((item) => {
    item.text ??= [item.node.type, ...namesOf(item.node)].join("\n").toLowerCase();
    return words.every((word) => item.text.includes(word));
  });
  const isExact = (name) => name === query.trim();
  const hasWords = (name) => words.every((word) => name.toLowerCase().includes(word));
  foundNames = new Map(matches.map((item) => {
    const names = namesOf(item.node);
    return [item, names.find(isExact) ?? names.find(hasWords) ?? item.node.name];
  }));
  // A Transpose may only change the layout for the node that it is named after.
  const rank = (item) => (!isExact(foundNames.get(item)) ? 2 : item.node.type === "Transpose" ? 1 : 0);
  return matches.sort((a, b) => rank(a) - rank(b));
}

// The names without the scopes that all of them start with, or the parts that all of them end with.
function distinctParts(names) {
  const paths = names.map((name) => name.split("/"));
  const shortest = paths.reduce((least, path) => Math.min(least, path.length), Infinity);
  const isShared = (at) => paths.length > 1 && paths.every((path) => path.at(at) === paths[0].at(at));
  let [start, end] = [0, 0];
  while (start < shortest - 1 && isShared(start)) start++;
  while (start + end < shortest - 1 && isShared(-1 - end)) end++;
  return paths.map((path) => `${start ? "…/" : ""}${path.slice(start, path.length - end).join("/")}${end ? "/…" : ""}`);
}

function showResults(current = -1) {
  if (!found) return show(byId("results"));
  const first = Math.max(current, 0) - (Math.max(current, 0) % MAX_LISTED);
  const listed = found.slice(first, first + MAX_LISTED);
  const labels = distinctParts(listed.map((item) => foundNames.get(item)));
  const cut = found.length > MAX_LISTED ? `; the first ${MAX_LISTED} are listed` : "";
  const count = current < 0 ? `${counted(found.length, NOUN)} found${cut}` : `${current + 1} of ${found.length}`;
  const buttons = listed.map((item, at) =>
    html("button", { title: foundNames.get(item), "aria-current": first + at === current, click: () => goToMatch(first + at) },
      html("span", {}, wrapped(labels[at])), faint(item.node.type)));
  show(byId("results"), html("p", { class: "faint", role: "status" }, count), buttons);
  buttons[current - first]?.scrollIntoView({ block: "nearest" });
}

function goToMatch(position) {
  const hadFocus = byId("results").contains(document.activeElement);
  reveal(found[position]);
  showResults(position);
  if (hadFocus) byId("results").querySelector("[aria-current=true]").focus();
}

byId("search").oninput = (event) => {
  found = search(event.target.value);
  showResults();
  mark();
};
byId("search").onkeydown = (event) => {
  if (event.key !== "Enter" || !found?.length) return;
  const current = byId("results").querySelector("[aria-current=true]") ? found.indexOf(selected) : -1;
  goToMatch((event.shiftKey ? Math.max(current, 0) - 1 + found.length : current + 1) % found.length);
};
