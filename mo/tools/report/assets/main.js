// Event handlers, and the initial view.

const FIRST_VIEW = 18; // scopes start unfolded while no more items than this are shown
const MAX_SHOWN = 3000;
const ZOOM_STEP = 1.4;

let selected = root;
let lastWidth = canvas.clientWidth;

function mark() {
  const holdsMatch = new Set((found ?? []).flatMap(lineage));
  const current = shown(selected);
  for (const [item, { element }] of drawn) {
    element.classList.toggle("selected", item === current);
    element.classList.toggle("found", holdsMatch.has(item) && !item.open);
  }
}

function showBreadcrumb() {
  const crumb = (item) =>
    html("button", { class: "link", "aria-current": item === selected, click: () => reveal(item) },
      item === root ? "Model" : shortened(item.label));
  show(byId("breadcrumb"), lineage(selected).map((item) => [item !== root && "›", crumb(item)]));
  byId("breadcrumb").scrollLeft = byId("breadcrumb").scrollWidth;
}

function select(item) {
  selected = item;
  mark();
  showBreadcrumb();
  showDetails(item, reveal);
  if (rows.length) drawPlot(item, reveal);
}

function redraw() {
  drawGraph({ select, toggle, reveal });
  mark();
}

// Redraws after scopes were folded or unfolded. The selection moves on the screen only to come into view.
function redrawInPlace() {
  const before = drawn.get(lineage(selected).findLast((item) => drawn.has(item)));
  redraw();
  if (selected === root) return lookAtStart();
  const after = drawn.get(shown(selected));
  const dx = before.x + before.width / 2 - after.x - after.width / 2;
  moveView(view.x + dx * view.scale, view.y + (before.y - after.y) * view.scale);
  bringIntoView(shown(selected));
}

function toggle(item) {
  setOpen(item, !item.open);
  select(item);
  redrawInPlace();
}

function openAt(item) {
  for (const outer of lineage(item.parent)) setOpen(outer, true);
  redraw();
  if (item === root) lookAtStart();
  else lookAt(item);
  select(item);
}

// On a phone, the links are below the graph.
function reveal(item) {
  openAt(item);
  canvas.scrollIntoView({ block: "nearest" });
}

// Zooms about the selection if that is on the screen, so that it stays there.
function zoomStep(steps) {
  const [screen, item] = [canvas.getBoundingClientRect(), firstShown(shown(selected))];
  const box = drawn.get(item)?.element.getBoundingClientRect();
  const point = box && pointOf({ clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 });
  const isSeen = selected !== root && point.x > 0 && point.x < screen.width && point.y > 0 && point.y < screen.height;
  zoom(ZOOM_STEP ** steps, isSeen ? point : null);
}

function shownItems(scope = root) {
  return scope.children.flatMap((child) => [child, ...(child.open ? shownItems(child) : [])]);
}

// Unfolds the scopes that are shown, unless more than `most` items would then be. Returns whether it did.
function unfoldLevel(most) {
  const visible = shownItems();
  const folded = visible.filter((item) => !item.open && item.children.length);
  if (!folded.length || folded.reduce((count, item) => count + item.children.length, visible.length) > most) return false;
  for (const item of folded) setOpen(item, true);
  return true;
}

byId("overview").onclick = () => select(root);
byId("fit").onclick = lookAtAll;
byId("zoom-in").onclick = () => zoomStep(1);
byId("zoom-out").onclick = () => zoomStep(-1);
byId("unfold").onclick = () => {
  if (unfoldLevel(MAX_SHOWN)) redrawInPlace();
  else byId("hint").textContent = "Everything is unfolded, or the next level is too large to show at once.";
};
byId("fold").onclick = () => {
  for (const item of descendants(root)) setOpen(item, false);
  redrawInPlace();
};
window.onresize = () => {
  if (rows.length) drawPlot(selected, reveal);
  // A phone's address bar changes the height while the user scrolls.
  if (canvas.clientWidth === lastWidth) return;
  lastWidth = canvas.clientWidth;
  if (selected === root) lookAtStart();
  else bringIntoView(shown(selected));
};

byId("errors").hidden = !rows.length;
byId("own-key").hidden = rows.every((row) => row.own === null);
showVerdict();
while (unfoldLevel(FIRST_VIEW));
openAt(items[report.selected] ?? firstMismatch?.item ?? root);
