// The lists beside the map.

const SHORT_LIST = 8, CONTENTS_LIST = 12, LONG_LIST = 200, MORE_ROWS = 1000, CHAIN_IN_ROW = 4;

// A row leads to `place`, and there to `item` if it has one. Its bar is `part` of the width.
function makeRow({label, notes = [], title = label, change, growth = 0, size, part, place, item}) {
  const row = element(
    "button",
    {className: "row", title: `${cutMiddle(title, 1000)}\n${formatBytes(size)}`, place, item,
     onclick: () => openPlace(place, item)},
    element("span", {className: "label"}, element("span", {}, label),
            change && element("i", {}, change),
            ...notes.filter(Boolean).map((note) => element("small", {}, note))),
    element("span", {className: growth > 0 ? "grown" : "shrunk"}, formatGrowth(growth)),
    element("span", {className: "size"}, formatSize(size)));
  row.style.setProperty("--part", `${100 * part || 0}%`);
  return row;
}

// `describe` turns some of the things into what makeRow() takes. The last row opens the rest.
function makeList({id, title, things, describe, count = SHORT_LIST, rest = "more"}) {
  const list = element("section", {id});
  function fill(shownCount) {
    const left = things.length - shownCount;
    const more = element("button", {className: "more link"}, `${formatCount(left)} ${rest}`);
    more.onclick = () => {
      const {scrollTop} = byId("lists");
      fill(shownCount + MORE_ROWS);
      byId("lists").scrollTop = scrollTop;
      list.querySelectorAll(".row")[shownCount].focus({preventScroll: true});
    };
    list.replaceChildren(element("h2", {}, title),
                         ...describe(things.slice(0, shownCount)).map(makeRow),
                         ...left > 0 ? [more] : []);
  }
  fill(things.length === count + 1 ? count + 1 : count);
  return things.length ? list : null;
}

function describeOwners(within, nodes, showsLibrary) {
  const {hasBase} = within.settings;
  return nodes.map(({owner, place, size, base}) => ({
    label: showsLibrary ? fullLabel(owner) : owner.label, title: owner.name, change: owner.change,
    notes: owner.change === "added" && owner.reason
      ? chainOf(owner, CHAIN_IN_ROW, fullLabel).map((step) => step.join("")) : [],
    growth: hasBase ? size - base : 0, size, part: size / within.size, place}));
}

function changeOfItem({kind, size, baseSize}) {
  if (!["symbol", "section"].includes(kind) || (size && baseSize))
    return "";
  return size ? "added" : "removed";
}

// Outside their own share, items say where they are, and have their own sizes in either measure.
function describeItems(within, items) {
  const {hasBase} = within.settings, isAtHome = !nextLevel(within);
  return tellApart(items).map(({label, detail}, index) => {
    const item = items[index], {section, object} = item.share;
    const leaf = makeLeaf(within.settings, item);
    const kinship = item.other && describeKinship(item, ({name}) => shortName(name)).join("");
    const home = !isAtHome && `${section.label}, ${fullLabel(object)}`;
    const growth = isAtHome ? growthOf(leaf) : growthOfItem(item);
    return {label, title: item.name, notes: [detail, [home, kinship].filter(Boolean).join("; ")],
            change: hasBase && changeOfItem(item), growth: hasBase ? growth : 0,
            size: isAtHome && !item.other ? leaf.size : symbolSize(item),
            part: leaf.size / within.size, place: placeOfItem(item), item};
  });
}

const hasGrowth = (node) => Math.abs(growthOf(node)) >= .5;
const byGrowth = (a, b) => Math.abs(Math.round(growthOf(b))) - Math.abs(Math.round(growthOf(a)));

function listContents(node) {
  const {hasBase, area} = node.settings, isOfItems = !nextLevel(node);
  const children = childrenOf(node).filter(({change}) => area !== "changes" || change >= .5);
  // With a base, the lists of changes below matter more than what has stayed the same.
  const ownerCount = children.some(hasGrowth) && hasBase ? SHORT_LIST - 2 : CONTENTS_LIST;
  return makeList({
    id: "contents", title: `Contents: ${describeSize(node)}`,
    things: hasBase ? children.sort(byGrowth) : children,
    count: isOfItems ? LONG_LIST : ownerCount, rest: hasBase ? "more" : "smaller ones",
    describe: (nodes) => isOfItems ? describeItems(node, nodes.map(({item}) => item))
                                   : describeOwners(node, nodes)});
}

