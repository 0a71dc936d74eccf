// Unpacks the report, which page_form.c describes, and links its records to each other.
//
// A share has a section, a library and an object, and its items. Other names become items with no
// bytes. The objects of no archive get a library too, so that every object has one.

const ITEM_KINDS = ["symbol", "section", "padding", "header"];

async function inflate(block) {
  const digits = atob(block.textContent), packed = new Uint8Array(digits.length);
  for (let at = 0; at < digits.length; at++)
    packed[at] = digits.charCodeAt(at);
  block.remove();
  const stream = new Response(packed).body.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function unpack(part) {
  const blocks = await Promise.all([...document.querySelectorAll(`script.${part}`)].map(inflate));
  const bytes = new Uint8Array(sumOf(blocks, ({length}) => length));
  blocks.reduce((at, block) => (bytes.set(block, at), at + block.length), 0);
  return new TextDecoder("utf-8", {ignoreBOM: true}).decode(bytes);
}

// Each call gives the next name of a part.
function nameReader(text) {
  let at = 0;
  return () => text.slice(at, (at = text.indexOf("\0", at) + 1) - 1);
}

function linkOwners(report) {
  const [linker] = report.objects, files = {name: "(object files)", isMadeUp: true};
  const own = {name: linker.name, isMadeUp: true, onlyObject: linker};
  for (const object of report.objects) {
    object.library = report.libraries[object.library] ?? (object === linker ? own : files);
    object.shares = [];
    if (object.reason)
      object.reason.object = report.objects[object.reason.object];
  }
  report.libraries.push(own, files);
}

// `scale` turns an item's size into bytes of each measure.
function linkShare(report, region, section, share) {
  const object = report.objects[share.object];
  Object.assign(share, {
    section, object, library: object.library,
    scale: {file: share.file_size / share.size || 0, memory: region.address ? 1 : 0},
    baseScale: {file: share.base_file_size / share.base_size || 0,
                memory: region.base_is_loaded ? 1 : 0},
    isIn: {file: region.file_size > 0 || Boolean(share.base_file_size),
           memory: Boolean(region.address || region.base_is_loaded)},
    compressed: region.file_size ? share.size - share.file_size : 0,
  });
  object.shares.push(share);
  report.shares.push(share);
  return share;
}

function linkRegion(report, region, section, nextName) {
  const shares = new Map();
  for (const share of region.shares) {
    shares.set(share.object, linkShare(report, region, section, share));
    share.listed = share.items.map(([kind, size, baseSize = 0]) => ({
      name: nextName(), mangled: "", kind: ITEM_KINDS[kind], size, baseSize, share, other: null}));
    share.items = share.listed.filter(({size, baseSize}) => size || baseSize);
  }
  for (const other of region.other_names) {
    if (!shares.has(other.object))
      shares.set(other.object, linkShare(report, region, section,
                                         {object: other.object, size: 0, file_size: 0, items: []}));
    const share = shares.get(other.object);
    const item = {name: other.name, mangled: other.mangled ?? "", kind: other.kind, size: 0,
                  baseSize: 0, share, other};
    other.twinShare = shares.get(other.twin_object);
    share.items.push(item);
    report.otherNames.push(item);
  }
  for (const {object, cause, size} of region.savings)
    section.savings.push({object: report.objects[object], cause, size});
}

const isSymbol = ({kind, other}) => kind === "symbol" || other !== null;
const symbolsOf = (object) => object.shares.flatMap(({items}) => items.filter(isSymbol));

// The item that has the bytes of another name, if any has.
function twinOf({other}) {
  const share = other?.twinShare;
  if (!share)
    return undefined;
  share.itemsByName ??= groupBy(share.items.filter(({size}) => size), ({name}) => name);
  const named = share.itemsByName.get(other.twin) ?? [];
  return named.find(({size}) => size === other.size) ?? named[0];
}

// Objects with one path, as two util.o in an archive, go by a symbol that only they have.
function markNamesakes(namesakes) {
  const users = groupBy(namesakes.flatMap(symbolsOf), ({name}) => name);
  namesakes.forEach((object, index) => {
    const own = symbolsOf(object).find(({name}) => users.get(name).length === 1);
    object.mark = own?.name ?? `#${index + 1}`;
    object.label += own ? ` with ${shortName(own.name)}` : ` ${object.mark}`;
  });
}

function labelOwners(report) {
  labelPaths(report.libraries);
  for (const [library, objects] of groupBy(report.objects, (object) => object.library)) {
    labelPaths(objects);
    library.objectsByName = groupBy(objects, ({name}) => name);
    for (const namesakes of library.objectsByName.values())
      if (namesakes.length > 1)
        markNamesakes(namesakes);
  }
}

const fullLabel = ({library, label}) => library.isMadeUp ? label : `${library.label}(${label})`;

async function loadReport() {
  const [outline, names] = await Promise.all(["outline", "names"].map(unpack));
  const report = {...JSON.parse(outline), shares: [], otherNames: [], sectionsByName: new Map()};
  const nextName = nameReader(names);
  linkOwners(report);
  // Regions of one name, such as the gaps between sections, count as one.
  for (const [name, regions] of groupBy(report.sections, (region) => region.name)) {
    const [{change}] = regions, isAlike = regions.every((region) => region.change === change);
    report.sectionsByName.set(name, {name, label: name, change: isAlike && change, savings: []});
  }
  for (const region of report.sections)
    linkRegion(report, region, report.sectionsByName.get(region.name), nextName);
  labelOwners(report);
  return report;
}

// They are a third of the data, and the first view needs none.
async function loadMangledNames(report) {
  const nextName = nameReader(await unpack("mangled"));
  for (const {listed = []} of report.shares)
    for (const item of listed)
      item.mangled = nextName();
  report.hasMangledNames = true;
}
