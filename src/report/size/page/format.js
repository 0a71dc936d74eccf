// Numbers as text, and text as elements. Names are users' text: they reach the page only as text
// nodes, as titles and on the canvas.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const sumOf = (things, measure) => things.reduce((sum, thing) => sum + measure(thing), 0);

function groupBy(things, keyOf) {
  const groups = new Map();
  for (const thing of things) {
    const key = keyOf(thing);
    if (groups.has(key))
      groups.get(key).push(thing);
    else
      groups.set(key, [thing]);
  }
  return groups;
}

const formatCount = (count) => Math.round(count).toLocaleString("en");
const formatCounted = (count, noun) =>
  `${formatCount(count)} ${noun}${Math.round(count) === 1 ? "" : "s"}`;
const formatBytes = (size) => formatCounted(size, "byte");

// What would be rounded to 1024 takes the next unit.
function formatSize(size) {
  if (size < 1023.5)
    return `${Math.round(size)} B`;
  let amount = size / 1024, unit = 0;
  for (; amount >= 1023.95; unit++)
    amount /= 1024;
  return `${amount.toFixed(1)} ${"KMGTPE"[unit]}iB`;
}

// Empty for no change.
function formatGrowth(growth, format = formatSize) {
  return Math.abs(growth) < .5 ? "" : `${growth > 0 ? "+" : "\u2212"}${format(Math.abs(growth))}`;
}

const cutMiddle = (text, room) =>
  text.length <= room ? text : `${text.slice(0, room / 2)}\u2026${text.slice(1 - room / 2)}`;
