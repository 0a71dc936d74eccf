// Draws the report as a treemap. A large program has a million items, so a node is divided only
// when it is about to be seen. Names are users' text: they reach the page only as text nodes and
// on the canvas.
"use strict";

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("report").textContent);
const canvas = byId("map");
const LISTED_COUNT = 200, SYMBOL_COUNT = 10,
      TITLE_HEIGHT = 17, LINE_HEIGHT = 13, LEAST_AREA = 24;

// ---- The tree ----

const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

// Each level yields what a share has in common with the others of its node, and a name for that.
const levels = {
  section: ({section}) => ({key: section.name, name: section.name}),
  library({object}) {
    const owner = report.libraries[object.library] ?? (object === report.objects[0] ? object : null);
    return {key: owner, name: owner ? baseName(owner.name) : "(object files)", owner};
  },
  object: ({object}) => ({key: object, name: baseName(object.name), owner: object}),
};
const orders = {
  section: [levels.section, levels.library, levels.object],
  library: [levels.library, levels.object, levels.section],
};

const shares = report.sections.flatMap((section) => section.shares.map((share) => {
  const object = report.objects[share.object];
  const library = report.libraries[object.library]?.name ?? "";
  const context = `${section.name}\n${library}\n${object.name}`.toLowerCase();
  return {...share, section, object, context};
}));

// The items for which each word is in their own name or in that of a section, library or object.
function matchingItems(share, words) {
  const wanted = words.filter((word) => !share.context.includes(word));
  return !wanted.length ? share.items : share.items.filter((item) => {
    item.lowerName ??= item.name.toLowerCase();
    return wanted.every((word) => item.lowerName.includes(word));
  });
}

const sumOfSizes = (things) => things.reduce((sum, thing) => sum + thing.size, 0);

function makeRoot({search, order, measure}) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const parts = [];
  for (const share of shares) {
    const scale = measure === "file" ? share.file_size / share.size
                                     : Math.sign(share.section.memory_size);
    const items = scale ? matchingItems(share, words) : [];
    if (items.length)
      parts.push({share, items, scale, size: sumOfSizes(items) * scale});
  }
  return {name: report.output, owner: report, size: sumOfSizes(parts), parts, levels: orders[order]};
}

function groupParts(node) {
  const [level, ...deeper] = node.levels;
  const groups = new Map();
  for (const part of node.parts) {
    const {key, name, owner} = level(part.share);
    if (!groups.has(key))
      groups.set(key, {name, owner, parent: node, size: 0, parts: [], levels: deeper});
    groups.get(key).parts.push(part);
    groups.get(key).size += part.size;
  }
  return [...groups.values()];
}

function listItems(node) {
  return node.parts.flatMap(({items, scale}) =>
    items.map(({name, kind, size}) => ({name, kind, parent: node, size: size * scale})));
}

// Largest first. A level that would only repeat its parent's name is passed over.
function childrenOf(node) {
  if (node.children || !node.parts)
    return node.children ?? [];
  const children = node.levels.length ? groupParts(node) : listItems(node);
  if (children.length === 1 && children[0].name === node.name && children[0].parts) {
    node.levels = children[0].levels;
    return childrenOf(node);
  }
  return node.children = children.sort((a, b) => b.size - a.size);
}

// At any depth below the node, without dividing it.
function largestSymbols(node) {
  const largest = [];
  for (const part of node.parts)
    for (const {name, kind, size: wholeSize} of part.items) {
      const size = wholeSize * part.scale;
      if (kind === "symbol" && size > (largest[SYMBOL_COUNT - 1]?.size ?? 0)) {
        largest.push({name, size, part});
        largest.sort((a, b) => b.size - a.size).splice(SYMBOL_COUNT);
      }
    }
  return largest;
}

function innermostHolder(node, part) {
  const child = childrenOf(node).find(({parts}) => parts?.includes(part));
  return child ? innermostHolder(child, part) : node;
}

const ancestry = (node) => node.parent ? [...ancestry(node.parent), node] : [node];

// ---- The treemap ----

// Bruls, Huizing and van Wijk's squarified layout: a row along the shorter side grows while that
// makes its worst tile squarer. Nodes too small to see are left as their parent's background.
function squarify(nodes, {x, y, width, height}) {
  const scale = width * height / sumOfSizes(nodes), tiles = [];
  const area = (index) => nodes[index].size * scale;
  for (let first = 0, end; first < nodes.length && area(first) >= LEAST_AREA; first = end) {
    const isColumn = width >= height, side = Math.min(width, height);
    const worst = (sum, last) =>
      Math.max(side * side * area(first) / (sum * sum), sum * sum / (side * side * area(last)));
    let sum = area(first);
    for (end = first + 1; end < nodes.length; sum += area(end++))
      if (worst(sum + area(end), end) > worst(sum, end - 1))
        break;
    const thickness = sum / side;
    for (let index = first, along = 0; index < end; index++) {
      const length = area(index) / thickness, node = nodes[index];
      tiles.push(isColumn ? {node, x, y: y + along, width: thickness, height: length}
                          : {node, x: x + along, y, width: length, height: thickness});
      along += length;
    }
    if (isColumn)
      [x, width] = [x + thickness, width - thickness];
    else
      [y, height] = [y + thickness, height - thickness];
  }
  return tiles;
}

