// What the side bar lists: the current change, the security findings and the hotspots.
import { Disposable } from "vscode";
import { briefly, type Place } from "./project";
import type { Symbol } from "./protocol";
import type { Result, Server } from "./server";
import { type Content, type Row, showTree } from "./tree";
import { count } from "./words";

const LIMIT = 100;
const HOTSPOTS = 30;

const ICONS = {
  error: { icon: "error", colour: "problemsErrorIcon.foreground" },
  warning: { icon: "warning", colour: "problemsWarningIcon.foreground" },
  note: { icon: "info", colour: "problemsInfoIcon.foreground" },
};

const CHANGE_ICONS = {
  added: "diff-added",
  removed: "diff-removed",
  changed: "diff-modified",
  moved: "diff-renamed",
  renamed: "diff-renamed",
};

const RISK_COLOURS = { low: undefined, medium: ICONS.warning.colour, high: ICONS.error.colour };

type Finding = Result<"review">["newFindings"][number];

function symbolRow(symbol: Symbol): Row {
  const kind = symbol.kind.replace("_", "-");
  return { label: symbol.qualifiedName, icon: `symbol-${kind}`, place: symbol };
}

function findingRow(finding: Finding, flow?: (Place & { text: string })[]): Row {
  return {
    label: finding.rule,
    tooltip: `${finding.message} (CWE-${finding.cwe})`,
    ...ICONS[finding.severity],
    place: finding,
    children: flow?.map((step) => ({ label: step.text, icon: "arrow-small-down", place: step })),
  };
}

function changeRow(symbol: Result<"review">["symbols"][number]): Row {
  const label = (symbol.after ?? symbol.before)?.qualifiedName ?? "";
  return {
    label,
    detail: symbol.signatureChanged ? "signature changed" : symbol.change,
    tooltip: [`${label}: ${symbol.risk} risk`, ...symbol.reasons].join("\n"),
    icon: CHANGE_ICONS[symbol.change],
    colour: RISK_COLOURS[symbol.risk],
    place: symbol.after,
  };
}

function withRest(rows: Row[], total: number): Row[] {
  const rest = total - rows.length;
  return rest > 0 ? [...rows, { label: `${rest} more`, icon: "ellipsis" }] : rows;
}

async function change(server: Server, projectPath: string): Promise<Content> {
  const review = await server.ask("review", { projectPath, preview: true, limit: LIMIT });
  const { totals } = review;
  if (!totals.files) return { rows: [], message: "Nothing has changed since the last commit." };

  const group = (label: string, total: number, rows: Row[], isOpen = false): Row[] =>
    total ? [{ label, detail: String(total), children: withRest(rows, total), isOpen }] : [];
  const useRows = (uses: typeof review.brokenCallers, level: "error" | "warning"): Row[] =>
    uses.map((place) => ({
      label: briefly(place),
      detail: place.message,
      tooltip: place.message,
      ...ICONS[level],
      place,
    }));
  const routes = review.routes.map((place) => ({
    label: `${place.method} ${place.route}`,
    icon: "globe",
    place,
  }));
  const found = review.newFindings.map((finding) => findingRow(finding));
  const rows = [
    ...group("Broken uses", totals.brokenCallers, useRows(review.brokenCallers, "error"), true),
    ...group("Possibly broken", totals.possiblyBroken, useRows(review.possiblyBroken, "warning")),
    ...group("New findings", totals.newFindings, found, true),
    ...group("Changed symbols", totals.symbols, review.symbols.map(changeRow), true),
    ...group("Dependents", totals.dependents, review.dependents.map(symbolRow)),
    ...group("Routes reached", totals.routes, routes),
    ...group("Tests to run", totals.tests, review.tests.map(symbolRow)),
    ...group("Untested", totals.untested, review.untested.map(symbolRow)),
    ...group("Newly dead", totals.newlyDead, review.newlyDead.map(symbolRow)),
  ];
  if (!rows.length) {
    return { rows, message: `No symbol differs in ${count(totals.files, "changed file")}.` };
  }
  return { rows, summary: `${review.risk} risk` };
}

async function findings(server: Server, projectPath: string): Promise<Content> {
  const { findings, total } = await server.ask("findings", { projectPath, limit: LIMIT });
  if (!total) return { rows: [], message: "No untrusted data is known to reach a dangerous call." };
  const rows = findings.map((finding) => findingRow(finding, finding.flow));
  return { rows: withRest(rows, total), summary: String(total) };
}

async function hotspots(server: Server, projectPath: string): Promise<Content> {
  const { hotspots } = await server.ask("hotspots", { projectPath, limit: HOTSPOTS });
  if (!hotspots.length) return { rows: [], message: "No function is complex." };
  const rows = hotspots.map((spot) => ({
    ...symbolRow(spot),
    detail: `cognitive ${spot.cognitive} · ${count(spot.callers, "caller")}`,
    tooltip: `${spot.qualifiedName}\ncyclomatic ${spot.cyclomatic} · ${count(spot.lines, "line")}`,
  }));
  return { rows };
}

export function showSidebar(server: Server): Disposable {
  return Disposable.from(
    showTree(server, "codegraph.change", change),
    showTree(server, "codegraph.findings", findings),
    showTree(server, "codegraph.hotspots", hotspots),
  );
}
