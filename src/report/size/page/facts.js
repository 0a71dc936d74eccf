// What there is to say of the place in view: why it is linked, and what the link saved in it.

const LINE_LIMIT = 100;

const SAVING_NAMES = {
  gc: "Garbage collection", icf: "Identical code folding", merging: "Merged strings and constants",
  comdat: "Repeated COMDAT groups", unwind: "Unwind tables", relaxation: "Relaxation",
  discarding: "Stripped or discarded", compression: "Compression",
};

function describeSize(node) {
  const growth = node.settings.hasBase && formatGrowth(growthOf(node), formatCount);
  return formatBytes(node.size) + (growth ? ` (${growth})` : "");
}

const linkTo = (text, place, item) =>
  element("button", {className: "link", onclick: () => openPlace(place, item)}, text);

const paragraph = (...children) => element("p", {}, ...children);
const underHeading = (title, lines) => lines.length ? [element("h2", {}, title), ...lines] : [];

// The reasons from a member back to a file that the command line named. Each is a list of texts and
// of what `nameObject` makes of an object.
function chainOf(object, limit, nameObject) {
  const steps = [];
  let {reason} = object;
  for (; reason && steps.length < limit; reason = reason.object?.reason) {
    const wanted = `${reason.symbol && shortName(reason.symbol)} is wanted by `;
    steps.push({
      "reference": () => [wanted, nameObject(reason.object)],
      "option": () => [wanted, "an option or a script"],
      "whole-archive": () => ["--whole-archive links every member"],
      "other": () => ["No remaining reference wants it; LTO may have removed one"],
    }[reason.kind]());
  }
  return reason ? [...steps, ["\u2026"]] : steps;
}

function describeReasons(object) {
  const steps = chainOf(object, LINE_LIMIT,
                        (wanter) => linkTo(fullLabel(wanter), placeOfObject(wanter)));
  if (object.change === "removed")
    return [paragraph("It is no longer linked.")];
  if (!steps.length && !object.library.onlyObject)
    steps.push(["The link was given this file"]);
  return underHeading(object.change ? "Why it is now linked" : "Why it is linked",
                      steps.map((step) => paragraph(...step)));
}

function savingsIn(report, place) {
  const saved = Object.fromEntries(Object.keys(SAVING_NAMES).map((cause) => [cause, 0]));
  const savings = place.section?.savings ?? report.objects.flatMap((object) =>
    Object.entries(object.saved).map(([cause, size]) => ({object, cause, size})));
  for (const {object, cause, size} of savings)
    if (isInPlace(place, {section: place.section, ...placeOfObject(object)}))
      saved[cause] += size;
  const shares = report.shares.filter((share) => isInPlace(place, share));
  saved.compression = sumOf(shares, (share) => share.compressed);
  return Object.entries(saved).filter(([, size]) => size > 0);
}

function describeSavings(report, place) {
  return underHeading("Saved here", savingsIn(report, place).map(([cause, size]) =>
    element("p", {className: "saving", title: formatBytes(size)},
            element("span", {}, SAVING_NAMES[cause]), element("span", {}, formatSize(size)))));
}

// How another name comes to have no bytes.
function describeKinship(item, nameTwin) {
  const twin = twinOf(item), name = twin ? nameTwin(twin) : item.other.twin;
  return {alias: ["alias of ", name], folded: ["folded into ", name], label: ["label"]}[item.kind];
}

const itemLinker = (from) => (to) => {
  const {object} = to.share, home = object === from.share.object ? "" : ` in ${fullLabel(object)}`;
  return linkTo(shortName(to.name) + home, placeOfItem(to), to);
};

function describeItem(report, item) {
  const growth = report.growth && formatGrowth(growthOfItem(item), formatCount);
  return [
    element("p", {className: "name"}, item.name),
    item.mangled && element("p", {className: "name faint"}, item.mangled),
    item.other ? paragraph("No bytes of its own: ", ...describeKinship(item, itemLinker(item)))
               : paragraph(formatBytes(item.size), growth && ` (${growth})`,
                           item.kind === "section" && " that no symbol covers"),
  ];
}

function describeOtherNames(report, item) {
  const others = report.otherNames.filter(({name, other}) =>
    other.twin === item.name && other.twinShare === item.share && name !== item.name);
  const links = others.slice(0, LINE_LIMIT).map((other) => paragraph(itemLinker(item)(other)));
  return underHeading(`Also named${others.length > LINE_LIMIT ? ", among others" : ""}`, links);
}

// Savings are of a whole place, and would mislead beside the part of it that a search keeps.
function showFacts(report, place, item, isSearching) {
  const {library, object} = place, isArchive = library && !library.isMadeUp;
  const path = isArchive && object ? `${library.name}(${object.name})`
                                   : (isArchive ? library : object)?.name;
  byId("facts").replaceChildren(...[
    ...item ? describeItem(report, item) : [],
    path && element("p", {className: "faint"}, path),
    ...object ? describeReasons(object) : [],
    ...item ? describeOtherNames(report, item) : [],
    ...isSearching && !place.object ? [] : describeSavings(report, place),
  ].filter(Boolean));
  byId("facts").scrollTop = 0;
}
