// Creates DOM elements. Strings become text nodes, so a name from a model is never read as markup.

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS(byId("canvas").namespaceURI, tag), attributes, children);
}

function show(element, ...children) {
  element.replaceChildren();
  filled(element, {}, children);
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

// The end of a name tells more than its start.
function shortened(text, length = 34) {
  return text.length > length ? `…${text.slice(1 - length)}` : text;
}