function formatSize(size) {
  const unit = Math.min(Math.floor(Math.log2(Math.max(size, 1)) / 10), 4);
  return unit ? `${(size / 1024 ** unit).toFixed(1)} ${"KMGT"[unit - 1]}iB` : `${Math.round(size)} B`;
}

const formatBytes = (size) => `${Math.round(size).toLocaleString("en")} bytes`;

// A tile that holds others has one line for its label. In an item, a long name wraps.
function drawLabel(pen, {node, x, y, width, height}) {
  if (width < 36 || height < TITLE_HEIGHT)
    return;
  const room = Math.floor((width - 8) / pen.measureText("m").width), size = formatSize(node.size);
  const lineCount = node.parts ? 1 : Math.floor((height - 4) / LINE_HEIGHT);
  const nameRoom = room * Math.max(lineCount - 1, 1), lines = [];
  const name = node.name.length > nameRoom ? `${node.name.slice(0, nameRoom - 1)}\u2026` : node.name;
  for (let at = 0; at < name.length; at += room)
    lines.push(name.slice(at, at + room));
  if (name.length + size.length < room)
    lines[0] = `${name} ${size}`;
  else if (lines.length < lineCount && size.length <= room)
    lines.push(size);
  pen.fillStyle = "#14181f";
  lines.forEach((line, index) => pen.fillText(line, x + 4, y + 12.5 + index * LINE_HEIGHT));
}

// Adds the tiles to `drawn`, each after the one that holds it.
function drawInside(pen, node, area, depth, hue, drawn) {
  squarify(childrenOf(node), area).forEach((tile, index) => {
    const {x, y, width, height} = tile, ownHue = depth ? hue : (212 + index * 137.5) % 360;
    pen.fillStyle = `hsl(${ownHue} ${tile.node.kind === "padding" ? 0 : 58}% ${68 + depth * 7}%)`;
    pen.fillRect(x + .5, y + .5, width - 1, height - 1);
    drawLabel(pen, tile);
    drawn.push(tile);
    if (width > 36 && height > 2 * TITLE_HEIGHT) {
      const inner = {x: x + 2, y: y + TITLE_HEIGHT, width: width - 4, height: height - TITLE_HEIGHT - 2};
      drawInside(pen, tile.node, inner, depth + 1, ownHue, drawn);
    }
  });
}

function drawMap(node) {
  const {clientWidth: width, clientHeight: height} = canvas, drawn = [];
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px ui-monospace, monospace";
  drawInside(pen, node, {x: 0, y: 0, width, height}, 0, 0, drawn);
  return drawn;
}

// ---- The text beside it ----

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function row(name, size, whole, onclick) {
  const made = element(onclick ? "button" : "div",
                       {className: "row", title: `${name}\n${formatBytes(size)}`, onclick},
                       element("span", {}, name), element("span", {}, formatSize(size)));
  made.style.setProperty("--part", `${100 * size / whole}%`);
  return made;
}

function fullName(object) {
  const library = report.libraries[object.library];
  return library ? `${baseName(library.name)}(${object.name})` : object.name;
}

// Follows the references back to a file that the command line named.
function describeReasons(object) {
  const lines = [];
  for (let reason = object.reason; reason; reason = report.objects[reason.object]?.reason)
    lines.push(element("p", {}, {
      "reference": () => `${reason.symbol} is wanted by ${fullName(report.objects[reason.object])}`,
      "option": () => `${reason.symbol} is wanted by an option or a script`,
      "whole-archive": () => "--whole-archive links every member",
      "other": () => "No remaining reference wants it; link-time optimisation may have removed one",
    }[reason.kind]()));
  return lines.length ? [element("h2", {}, "Why it is linked"), ...lines] : [];
}

const savingNames = {
  gc: "Garbage collection", icf: "Identical code folding", merging: "Merged strings and constants",
  comdat: "Repeated COMDAT groups", unwind: "Unwind tables", relaxation: "Relaxation",
  discarding: "Stripped or discarded", compression: "Compression",
};

