// Fills the page from the result of `audit`, as protocol/audit.json describes it.
"use strict";

/**
 * @typedef {{path: string, line: number, message: string}} Place
 *
 * @typedef {object} Dimension
 * @property {string} name
 * @property {string} title
 * @property {number} figure
 * @property {string} unit
 * @property {string} rule
 * @property {string} [detail]
 * @property {string} [unmeasured]
 * @property {number} total
 * @property {Place[]} worst
 *
 * @typedef {object} Audit
 * @property {number} files
 * @property {number} lines
 * @property {Dimension[]} dimensions
 * @property {{message: string}[]} [blindSpots]
 * @property {FileFigures[]} treemap
 * @property {Architecture} architecture
 */

const OPEN_PLACES = 5;

/** @param {Dimension} dimension */
function drawFigure({ name, title, figure, unit, detail, unmeasured }) {
  const sign = unit.startsWith("%") ? "%" : "";
  const [number, words] = unmeasured
    ? ["–", "not measured"]
    : [figure.toLocaleString("en") + sign, unit.slice(sign.length).trim()];
  return html(
    "a",
    { class: "figure", href: `#${name}` },
    html("span", { class: "title" }, title),
    html("span", {}, html("span", { class: "number" }, number), " ", words),
    html("small", {}, unmeasured ?? detail ?? ""),
  );
}

/** @param {Place[]} places */
function drawPlaces(places) {
  const table = html("table", {});
  for (const { path, line, message } of places) {
    const place = html("code", {}, `${path}:${line}`);
    table.append(html("tr", {}, html("td", {}, place), html("td", {}, message)));
  }
  return table;
}

/** @param {Dimension} dimension */
function drawDimension({ name, title, rule, unmeasured, total, worst }) {
  const words = rule.split("`").map((part, i) => (i % 2 ? html("code", {}, part) : part));
  const section = html("section", { id: name }, html("h2", {}, title));
  section.append(html("p", { class: "faint" }, ...words));
  if (worst.length) section.append(drawPlaces(worst.slice(0, OPEN_PLACES)));
  else section.append(html("p", {}, unmeasured ? `Not measured: ${unmeasured}.` : "Nothing to list."));

  const rest = worst.slice(OPEN_PLACES);
  const inAll = total > worst.length ? `, of ${total.toLocaleString("en")} in all` : "";
  if (rest.length)
    section.append(html("details", {}, html("summary", {}, `${rest.length} more${inAll}`), drawPlaces(rest)));
  return section;
}

/** @param {{project: string, audit: Audit}} report */
function showReport({ project, audit }) {
  byId("heading").textContent = document.title = `Audit of ${project}`;
  byId("extent").textContent = `${counted(audit.files, "file")}, ${counted(audit.lines, "line")}`;
  const unseen = audit.blindSpots?.map((spot) => spot.message).join("; ");
  byId("unseen").hidden = !unseen;
  byId("unseen").textContent = unseen ? `Not seen: ${unseen}.` : "";
  byId("figures").append(...audit.dimensions.map(drawFigure));
  byId("dimensions").append(...audit.dimensions.map(drawDimension));
  byId("charts").hidden = !audit.files;
  showPackages(audit.architecture);
  showTreemap(project, audit.treemap);
}

showReport(JSON.parse(byId("report").textContent ?? ""));