const listItems = (node, id, title, things, count) =>
  makeList({id, title, things, count, describe: (items) => describeItems(node, items)});

const listOwners = (node, id, title, things) => makeList(
  {id, title, things, describe: (nodes) => describeOwners(node, nodes, id === "objects")});

// Nodes for those of the objects that are in the node's place. Some have no bytes at all.
function nodesOfObjects(node, objects) {
  const {settings, place} = node;
  const nodes = new Map(divide(node, "object").map((child) => [child.owner, child]));
  return objects.filter((object) => isInPlace({library: place.library}, object))
    .map((object) => nodes.get(object) ?? makeNode(settings, placeOfObject(object), [], object))
    .filter(({parts}) => parts.length || !place.section);
}

function listNewReferences(node) {
  const groups = groupByNewReference(nodesOfObjects(node, view.report.objects));
  const rows = [...groups].map(([first, members]) => {
    const size = sumOf(members, (member) => member.size), growth = sumOf(members, growthOf);
    return {label: chainOf(first, 1, fullLabel)[0].join(""), title: first.reason.symbol,
            notes: [formatCounted(members.length, "new member")], growth, size,
            part: size / node.size, place: placeOfObject(first)};
  });
  return makeList({id: "references", title: "New references", describe: (some) => some,
                   things: rows.sort((a, b) => b.growth - a.growth), count: SHORT_LIST / 2});
}

// The other members of a row of that list.
function listFollowers({settings, place: {object}}) {
  const whole = makeTree(settings, {}, view.found.kept);
  const members = groupByNewReference(nodesOfObjects(whole, view.report.objects)).get(object) ?? [];
  return listOwners(whole, "objects", "New members that it led to",
                    members.filter(({owner}) => owner !== object).sort(byGrowth));
}

// Null where the contents are that list.
function listChangedOwners(node, level, id, title) {
  if (node.place[level] || nextLevel(node) === level)
    return null;
  const changed = divide(node, level).filter((child) =>
    !child.owner.isMadeUp && (hasGrowth(child) || (child.owner.change && child.size)));
  return listOwners(node, id, title, changed.sort(byGrowth));
}

// Debug information and symbol tables would crowd out the symbols.
function listChangedItems(node) {
  const counts = ({kind, share}) => kind === "symbol" || (kind === "section" && share.isIn.memory);
  return listItems(node, "symbols", "Changed symbols",
                   rankItems(node, (item) => counts(item) && Math.abs(growthOfItem(item))));
}

function listsOfSearch(node, {hits, objects}) {
  const here = hits.filter(({share}) => isInPlace(node.place, share)), isHit = new Set(here);
  const repeatsHits = !nextLevel(node) && childrenOf(node).every(({item}) => isHit.has(item));
  return [
    listItems(node, "symbols", "Symbols that match", here, CONTENTS_LIST),
    !node.place.object &&
      listOwners(node, "objects", "Objects that match", nodesOfObjects(node, objects)),
    !repeatsHits && listContents(node),
  ];
}

function listsOf(node, found) {
  if (found)
    return listsOfSearch(node, found);
  if (!nextLevel(node))
    return [listContents(node)];
  if (node.settings.hasBase && node.change >= .5)
    return [node.place.object ? listFollowers(node) : listNewReferences(node), listContents(node),
            listChangedOwners(node, "library", "libraries", "Changed libraries"),
            listChangedOwners(node, "object", "objects", "Changed objects"),
            listChangedItems(node)];
  const largest = rankItems(node, ({kind, size}) => kind === "symbol" && size);
  return [listContents(node), listItems(node, "symbols", "Largest symbols", largest)];
}

// `found` is the result of a search, or null.
function showLists(node, found) {
  const lists = listsOf(node, found).filter(Boolean);
  const nothing = found ? "Nothing matches" : node.size ? "Nothing has changed" : "No bytes here";
  byId("lists").replaceChildren(...lists.length ? lists : [element("h2", {}, nothing)]);
  byId("lists").scrollTop = 0;
}
