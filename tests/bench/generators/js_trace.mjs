// @ts-check
// Write which JavaScript and TypeScript functions ran during which test file.
//
// Usage: node js_trace.mjs CORPUS NAME.tests.tsv TEST-FILE-REGEX COMMAND...
//
//   node js_trace.mjs $CORPORA/express express.tests.tsv '^test/[^/]*\.js$' mocha --exit
//
// A copy of the corpus gets a probe at the start of each named function, which spares source maps.
// COMMAND runs in that copy, once with each test file: Jest, Mocha or `vitest run --globals`.
// Probes count from the file's first hook on, and not in child processes.
//
// `typescript` must be resolvable from the working directory. Needs Node.js 20.16 or later.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";

/** @import * as TS from "typescript" */
/** @type {typeof TS} */
const ts = createRequire(path.join(process.cwd(), "index.js"))("typescript");

const SOURCE = /(?<!\.d)\.[cm]?[jt]sx?$/;
const TEST_CODE = /(^|\/)(tests?|__tests__|__mocks__)\/|\.(spec|test|stories)\./;
const TIMEOUT_MS = 300_000;

/** @typedef {[offset: number, text: string]} Insertion */

/**
 * A function's own name, or that of the variable or property that it is given to.
 * @param {TS.FunctionLikeDeclaration} node
 * @returns {TS.Node | undefined}
 */
function nameOf(node) {
  if (node.name) return node.name;
  if (ts.isConstructorDeclaration(node)) {
    return node.getChildren().find((child) => child.kind === ts.SyntaxKind.ConstructorKeyword);
  }
  let holder = node.parent;
  while (ts.isParenthesizedExpression(holder) || ts.isAsExpression(holder)) holder = holder.parent;
  if (
    ts.isVariableDeclaration(holder) ||
    ts.isPropertyDeclaration(holder) ||
    ts.isPropertyAssignment(holder)
  ) {
    return holder.name;
  }
  if (ts.isBinaryExpression(holder) && holder.operatorToken.kind === ts.SyntaxKind.EqualsToken) {
    if (ts.isIdentifier(holder.left)) return holder.left;
    if (ts.isPropertyAccessExpression(holder.left) && holder.left.getText() !== "module.exports") {
      return holder.left.name;
    }
  }
  return undefined;
}

/**
 * Puts `code` before the first statement of a block or file, but after any "use strict".
 * @param {TS.Block | TS.SourceFile} block
 * @param {string} code
 * @returns {Insertion}
 */
function atStart(block, code) {
  const first = block.statements.find(
    (node) => !ts.isExpressionStatement(node) || !ts.isStringLiteral(node.expression),
  );
  return [first?.getStart() ?? block.end - 1, `;${code};`];
}

/**
 * @param {TS.SourceFile} source
 * @returns {Insertion[]}
 */
function probes(source) {
  /** @type {Insertion[]} */
  const insertions = [];
  /** @param {TS.Node} node */
  function visit(node) {
    if (ts.isFunctionLike(node) && "body" in node && node.body) {
      const name = nameOf(node);
      if (name) {
        const line = source.getLineAndCharacterOfPosition(name.getStart()).line + 1;
        const probe = `globalThis.$ran?.(${JSON.stringify(`${source.fileName}:${line}`)})`;
        if (ts.isBlock(node.body)) insertions.push(atStart(node.body, probe));
        else insertions.push([node.body.getStart(), `(${probe}, `], [node.body.end, ")"]);
      }
    }
    ts.forEachChild(node, visit);
  }
  visit(source);
  return insertions;
}

/**
 * A first hook for a test file: from then on, each function that runs adds itself to `log`.
 * @param {string} log
 */
function hook(log) {
  return `(globalThis.beforeAll ?? globalThis.before)(() => {
    const seen = new Set(), { appendFileSync } = process.getBuiltinModule("fs");
    globalThis.$ran = (place) => {
      if (seen.has(place)) return;
      seen.add(place);
      appendFileSync(${JSON.stringify(log)}, place + "\\n");
    };
  })`;
}

/**
 * @param {string} file
 * @param {(source: TS.SourceFile) => Insertion[]} insertionsFor
 */
function rewrite(file, insertionsFor) {
  let text = fs.readFileSync(file, "utf8");
  const insertions = insertionsFor(ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true));
  for (const [offset, code] of insertions.sort(([a], [b]) => b - a)) {
    text = text.slice(0, offset) + code + text.slice(offset);
  }
  fs.writeFileSync(file, text);
}

const [corpus, output, testPattern, command, ...options] = process.argv.slice(2);
if (!command) {
  console.error("usage: node js_trace.mjs CORPUS NAME.tests.tsv TEST-FILE-REGEX COMMAND...");
  process.exit(2);
}
const home = process.cwd();
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "js-trace-"));
const log = path.join(scratch, "ran");
const root = path.join(scratch, "corpus");
const modules = path.resolve(corpus, "node_modules");
fs.cpSync(fs.realpathSync(corpus), root, {
  recursive: true,
  verbatimSymlinks: true,
  filter: (file) => ![".git", "node_modules"].includes(path.basename(file)),
});
process.chdir(root);
const files = fs.readdirSync(".", { recursive: true, encoding: "utf8" });
const sources = files.filter((file) => SOURCE.test(file) && fs.lstatSync(file).isFile()).sort();
const tests = sources.filter((file) => new RegExp(testPattern).test(file));
if (fs.existsSync(modules)) fs.symlinkSync(modules, "node_modules");
for (const file of sources) {
  if (tests.includes(file)) rewrite(file, (source) => [atStart(source, hook(log))]);
  else if (!TEST_CODE.test(file)) rewrite(file, probes);
}

/** @type {Map<string, string[]>} */
const ranIn = new Map();
for (const test of tests) {
  fs.writeFileSync(log, "");
  const done = spawnSync(command, [...options, test], { encoding: "utf8", timeout: TIMEOUT_MS });
  if (done.status !== 0) console.error(`${test}: failed`, done.error ?? done.stdout + done.stderr);
  for (const place of new Set(fs.readFileSync(log, "utf8").match(/.+/g))) {
    ranIn.set(place, [...(ranIn.get(place) ?? []), test]);
  }
}
process.chdir(home);
fs.rmSync(scratch, { recursive: true });
const rows = [...ranIn].map(([place, files]) => [place, ...files].join("\t") + "\n");
fs.writeFileSync(output, rows.sort().join(""));
