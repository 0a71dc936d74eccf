// What there is to say of the place in view: why it is linked, and what the link saved in it.

const CHAIN_STEP_LIMIT = 100;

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
      "other": () => ["No remaining reference wants it; link-time optimisation may have removed one"],
    }[reason.kind]());
  }
  return reason ? [...steps, ["\u2026"]] : steps;
}

function describeReasons(object) {
  const steps = chainOf(object, CHAIN_STEP_LIMIT,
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
  saved.compression = sumOf(report.shares, (share) => isInPlace(place, share) ? share.compressed : 0);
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

function describeItem(report, item) {
  const linkToItem = (to) => linkTo(
    shortName(to.name) + (to.share.object === item.share.object ? "" : ` in ${fullLabel(to.share.object)}`),
    placeOfItem(to), to);
  const others = report.otherNames.filter(({name, other}) =>
    other.twin === item.name && other.twinShare === item.share && name !== item.name);
  const growth = report.growth && formatGrowth(growthOfItem(item), formatCount);
  return [
    element("p", {className: "name"}, item.name),
    item.mangled && element("p", {className: "name faint"}, item.mangled),
    item.other ? paragraph("No bytes of its own: ", ...describeKinship(item, linkToItem))
               : paragraph(formatBytes(item.size), growth && ` (${growth})`,
                           item.kind === "section" && " that no symbol covers"),
    others.length && paragraph("Also named ", ...others.slice(0, CHAIN_STEP_LIMIT)
      .flatMap((other, index) => [index && ", ", linkToItem(other)])),
  ];
}

function showFacts(report, place, item) {
  const {library, object} = place, isArchive = library && !library.isMadeUp;
  const path = isArchive && object ? `${library.name}(${object.name})`
                                   : (isArchive ? library : object)?.name;
  byId("facts").replaceChildren(...[
    ...item ? describeItem(report, item) : [],
    path && element("p", {className: "faint"}, path),
    ...object ? describeReasons(object) : [],
    ...describeSavings(report, place),
  ].filter(Boolean));
  byId("facts").scrollTop = 0;
}

