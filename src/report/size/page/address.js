// The view as the fields of the page's address, so that history and bookmarks work. A place goes by
// its names, and so outlasts a relink.

const MENUS = ["order", "measure", "area"], SETTINGS = ["search", ...MENUS];

const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

const formatAddress = (fields) =>
  `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;

const settingsOf = (fields) => Object.fromEntries(SETTINGS.map((name) => [name, fields[name]]));

function fieldsOfPlace({section, library, object}, item) {
  return {section: section?.name, library: library?.name, object: object?.name, with: object?.mark,
          symbol: item?.mangled || item?.name};
}

function findObjects(library, fields) {
  const namesakes = library.objectsByName?.get(fields.object) ?? [];
  return namesakes.filter((object) => !fields.with || object.mark === fields.with ||
    symbolsOf(object).some(({name}) => name === fields.with));
}

function findItem(place, name) {
  const items = (place.object?.shares ?? []).filter((share) => isInPlace(place, share))
    .flatMap((share) => share.items);
  return items.find((item) => item.mangled === name || item.name === name);
}

// Gives as much of the place as the report has, and a notice about the rest.
function findPlace(report, fields) {
  const gone = (name) => `${name} is no longer in the output.`;
  const library = report.libraries.find(({name}) => name === fields.library);
  const objects = library && fields.object ? findObjects(library, fields) : [];
  const place = {section: report.sectionsByName.get(fields.section), library,
                 object: objects.length === 1 ? objects[0] : library?.onlyObject};
  const item = fields.symbol && findItem(place, fields.symbol);
  let notice = "";
  if (objects.length > 1)
    notice = `${library.label} now has ${objects.length} objects named ${fields.object}.`;
  else if (fields.object && !place.object)
    notice = gone(fields.with ? `${fields.object} with ${fields.with}` : fields.object);
  else if (fields.library && !library)
    notice = gone(fields.library);
  else if (fields.section && !place.section)
    notice = gone(fields.section);
  else if (fields.symbol && !item)
    notice = `${fields.symbol} is no longer here.`;
  return {place, item, notice};
}