function describeSavings(owner) {
  const saved = {...owner.saved};
  if (owner === report)
    saved.compression = report.sections.reduce(
      (sum, {size, file_size}) => sum + (file_size ? size - file_size : 0), 0);
  const savings = Object.entries(saved).filter(([, size]) => size > 0);
  const rows = savings.map(([key, size]) => row(savingNames[key], size, Infinity));
  return rows.length ? [element("h2", {}, "Saved in all of it"), ...rows] : [];
}

function showFacts(node) {
  const {owner} = ancestry(node).findLast((ancestor) => ancestor.owner);
  byId("facts").replaceChildren(element("p", {}, owner.output ?? fullName(owner)),
                                ...describeReasons(owner), ...describeSavings(owner));
}

function showList(node) {
  const children = childrenOf(node), rest = children.slice(LISTED_COUNT);
  byId("list").replaceChildren(
    element("h2", {}, children.length ? `Contents: ${formatBytes(node.size)}` : "Nothing matches"),
    ...children.slice(0, LISTED_COUNT).map((child) =>
      row(child.name, child.size, node.size, child.parts ? () => zoom(child) : null)),
    ...rest.length ? [row(`${rest.length} smaller ones`, sumOfSizes(rest), node.size)] : []);
}

// They are what a search is mostly for, and may lie three levels down.
function showSymbols(node) {
  const largest = childrenOf(node)[0]?.parts ? largestSymbols(node) : [];
  byId("symbols").replaceChildren(
    ...largest.length ? [element("h2", {}, "Largest symbols")] : [],
    ...largest.map(({name, size, part}) =>
      row(name, size, node.size, () => zoom(innermostHolder(node, part)))));
}

// ---- The view. The address holds it, so that the browser's history and bookmarks work. ----

const controls = ["search", "order", "measure"];
const view = {settings: "", root: null, node: null, tiles: []};

function show() {
  const wanted = new URLSearchParams(location.hash.slice(1)), settings = {};
  for (const name of controls) {
    const control = byId(name);
    control.value = wanted.get(name) ?? "";
    if (control.selectedIndex < 0)
      control.selectedIndex = 0;
    settings[name] = control.value;
  }
  if (view.settings !== JSON.stringify(settings))
    Object.assign(view, {settings: JSON.stringify(settings), root: makeRoot(settings)});
  view.node = view.root;
  for (const index of wanted.get("zoom")?.split(".") ?? [])
    if (childrenOf(view.node)[parseInt(index)]?.parts)
      view.node = childrenOf(view.node)[parseInt(index)];
  const whole = formatBytes(report[`${settings.measure}_size`]);
  byId("summary").textContent =
    settings.search ? `${formatBytes(view.root.size)} match, of ${whole}` : whole;
  byId("path").replaceChildren(...ancestry(view.node).map((node) =>
    element("button", {onclick: () => zoom(node)}, node.name)));
  byId("tip").hidden = true;
  showFacts(view.node);
  showSymbols(view.node);
  showList(view.node);
  view.tiles = drawMap(view.node);
}

function addressOf(node) {
  const indices = ancestry(node).slice(1).map((step) => childrenOf(step.parent).indexOf(step));
  const fields = [...controls.map((name) => [name, byId(name).value]), ["zoom", indices.join(".")]];
  return `#${new URLSearchParams(fields.filter(([, value]) => value))}`;
}

function zoom(node) {
  location.hash = addressOf(node);
}

// From the outermost to the innermost.
function nodesAt({offsetX, offsetY}) {
  return view.tiles.filter(({x, y, width, height}) =>
    offsetX >= x && offsetX < x + width && offsetY >= y && offsetY < y + height)
    .map((tile) => tile.node);
}

function showTip(event) {
  const nodes = nodesAt(event), node = nodes.pop(), tip = byId("tip");
  tip.hidden = !node;
  if (!node)
    return;
  const percent = (100 * node.size / view.root.size).toPrecision(3);
  tip.replaceChildren(element("b", {}, node.name.slice(0, 1000)),
                      `\n${formatBytes(node.size)}, ${percent}%\n`,
                      nodes.map(({name}) => name).join(" \u203a "));
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 4)}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
}

let searchTimer;
byId("search").oninput = () => {
  clearTimeout(searchTimer);
  searchTimer = setTimeout(() => location.replace(addressOf(view.root)), 150);
};
byId("order").onchange = byId("measure").onchange = () => zoom(view.root);
canvas.onclick = (event) => zoom(nodesAt(event).findLast((node) => node.parts) ?? view.node);
canvas.onmousemove = showTip;
canvas.onmouseleave = () => byId("tip").hidden = true;
onkeydown = (event) => {
  if (event.key === "Escape" && event.target !== byId("search"))
    zoom(view.node.parent ?? view.node);
};
onresize = () => view.tiles = drawMap(view.node);
onhashchange = show;
byId("title").textContent = report.output;
document.title = `Size of ${report.output}`;
show();
