// The tree that the map and the lists show. A large program has a million items, so a node is
// divided only when it is about to be seen.
//
// A place has any of a section, a library and an object, and stands for the shares that have those.
// It means the same in each grouping, which only says what divides it next.

const LEVELS = {
  section: ["section", "library", "object"],
  library: ["library", "object", "section"],
};

const isInPlace = (place, thing) =>
  LEVELS.section.every((level) => !place[level] || place[level] === thing[level]);

const placeOfObject = (object) => ({library: object.library, object});
const placeOfItem = ({share: {section, library, object}}) => ({section, library, object});

function narrow(place, level, owner) {
  const object = owner.onlyObject ?? (level === "object" ? owner : null);
  return {...place, [level]: owner, ...object ? placeOfObject(object) : {}};
}

// The places from the whole output down to `place`, each with its label.
function pathTo(place, order) {
  const steps = [{place: {}}];
  for (const level of LEVELS[order])
    if (place[level] && !steps.at(-1).place[level])
      steps.push({place: narrow(steps.at(-1).place, level, place[level]),
                  label: place[level].label});
  return steps;
}

// `change` counts what grew and what shrank alike, so it is zero only if nothing did.
function measureItems(share, items, measure) {
  const scale = share.scale[measure], baseScale = share.baseScale[measure];
  let size = 0, base = 0, change = 0;
  for (const item of items) {
    size += item.size * scale;
    base += item.baseSize * baseScale;
    change += Math.abs(item.size * scale - item.baseSize * baseScale);
  }
  return {share, items, size, base, change};
}

function makeNode(settings, place, parts, owner) {
  const sums = ["size", "base", "change"].map((key) => [key, sumOf(parts, (part) => part[key])]);
  return {settings, place, parts, owner, ...Object.fromEntries(sums)};
}

// `settings` has the order, the measure and the area.
function makeTree(settings, place, kept) {
  const parts = [];
  for (const [share, items] of kept)
    if (share.isIn[settings.measure] && isInPlace(place, share))
      parts.push(measureItems(share, items, settings.measure));
  return makeNode(settings, place, parts);
}

const growthOf = ({size, base}) => size - base;
const areaOf = (node) => node.settings.area === "changes" ? node.change : node.size;
const nextLevel = ({settings, place}) => LEVELS[settings.order].find((level) => !place[level]);

function divide(node, level) {
  return [...groupBy(node.parts, ({share}) => share[level])].map(([owner, parts]) =>
    makeNode(node.settings, narrow(node.place, level, owner), parts, owner));
}

function makeLeaf(settings, item) {
  const {size, base, change} = measureItems(item.share, [item], settings.measure);
  return {settings, item, size, base, change};
}

// The largest area first.
function childrenOf(node) {
  if (node.children || node.item)
    return node.children ?? [];
  const level = nextLevel(node);
  const children = level ? divide(node, level) : node.parts.flatMap(({items}) =>
    items.filter(({other}) => !other).map((item) => makeLeaf(node.settings, item)));
  return node.children = children.filter(({size, base}) => size || base)
    .sort((a, b) => areaOf(b) - areaOf(a));
}

// The items at any depth that have a weight, heaviest first. The node is not divided, and only the
// items that are asked for are put in order.
function rankItems(node, weigh) {
  const items = [];
  for (const part of node.parts)
    for (const item of part.items)
      if (weigh(item))
        items.push(item);
  const weights = new Float64Array(items.length).map((_, index) => weigh(items[index])).sort();
  function slice(begin, end) {
    const least = weights.at(-end) ?? 0;
    return items.filter((item) => weigh(item) >= least)
      .sort((a, b) => weigh(b) - weigh(a)).slice(begin, end);
  }
  return {length: items.length, slice};
}

const growthOfItem = ({size, baseSize}) => size - baseSize;

// Groups the nodes of new members by the first new member in their chain of references.
function groupByNewReference(objectNodes) {
  const isNewMember = (object) => object?.change === "added" && object.reason?.symbol;
  function firstOf(object) {
    const chain = [];
    for (; !object.firstNew && isNewMember(object.reason.object); object = object.reason.object)
      chain.push(object);
    object.firstNew ??= object;
    chain.forEach((member) => member.firstNew = object.firstNew);
    return object.firstNew;
  }
  return groupBy(objectNodes.filter(({owner}) => isNewMember(owner)), ({owner}) => firstOf(owner));
}
