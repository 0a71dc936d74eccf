// Which items a search keeps, and which of those it most likely means.

const patternOf = (text, before = "") =>
  new RegExp(before + text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");

// Directories count only for a word with a slash, or "linux" would find all of the C library.
// Mangled names count only for a word that looks mangled, as a row would not show why it matched.
const wordsOf = (text) => text.split(/\s+/).filter(Boolean).map((word) => ({
  pattern: patternOf(word), isPath: word.includes("/"), isMangled: /^_[ZR]|\d[a-z_]/i.test(word)}));

const isInFileName = ({pattern, isPath}, {name, isMadeUp}) =>
  !isMadeUp && pattern.test(isPath ? name : baseName(name));

const isInOwner = (word, {section, library, object}) =>
  word.pattern.test(section.name) || isInFileName(word, library) || isInFileName(word, object);

const isInName = ({pattern, isMangled}, {name, mangled}) =>
  pattern.test(name) || (isMangled && pattern.test(mangled));

// Returns a function that gives an item's rank. The lower, the more exact the match.
function rankerOf(text) {
  const lower = text.toLowerCase(), start = patternOf(text, "^");
  const lastWord = lower.match(/\w+$/)?.[0] ?? "";
  const mayBeBare = new RegExp(`(?:^|[: ])${lastWord}(?:$|[(<[@.])`, "i");
  return (item) => {
    if (!isSymbol(item))
      return 6;
    if (item.name === text || item.mangled === text)
      return 0;
    const bare = mayBeBare.test(item.name) ? bareName(item.name) : "";
    if (bare === text)
      return 1;
    if (bare.toLowerCase() === lower || bare.toLowerCase().endsWith(`::${lower}`))
      return bare.endsWith(text) ? 2 : 3;
    return start.test(item.name) ? 4 : 5;
  };
}

// An alias or a folded function has no bytes, so the map shows those of its twin.
function keepTwins(kept, hits) {
  const twins = new Set(hits.map(({item}) => twinOf(item)).filter(Boolean));
  for (const [share, items] of groupBy(twins, (twin) => twin.share))
    kept.set(share, [...new Set([...kept.get(share) ?? [], ...items])]);
}

// A class's constructors are aliases of one name, and need one row.
const repeatsTwin = (item, text) =>
  item.kind === "alias" && item.other.twin === item.name && item.mangled !== text;

const symbolSize = (item) => item.other?.size ?? item.size;

// Gives the items to show, by share; the hits, which have a word in their own names, best first;
// and the objects that have every word in theirs, exact ones first.
function search(report, typed) {
  const text = typed.trim(), words = wordsOf(text), kept = new Map(), hits = [];
  if (!words.length) {
    for (const share of report.shares)
      kept.set(share, share.items);
    return {kept, hits, objects: []};
  }
  const rankOf = rankerOf(text);
  for (const share of report.shares) {
    const wanted = words.filter((word) => !isInOwner(word, share));
    const items = share.items.filter((item) => wanted.every((word) => isInName(word, item)));
    if (items.length)
      kept.set(share, items);
    for (const item of items)
      if (wanted.length || words.some((word) => isInName(word, item)))
        hits.push({item, rank: rankOf(item), size: symbolSize(item)});
  }
  keepTwins(kept, hits);
  hits.sort((a, b) => a.rank - b.rank || b.size - a.size);
  const objects = report.objects.filter((object) =>
    words.some((word) => isInFileName(word, object)) &&
    words.every((word) => isInFileName(word, object) || isInFileName(word, object.library)));
  const isExact = ({name}) => [baseName(name), baseName(name).split(".")[0]].includes(text);
  objects.sort((a, b) => isExact(b) - isExact(a) || b.file_size - a.file_size);
  return {kept, objects, hits: hits.map(({item}) => item).filter((hit) => !repeatsTwin(hit, text))};
}
