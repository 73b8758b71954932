// The search field and its results.

let found = null;

// The nodes that have every word in their name, their type or their sources.
function search(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return null;
  return items.filter((item) => {
    const { node } = item;
    item.text ??= [node.name, node.type, node.origin, ...sourceTensors(node).map(([name]) => name)].join("\n").toLowerCase();
    return words.every((word) => item.text.includes(word));
  });
}

function showResults(found, reveal) {
  if (!found) return show(byId("results"));
  const cut = found.length > MAX_LISTED ? `; the first ${MAX_LISTED} are listed` : "";
  show(
    byId("results"),
    html("p", { class: "faint" }, `${counted(found.length, NOUN)} found${cut}`),
    found.slice(0, MAX_LISTED).map((item) =>
      html("button", { title: item.node.name, click: () => reveal(item) },
        html("span", {}, shortened(item.node.name, 38)), faint(item.node.type))),
  );
}

byId("search").oninput = (event) => {
  found = search(event.target.value);
  showResults(found, reveal);
  mark();
};
byId("search").onkeydown = (event) => {
  if (event.key === "Enter" && found?.length) reveal(found[(found.indexOf(selected) + 1) % found.length]);
};
