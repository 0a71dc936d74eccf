// Draws a node as a treemap.

const TITLE_HEIGHT = 17, LINE_HEIGHT = 13, LEAST_AREA = 24, LEAST_LABEL_WIDTH = 36;

// Bruls, Huizing and van Wijk's squarified layout: a row along the shorter side grows while that
// makes its worst tile squarer. Nodes too small to see are left as their parent's background.
function squarify(nodes, {x, y, width, height}) {
  const scale = width * height / sumOf(nodes, areaOf), tiles = [];
  const area = (index) => areaOf(nodes[index]) * scale;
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

// Red has grown and blue has shrunk, the deeper the greater the part of the tile that did.
function colourOfGrowth(node, depth) {
  const growth = growthOf(node);
  const part = Math.abs(growth) / Math.max(node.size, node.base, node.change);
  return Math.abs(growth) < .5
    ? `hsl(215 8% ${76 + depth * 5}%)`
    : `hsl(${growth > 0 ? 8 : 208} 85% ${77 - 15 * Math.sqrt(part) + depth * 5.5}%)`;
}

const colourOfOwner = ({item}, depth, hue) =>
  `hsl(${hue} ${item?.kind === "padding" ? 0 : 58}% ${68 + depth * 7}%)`;

// Drops what says least, until it fits: a function's scopes, or the affixes of a file's name.
function fitLabel(label, room, isOfItem) {
  const affixes = isOfItem ? [/^[^(]*::(?=.)/] : [/(?<=.)(\.\w+)?\.[oa]$/, /^lib(?=.)/];
  const text =
    affixes.reduce((rest, affix) => rest.length > room ? rest.replace(affix, "") : rest, label);
  if (text.length <= room)
    return text;
  return isOfItem && room > 24 ? cutMiddle(text, room) : `${text.slice(0, room - 1)}\u2026`;
}

// A tile that holds others has one line for its label. In an item, a long name wraps.
function drawLabel(pen, {node, x, y, width, height}, label) {
  const room = Math.floor((width - 8) / pen.measureText("m").width);
  const size = node.settings.hasBase && formatGrowth(growthOf(node)) || formatSize(node.size);
  const lineCount = node.item ? Math.floor((height - 4) / LINE_HEIGHT) : 1;
  const name = fitLabel(label, room * Math.max(lineCount - 1, 1), node.item), lines = [];
  for (let at = 0; at < name.length; at += room)
    lines.push(name.slice(at, at + room));
  if (name.length + size.length < room)
    lines[0] = `${name} ${size}`;
  else if (lines.length < lineCount && size.length <= room)
    lines.push(size);
  pen.fillStyle = "#14181f";
  lines.forEach((line, index) => pen.fillText(line, x + 4, y + 12.5 + index * LINE_HEIGHT));
}

function drawLabels(pen, tiles) {
  const roomy = tiles.filter(({width, height}) =>
    width >= LEAST_LABEL_WIDTH && height >= TITLE_HEIGHT);
  const labels = roomy[0]?.node.item
    ? tellApart(roomy.map(({node}) => node.item)).map(({label, detail}) => `${label} ${detail}`)
    : roomy.map(({node}) => node.owner.label);
  roomy.forEach((tile, index) => drawLabel(pen, tile, labels[index].trimEnd()));
}

// Adds the tiles to `drawn`, each after the one that holds it.
function drawInside(pen, node, area, depth, hue, drawn) {
  const tiles = squarify(childrenOf(node), area);
  const colourOf = node.settings.hasBase ? colourOfGrowth : colourOfOwner;
  tiles.forEach((tile, index) => {
    const {x, y, width, height} = tile, ownHue = depth ? hue : (212 + index * 137.5) % 360;
    pen.fillStyle = colourOf(tile.node, depth, ownHue);
    pen.fillRect(x + .5, y + .5, width - 1, height - 1);
    if (node.settings.hasBase)
      pen.strokeRect(x, y, width, height);
    drawn.push(tile);
    const inner =
      {x: x + 2, y: y + TITLE_HEIGHT, width: width - 4, height: height - TITLE_HEIGHT - 2};
    if (width > LEAST_LABEL_WIDTH && height > 2 * TITLE_HEIGHT)
      drawInside(pen, tile.node, inner, depth + 1, ownHue, drawn);
  });
  drawLabels(pen, tiles);
}

// Returns the tiles. That of the item `chosen` gets a frame.
function drawMap(canvas, node, chosen) {
  const {clientWidth: width, clientHeight: height} = canvas, drawn = [];
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px ui-monospace, monospace";
  pen.strokeStyle = "#fff6";
  drawInside(pen, node, {x: 0, y: 0, width, height}, 0, 0, drawn);
  if (!drawn.length) {
    Object.assign(pen, {font: "14px system-ui", textAlign: "center", fillStyle: "gray"});
    pen.fillText("There are no bytes to draw here", width / 2, height / 2);
  }
  const tile = chosen && drawn.find((tile) => tile.node.item === chosen);
  Object.assign(pen, {lineWidth: 2, strokeStyle: "#14181f"});
  if (tile)
    pen.strokeRect(tile.x + 1.5, tile.y + 1.5, tile.width - 3, tile.height - 3);
  return drawn;
}

// From the outermost to the innermost.
function nodesAt(tiles, {offsetX, offsetY}) {
  return tiles.filter(({x, y, width, height}) =>
    offsetX >= x && offsetX < x + width && offsetY >= y && offsetY < y + height)
    .map((tile) => tile.node);
}

function showTip(tiles, event) {
  const nodes = nodesAt(tiles, event), node = nodes.pop(), tip = byId("tip");
  tip.hidden = !node;
  if (!node)
    return;
  tip.replaceChildren(element("b", {}, cutMiddle(node.item?.name ?? node.owner.label, 600)),
                      `\n${describeSize(node)}\n`,
                      nodes.map(({owner}) => owner.label).join(" \u203a "));
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 4)}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
}
