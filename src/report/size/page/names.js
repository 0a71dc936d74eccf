// Short labels that can still be told apart. A C++ name may run to kilobytes, begin with a return
// type that it shares with hundreds of others, and differ from them only near its end.

const WHOLE_NAME_LENGTH = 56, LABEL_LENGTH = 140;

// The brackets in the longer ones open and close nothing.
const BRACKETS =
  /\boperator(?:<=>|<<=?|>>=?|->\*?|[<>]=?|\(\))|\(anonymous namespace\)|->|[<>(){}]/g;

const WORDS = /(?:[\w:$\u0080-\uffff]|\(anonymous namespace\))+|[^\s,]/g;

// Replaces what is in each outermost bracket with an ellipsis. Null if they do not match.
function collapse(name) {
  const open = [];
  let text = "", copied = 0;
  for (const {0: token, index} of name.matchAll(BRACKETS)) {
    // In parentheses, "<" and ">" may compare. In Rust's <T as Trait>::f, they hold what matters.
    const isAngle = token === "<" || token === ">";
    if (token.length > 1 || (isAngle && open.includes("(")) ||
        (isAngle && !open.length && (token === ">" || !index || name[index - 1] === ":")))
      continue;
    if ("<({".includes(token)) {
      if (open.push(token) === 1)
        [text, copied] = [text + name.slice(copied, index + 1), index + 1];
    } else if (!open.pop()) {
      return null;
    } else if (!open.length) {
      [text, copied] = [text + (index > copied ? "\u2026" : ""), index];
    }
  }
  return open.length ? null : text + name.slice(copied);
}

// Only a template function's name has a return type, which ends at the last space before the
// function's own name. "vtable for" and "thunk to" are no types.
function returnTypeOf(collapsed) {
  const end = collapsed.search(/<\u2026?>\(\u2026?\)/);
  if (end < 0 || / (?:for|to) /.test(collapsed))
    return "";
  const head = collapsed.slice(0, end).replace(/\boperator\b.*/, "");
  const unspaced =
    head.replace(/\(anonymous namespace\)| const::/g, (part) => part.replace(" ", "_"));
  return collapsed.slice(0, unspaced.lastIndexOf(" ") + 1);
}

// Without the return type, and unless the rest is short, without what is in brackets.
function shortName(name) {
  const collapsed = collapse(name) ?? name, returnType = returnTypeOf(collapsed);
  for (let at = Math.max(name.length - WHOLE_NAME_LENGTH, 0); at < name.length; at++)
    if ((!at || name[at - 1] === " ") && collapse(name.slice(0, at)) === returnType)
      return name.slice(at);
  return cutMiddle(collapsed.slice(returnType.length), LABEL_LENGTH);
}

// As one would say it: ns::Map::find for "int ns::Map<int>::find<char>(char) const".
function bareName(name) {
  const short = shortName(name);
  return (collapse(short) ?? short).replace(/<\u2026?>|\[abi:\w+\]/g, "")
    .replace(/(?<!operator)\(\u2026?\)[^:]*$|@.*|\.(?:part|isra|constprop|cold|\d).*/, "").trim();
}

// Adds to each member's `differences` the words at which it parts from the others.
function findDifferences(members) {
  for (const pending = [{members, at: 0}]; pending.length;) {
    let {members, at} = pending.pop();
    const first = members[0].words;
    while (at < first.length && members.every(({words}) => words[at] === first[at]))
      at++;
    const branches = groupBy(members, ({words}) => words[at]);
    if (branches.size === 1)
      continue;
    for (const [word, branch] of branches) {
      for (const member of word ? branch : [])
        member.differences.push(word);
      if (branch.length > 1)
        pending.push({members: branch, at: at + 1});
    }
  }
}

// Gives {label, detail} for each item. The detail is empty unless another has that label.
function tellApart(items) {
  const named = items.map((item) => ({item, label: shortName(item.name), differences: []}));
  for (const alike of groupBy(named, ({label}) => label).values()) {
    if (alike.length === 1)
      continue;
    for (const member of alike)
      member.words = member.item.name.match(WORDS) ?? [];
    findDifferences(alike);
    // A class's constructors or destructors differ only in their mangled names, as in D0 and D2.
    for (const same of groupBy(alike, ({item}) => item.name).values()) {
      for (const member of same)
        member.words = member.item.mangled?.match(/[CD]\d|./g) ?? [];
      findDifferences(same);
    }
  }
  return named.map(({label, differences}) =>
    ({label, detail: differences.length ? `\u2026 ${differences.join(" \u2026 ")} \u2026` : ""}));
}

const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

// Sets each one's `label` to the end of its path, with as many directories as tell it apart.
function labelPaths(files, depth = 1) {
  const endOf = ({name}) => name.split("/").slice(-depth).join("/");
  for (const [label, alike] of groupBy(files, endOf)) {
    if (alike.some(({name}) => name !== alike[0].name))
      labelPaths(alike, depth + 1);
    else
      alike.forEach((file) => file.label = label);
  }
}
