// The view, and what the user does to it. `view.fields` is what was asked for. The address follows
// it, and leads only when the user moves through the history.

const TYPING_PAUSE_MS = 150;
const view = {report: null, fields: readAddress(), searched: null, found: null, shown: "",
              node: null, item: null, tiles: [], timer: 0, loading: null};

// ---- Showing ----

const choiceOf = (name) =>
  [...byId(name).options].find(({value}) => value === view.fields[name])?.value;

// Memory, if the file lacks the best hit, or if most of the growth is in a section such as .bss.
function defaultMeasure(place) {
  const best = view.found.hits.find(({share}) => isInPlace(place, share)), {growth} = view.report;
  if (best && !best.share.isIn.file)
    return "memory";
  const isOfMemory = growth && Math.abs(growth.memory_growth) > 2 * Math.abs(growth.file_growth);
  return isOfMemory ? "memory" : "file";
}

// A measure in which the view has no bytes gives way to the other.
function chooseMeasure(place) {
  const shares = [...view.found.kept.keys()].filter((share) => isInPlace(place, share));
  const hasBytes = (measure) => shares.some(({isIn}) => isIn[measure]);
  const wanted = choiceOf("measure") ?? defaultMeasure(place);
  if (hasBytes(wanted) || !shares.length)
    return {measure: wanted, notice: ""};
  return wanted === "file"
    ? {measure: "memory", notice: "This takes no bytes in the file, so the map shows memory."}
    : {measure: "file", notice: "This takes no memory, so the map shows the file."};
}

function showSummary(measure) {
  const {report, found, searched, node} = view, whole = formatBytes(report[`${measure}_size`]);
  const growthIn = (own) => formatGrowth(report.growth[`${own}_growth`], formatCount) || "0";
  byId("summary").textContent =
    searched ? `${formatBytes(makeTree(node.settings, {}, found.kept).size)} match, of ${whole}`
    : !report.growth ? whole
    : `${whole}. Since ${report.growth.base}: ${growthIn("file")} in the file, ` +
      `${growthIn("memory")} in memory`;
}

function showPath(place, order) {
  byId("path").replaceChildren(...pathTo(place, order).map((step) =>
    element("button", {onclick: () => openPlace(step.place)}, step.label ?? view.report.output)));
}

// The button that had the focus is gone. After zooming out, the row that was left gets it.
function restoreFocus(oldPlace) {
  const rows = [...document.querySelectorAll("#contents .row")];
  const left = rows.find(({place, item}) => !item && isInPlace(place, oldPlace));
  const next = left ?? rows[0] ?? document.querySelector(".row") ?? byId("path").lastChild;
  next.focus({preventScroll: true});
  if (next.matches(":focus-visible"))
    next.scrollIntoView({block: "nearest"});
}

function showMap() {
  view.tiles = drawMap(byId("map"), view.node, view.item && (twinOf(view.item) ?? view.item));
  byId("tip").hidden = true;
}

function show() {
  const {report, fields} = view, text = fields.search?.trim() ?? "";
  if (!report)
    return;
  if ((text || fields.object) && !report.hasMangledNames) {
    document.body.ariaBusy = true;
    view.loading ??= loadMangledNames(report).then(show);
    return;
  }
  if (view.searched !== text)
    Object.assign(view, {searched: text, found: search(report, text)});
  const {place, item, notice} = findPlace(report, fields), chosen = chooseMeasure(place);
  const settings = {order: choiceOf("order") ?? "section", measure: chosen.measure,
                    area: report.growth && choiceOf("area") || "all",
                    hasBase: Boolean(report.growth)};
  const focused = document.activeElement, oldPlace = view.node?.place ?? {};
  const shown = JSON.stringify([text, settings, fieldsOfPlace(place)]);
  // Choosing an item leaves the lists as they are.
  if (view.shown !== shown) {
    Object.assign(view, {shown, node: makeTree(settings, place, view.found.kept)});
    showSummary(settings.measure);
    showPath(place, settings.order);
    showLists(view.node, text ? view.found : null);
  }
  view.item = item;
  for (const name of MENUS)
    byId(name).value = settings[name];
  for (const row of document.querySelectorAll(".row"))
    row.classList.toggle("chosen", Boolean(item) && row.item === item);
  byId("notice").textContent = `${notice} ${chosen.notice}`.trim();
  showFacts(report, place, item, Boolean(text));
  showMap();
  if (!focused.isConnected)
    restoreFocus(oldPlace);
  document.body.ariaBusy = false;
}

// ---- Moving ----

// While a search is being typed, its entry in the history holds the fields from before it.
function record(fields, beforeSearch = null) {
  finishTyping();
  view.fields = fields;
  if (formatAddress(fields) !== formatAddress(readAddress()))
    history.pushState(beforeSearch, "", formatAddress(fields));
}

function openPlace(place, item) {
  record({...settingsOf(view.fields), ...fieldsOfPlace(place, item)});
  show();
}

function finishTyping() {
  if (view.timer)
    history.replaceState(history.state, "", formatAddress(view.fields));
  clearTimeout(view.timer);
  view.timer = 0;
}

// A search is of the whole output, and takes one entry in the history, made at its first letter.
// Clearing it leads back to where it began, unless the user has zoomed since.
function type() {
  const search = byId("search").value.trim(), {fields} = view;
  if (search === (fields.search ?? ""))
    return;
  if (!search)
    record({...history.state ?? fields, ...settingsOf(fields), search});
  else if (history.state)
    view.fields = {...fields, search};
  else
    record({...settingsOf(fields), search}, fields);
  document.body.ariaBusy = true;
  clearTimeout(view.timer);
  view.timer = setTimeout(() => (finishTyping(), show()), TYPING_PAUSE_MS);
}

function choose({target}) {
  record({...view.fields, [target.id]: target.value}, history.state);
  show();
}

function followAddress() {
  clearTimeout(view.timer);
  Object.assign(view, {fields: readAddress(), timer: 0});
  byId("search").value = view.fields.search ?? "";
  show();
}

async function openFirstHit() {
  finishTyping();
  show();
  await view.loading;
  if (view.searched)
    document.querySelector(".row")?.click();
}

function pressKey(event) {
  const isTyping = event.target === byId("search");
  if (event.key === "Enter" && isTyping) {
    openFirstHit();
  } else if (event.key === "Escape" && !isTyping && view.node) {
    openPlace(pathTo(view.node.place, view.node.settings.order).at(-2)?.place ?? {});
  } else if (event.key === "/" && !isTyping) {
    event.preventDefault();
    byId("search").select();
  }
}

function clickMap(event) {
  const nodes = nodesAt(view.tiles, event), item = nodes.at(-1)?.item;
  if (nodes.length)
    openPlace(item ? placeOfItem(item) : nodes.at(-1).place, item);
}

function start(report) {
  view.report = report;
  byId("title").textContent = report.output;
  document.title = `Size of ${report.output}`;
  byId("area").hidden = byId("legend").hidden = !report.growth;
  byId("map").onclick = clickMap;
  byId("map").onmousemove = (event) => showTip(view.tiles, event);
  byId("map").onmouseleave = () => byId("tip").hidden = true;
  onkeydown = pressKey;
  onresize = () => view.node && showMap();
  show();
}

for (const name of MENUS)
  byId(name).onchange = choose;
byId("search").oninput = type;
onpopstate = followAddress;
// The user may have begun to type while the file was being read.
if (byId("search").value)
  type();
else
  followAddress();
loadReport().then(start, (error) => {
  byId("title").textContent = "This report is damaged, or the browser is too old to unpack it";
  throw error;
});
