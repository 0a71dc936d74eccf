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
    list.replaceChildren(element("h2", {}, title), ...describe(things.slice(0, shownCount)).map(makeRow),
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
    const item = items[index], {section, object} = item.share, leaf = makeLeaf(within.settings, item);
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
  return makeList({
    id: "contents", title: `Contents: ${describeSize(node)}`,
    things: hasBase ? children.sort(byGrowth) : children,
    count: isOfItems ? LONG_LIST : CONTENTS_LIST, rest: hasBase ? "more" : "smaller ones",
    describe: (nodes) => isOfItems ? describeItems(node, nodes.map(({item}) => item))
                                   : describeOwners(node, nodes)});
}

const listItems = (node, id, title, things, count) =>
  makeList({id, title, things, count, describe: (items) => describeItems(node, items)});

const listOwners = (node, id, title, things) => makeList(
  {id, title, things, describe: (nodes) => describeOwners(node, nodes, id === "objects")});

function listNewReferences(node) {
  const rows = [...groupByNewReference(divide(node, "object"))].map(([first, members]) => {
    const size = sumOf(members, (member) => member.size), growth = sumOf(members, growthOf);
    return {label: chainOf(first, 1, fullLabel)[0].join(""), title: first.reason.symbol,
            notes: [formatCounted(members.length, "new member")], growth, size,
            part: size / node.size, place: placeOfObject(first)};
  });
  return makeList({id: "references", title: "New references", describe: (some) => some,
                   things: rows.sort((a, b) => b.growth - a.growth), count: SHORT_LIST / 2});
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
  const {settings, place} = node;
  const nodes = new Map(divide(node, "object").map((child) => [child.owner, child]));
  const found = objects.filter((object) => !place.object && isInPlace({library: place.library}, object))
    .map((object) => nodes.get(object) ?? makeNode(settings, placeOfObject(object), [], object))
    .filter(({parts}) => parts.length || !place.section);
  return [
    listItems(node, "symbols", "Symbols that match",
              hits.filter(({share}) => isInPlace(place, share)), CONTENTS_LIST),
    listOwners(node, "objects", "Objects that match", found),
    listContents(node),
  ];
}

function listsOf(node, found) {
  if (found)
    return listsOfSearch(node, found);
  if (!nextLevel(node))
    return [listContents(node)];
  if (node.settings.hasBase && node.change >= .5)
    return [node.place.object ? null : listNewReferences(node), listContents(node),
            listChangedOwners(node, "library", "libraries", "Changed libraries"),
            listChangedOwners(node, "object", "objects", "Changed objects"), listChangedItems(node)];
  return [listContents(node), listItems(node, "symbols", "Largest symbols",
                                        rankItems(node, ({kind, size}) => kind === "symbol" && size))];
}

// `found` is the result of a search, or null.
function showLists(node, found) {
  const lists = listsOf(node, found).filter(Boolean);
  const nothing = found ? "Nothing matches" : node.size ? "Nothing has changed" : "No bytes here";
  byId("lists").replaceChildren(...lists.length ? lists : [element("h2", {}, nothing)]);
  byId("lists").scrollTop = 0;
}

