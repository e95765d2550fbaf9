"use strict";

const NONE = -1;
const byId = (id) => document.getElementById(id);

/** Every element is made here, and children become text nodes, so no name is ever read as markup. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== null) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const button = (text, click, style = null) => html("button", { type: "button", class: style, click }, text);

/** The values and arrays that `pack` in page.py wrote. */
async function unpack() {
  const text = atob(byId("packed").textContent);
  const zipped = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) zipped[i] = text.charCodeAt(i);
  const stream = new Response(zipped).body.pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let at = bytes.indexOf(10) + 1;
  const { values, layout } = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
  for (const [name, length, width] of layout) {
    const numbers = (values[name] = new Int32Array(length).fill(-1));
    for (let shift = 0; shift < 8 * width; shift += 8) {
      for (let i = 0; i < length; i++) numbers[i] += bytes[at++] << shift;
    }
  }
  return values;
}

const range = (length) => Array.from({ length }, (_, i) => i);
const number = (count) => count.toLocaleString("en");
const many = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const fraction = (thousandths) => (thousandths === NONE ? null : thousandths / 1000);
const decimal = (thousandths) => (thousandths === NONE ? "–" : (Math.round(thousandths / 10) / 100).toFixed(2));
const chance = (thousandths) => (thousandths < 5 ? "<0.01" : thousandths >= 995 ? ">0.99" : decimal(thousandths));

function percent(thousandths) {
  if (thousandths === NONE) return "–";
  return thousandths > 0 && thousandths < 5 ? "<1%" : `${Math.round(thousandths / 10)}%`;
}

const bar = (thousandths) =>
  html("span", { class: "bar", "aria-hidden": "true" }, html("i", { style: `width:${Math.max(thousandths, 0) / 10}%` }));
