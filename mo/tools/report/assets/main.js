// Event handlers, and the initial view.

const READABLE = 0.75; // the smallest scale that the page chooses by itself
const FIRST_VIEW = 18; // scopes start unfolded while no more items than this are shown
const MAX_SHOWN = 3000;

let selected = root;

function mark() {
  const holdsMatch = new Set((found ?? []).flatMap(lineage));
  for (const [item, { element }] of drawn) {
    element.classList.toggle("selected", item === selected && !item.open);
    element.classList.toggle("found", holdsMatch.has(item) && !item.open);
  }
}

function select(item) {
  selected = item;
  mark();
  showDetails(item, reveal);
  if (rows.length) drawPlot(item, reveal);
}

function redraw() {
  drawGraph({ press, reveal });
  mark();
}

// Folds or unfolds a scope. The middle of its top edge stays where it is on the screen.
function press(item) {
  if (item.children.length) {
    const before = drawn.get(item);
    setOpen(item, !item.open);
    redraw();
    const after = drawn.get(item);
    const dx = before.x + before.width / 2 - after.x - after.width / 2;
    moveView(view.x + dx * view.scale, view.y + (before.y - after.y) * view.scale);
    if (!item.open && view.y + after.y * view.scale < 0) lookAt(after, view.scale);
  }
  select(item);
}

function reveal(item) {
  for (const outer of lineage(item.parent)) setOpen(outer, true);
  redraw();
  lookAt(drawn.get(item), READABLE);
  select(item);
}

function shownItems(scope = root) {
  return scope.children.flatMap((child) => [child, ...(child.open ? shownItems(child) : [])]);
}

// Unfolds the scopes that are shown, unless more than `most` items would then be. Returns whether it did.
function unfoldLevel(most) {
  const shown = shownItems();
  const folded = shown.filter((item) => !item.open && item.children.length);
  if (!folded.length || folded.reduce((count, item) => count + item.children.length, shown.length) > most) return false;
  for (const item of folded) setOpen(item, true);
  return true;
}

function showWhole() {
  redraw();
  lookAtAll(READABLE);
}

byId("overview").onclick = () => select(root);
byId("fit").onclick = () => lookAtAll(0.005);
byId("unfold").onclick = () => {
  if (unfoldLevel(MAX_SHOWN)) showWhole();
  else byId("hint").textContent = "Everything is unfolded, or the next level is too large to show at once.";
};
byId("fold").onclick = () => {
  for (const item of descendants(root)) setOpen(item, false);
  showWhole();
};
window.onresize = () => rows.length && drawPlot(selected, reveal);

byId("errors").hidden = !rows.length;
byId("own-key").hidden = rows.every((row) => row.own === null);
showVerdict();
while (unfoldLevel(FIRST_VIEW));
const first = items[report.selected] ?? firstMismatch?.item;
if (first) reveal(first);
else {
  showWhole();
  select(root);
}
