// Builds the page's elements. Strings only ever become text nodes.

export function el(tag, attributes = {}, ...children) {
  return withContent(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return withContent(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function withContent(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (isShown(value)) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

/** Replaces a node's children. Lists are flattened, and null and false are left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(isShown));
  return node;
}

function isShown(value) {
  return value !== null && value !== undefined && value !== false;
}
