// One user's session, in order. test_vscode.py has the project, and starts the editor.
"use strict";
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { after, afterEach, before, beforeEach, test } = require("node:test");
const { Workbench, eventually, shows, SOON } = require("./workbench.cjs");

const { CODEGRAPH_LS, TEST_ADDRESS, TEST_EDITOR, TEST_PROJECT } = process.env;
const [bundled] = fs.globSync(`${TEST_EDITOR}/extensions/codegraph-ls.*/bin/codegraph-ls`);
const onPath = `${TEST_EDITOR}/bin/codegraph-ls`;
const SERVING = /Codegraph: (ready|changes to review)/;

function write(file, text, options) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text, options);
}

function setInWorkspace(settings) {
  write(`${TEST_PROJECT}/.vscode/settings.json`, JSON.stringify(settings));
}

/** The one process that the editor has started from `program`. */
function processOf(program) {
  return eventually(() => {
    const found = execFileSync("pgrep", ["-xf", `${program} --stdio`], { encoding: "utf8" });
    assert.match(found, /^\d+\n$/);
    return Number(found);
  });
}

let editor;
let hasFailed = false;

const screenshot = (name) => editor.page.screenshot({ path: `${TEST_EDITOR}/screenshots/${name}.png` });

before(async () => {
  fs.symlinkSync(CODEGRAPH_LS, `${TEST_PROJECT}/own-server`);
  setInWorkspace({ "codegraph.serverPath": `${TEST_PROJECT}/own-server` });
  editor = await Workbench.open(TEST_ADDRESS, TEST_PROJECT);
});

beforeEach(() => assert.ok(!hasFailed, "an earlier step has failed"));

afterEach(async (t) => {
  if (hasFailed) return;
  hasFailed = !t.passed;
  await screenshot(t.name);
  await editor.tidy();
});

after(() => editor.browser.close());

test("a workspace names the server only once it is trusted", async () => {
  await editor.goTo("price.py", 1, 1);
  await shows(editor.status, SERVING);
  await processOf(bundled);

  await editor.page.locator(".statusbar").getByText("Restricted Mode").click();
  await editor.page.getByRole("button", { name: /^Trust\b/ }).first().click();
  await processOf(`${TEST_PROJECT}/own-server`);

  setInWorkspace({});
  await processOf(bundled);
});

test("complexity shows in a hint and a hover", async () => {
  await editor.goTo("price.py", 9, 6);
  await shows(editor.code.locator(".view-line"), /customer\):\s*cyclomatic 5 · cognitive 5/);
  const hover = await editor.hover("Complexity");
  await shows(hover, /def discount[^]*Complexity: simple · cyclomatic 5[^]*2 callers/);
  await hover.getByText("Complexity").hover(); // It fails if the line is covered or cut off.
});

test("a lens opens its callers", async () => {
  await editor.goTo("price.py", 9, 6);
  await editor.code.locator(".codelens-decoration a", { hasText: /^2\scallers$/ }).click();
  await shows(editor.peek.locator(".ref-tree"), /total - discount\([^]*save", discount\(/);
});

test("the callers of a name at the cursor are marked, past wide characters too", async () => {
  await editor.goTo("cart.py", 5, 22);
  await editor.run("Codegraph: Peek Callers");
  await shows(editor.peek.locator(".ref-tree .highlight"), /^discount\ndiscount$/);
});

test("it navigates a language that has no server of its own", async () => {
  await editor.goTo("cart.py", 5, 22);
  await editor.run("Go to Definition");
  await editor.cursorIsAt("price.py", 9, 5);
});

test("it leaves navigation to a language's own server, unless told otherwise", async () => {
  await editor.goTo("badge.ts", 6, 11);
  const hover = await editor.hover(/Complexity[^]*: string|: string[^]*Complexity/);
  assert.equal((await hover.innerText()).match(/function\sbadge/g).length, 1);

  const symbols = editor.page.locator(".quick-input-list .label-name");
  const findsTitle = (times) =>
    eventually(async () => {
      await editor.press("Escape");
      await editor.run("Go to Symbol in Editor...");
      await symbols.first().waitFor(SOON);
      assert.equal(await symbols.filter({ hasText: "title" }).count(), times);
    });
  await findsTitle(1);
  await editor.press("Escape");
  await editor.run("Peek Call Hierarchy");
  await shows(editor.peek.locator(".monaco-list-row"), /title/);
  await editor.press("Escape");

  setInWorkspace({ "[typescript]": { "codegraph.navigation": "on" } });
  await editor.goTo("badge.ts", 6, 12);
  await editor.hover(/function\sbadge[^]*function\sbadge/);
  setInWorkspace({});
});

test("a rename reaches closed files, and a moved file keeps its importers", async () => {
  const read = (name) => fs.readFileSync(`${TEST_PROJECT}/${name}`, "utf8");
  await editor.goTo("cart.py", 5, 22);
  await editor.run("Rename Symbol");
  await editor.code.locator(".rename-box input").fill("rebate");
  await editor.press("Enter");
  await eventually(() => {
    assert.match(read("shop/price.py"), /def rebate\(total/);
    assert.match(read("shop/cart.py"), /import rebate[^]*- rebate\([^]*save", rebate\(/);
  });

  await editor.run("File: Reveal Active File in Explorer View");
  await editor.row("cart.py").first().click();
  await editor.press("F2");
  await editor.page.locator(".explorer-item input").fill("basket.py");
  await editor.press("Enter");
  await editor.page.locator(".monaco-dialog-box").getByRole("button", { name: "OK" }).click();
  // The explorer takes the focus when the move ends, which would close the palette.
  await editor.page.locator(".tab", { hasText: "basket.py" }).waitFor();
  await editor.page.locator(".tab.dirty", { hasText: "web.py" }).click();
  await shows(editor.code, /from shop.basket import checkout/);
  await editor.run("File: Save All");
  await eventually(() => assert.match(read("shop/web.py"), /from shop.basket import checkout/));

  await editor.tidy();
  fs.rmSync(`${TEST_PROJECT}/shop/basket.py`);
  execFileSync("git", ["checkout", "-q", "."], { cwd: TEST_PROJECT });
});

test("the project's settings hold until the editor's are set", async () => {
  write(`${TEST_PROJECT}/.codegraph-ls.json`, '{"cognitiveThreshold": 4}');
  await editor.goTo("price.py", 1, 1);
  const problems = await editor.problems();
  await shows(problems, /cognitive complexity of 5, over the threshold of 4/);
  setInWorkspace({ "codegraph.cognitiveThreshold": 3 });
  await shows(problems, /over the threshold of 3/);
  fs.rmSync(`${TEST_PROJECT}/.codegraph-ls.json`);
  setInWorkspace({});
});

test("a security finding shows its flow", async () => {
  await editor.goTo("web.py", 1, 1);
  await shows(await editor.problems(), /command-injection[^]*The data enters here[^]*It is used here/);
  await editor.run("View: Toggle Panel Visibility");

  await editor.run("View: Show Codegraph");
  await editor.row("command-injection").locator(".monaco-tl-twistie").click();
  await editor.row("request.args").click();
  await editor.cursorIsAt("web.py", 17, 23);
});

test("a hotspot opens its function", async () => {
  await editor.row(/discount.*cognitive 5 · 2 callers/).click();
  await editor.cursorIsAt("price.py", 9, 5);
});

test("an unsaved signature change shows the broken callers", async () => {
  await shows(editor.page.locator(".sidebar"), /Nothing has changed/);
  await editor.goTo("price.py", 9, 29);
  await editor.page.keyboard.insertText(", season");
  await editor.goTo("price.py", 9, 6);
  await editor.hover(/breaks 2 calls: shop\/cart.py:5/);
  await shows(editor.page.locator(".sidebar"), /Broken uses[^]*signature changed[^]*Tests to run/);
  await shows(editor.status, /changes to review/);

  await editor.row("cart.py:5").click();
  await editor.cursorIsAt("cart.py", 5, 20);
  await eventually(async () => assert.equal(await editor.code.locator(".squiggly-error").count(), 2));
  assert.doesNotMatch(fs.readFileSync(`${TEST_PROJECT}/shop/price.py`, "utf8"), /season/);
  await shows(editor.status, /changes to review/); // The side bar's looking is no review.

  await editor.run("Codegraph: Review Changes");
  await shows(editor.beside.locator(".view-line"), /cart.py:9[^]*`season` is missing/);
  await shows(editor.status, /Codegraph: 1 blocker/);
  await editor.goTo("price.py", 9, 1);
  await editor.run("File: Revert File");
  await shows(editor.page.locator(".sidebar"), /Nothing has changed/);
  await shows(editor.status, /Codegraph: ready/);
});

test("the graph draws, navigates and follows edits", async () => {
  const draws = (...expected) =>
    eventually(async () => {
      const names = await editor.graph.locator(".name").allInnerTexts();
      assert.deepEqual(names.sort(), expected.sort());
    });
  const near = ["discount", "checkout", "quote", "member_rate", "coupon_value"];
  await editor.goTo("price.py", 11, 1);
  await editor.run("Codegraph: Show Graph");
  await draws(...near, "pay", "test_checkout");
  assert.equal(await editor.graph.locator(".edge").count(), 6);
  const chain = ["pay", "checkout", "discount", "member_rate"];
  const boxes = await Promise.all(chain.map((name) => editor.node(name).boundingBox()));
  boxes.slice(1).forEach((box, index) => assert.ok(boxes[index].x + boxes[index].width < box.x));

  const clickLeavesTheFocus = async (control) => {
    await control.hover();
    await editor.page.mouse.down();
    assert.equal(await control.evaluate((element) => element.ownerDocument.hasFocus()), false);
    await editor.page.mouse.up();
  };
  await clickLeavesTheFocus(editor.node("pay"));
  await editor.cursorIsAt("web.py", 11, 5);
  await clickLeavesTheFocus(editor.graph.locator(".edge", { hasText: "checkout calls discount" }));
  await editor.cursorIsAt("cart.py", 5, 20);

  await clickLeavesTheFocus(editor.graph.getByLabel("Depth 1"));
  await draws(...near);
  await shows(editor.node("checkout"), /\+2/);
  await editor.goTo("price.py", 3, 1);
  await editor.page.keyboard.insertText("def preview(): discount(1, None)");
  await draws(...near, "preview");
  await editor.run("File: Revert File");

  await editor.node("member_rate").hover();
  await editor.graph.getByLabel("Centre on member_rate").click();
  await draws("member_rate", "discount", "<b>odd & name.py");
});

test("the graph follows the theme", async () => {
  const brightness = (part, property) =>
    part.evaluate((element, name) => {
      const colour = element.ownerDocument.defaultView.getComputedStyle(element)[name];
      return colour.match(/\d+/g).slice(0, 3).reduce((sum, each) => sum + Number(each), 0) / 3;
    }, property);
  await editor.goTo("price.py", 9, 6);
  await editor.run("Codegraph: Show Graph");
  await editor.graph.getByLabel("Depth 2").click();
  await editor.node("pay").waitFor();
  for (const theme of ["Dark", "Light"]) {
    setInWorkspace({ "workbench.colorTheme": `${theme} Modern` });
    await eventually(async () => {
      const box = await brightness(editor.node("checkout"), "backgroundColor");
      const name = await brightness(editor.node("checkout").locator(".name"), "color");
      assert.ok((theme === "Dark" ? name - box : box - name) > 100, `${name} on ${box}`);
    });
    await screenshot(theme);
  }
  setInWorkspace({});
});

test("each report opens, and its places are links", async () => {
  const report = editor.beside.locator(".view-line");
  await editor.goTo("price.py", 9, 6);
  for (const [command, pattern] of [
    ["Explain Symbol", /What a customer saves/],
    ["Audit Project", /security/i],
    ["Run Doctor", /watcher/],
    ["Show Index Status", /current/],
    ["Show What to Do Next", /ready_to_continue/],
    ["Show Impact", /4 dependents in 3 files/],
  ]) {
    await editor.run(`Codegraph: ${command}`);
    await shows(report, pattern);
  }
  // The editor redraws a link, under another class, as Control goes down over it.
  const link = editor.beside.locator("[class*=detected-link]", { hasText: "web.py:12" });
  await eventually(async () => {
    await link.click({ modifiers: ["Control"], force: true, ...SOON });
    await editor.code.locator(".tab.active", { hasText: "web.py" }).waitFor(SOON);
  });
  await editor.cursorIsAt("web.py", 12, 5);

  await editor.run("Codegraph: Sync Index");
  await shows(editor.messages, /^Synced 7 files\.$/);
  await editor.run("Notifications: Clear All Notifications");
});

/** Waits for the failure, and for no other message than that. */
async function failsWith(pattern) {
  await shows(editor.status, /Codegraph: stopped/);
  await shows(editor.messages, pattern);
  await editor.run("Notifications: Show Notifications");
  const all = editor.page.locator(".notifications-center .notification-list-item-message");
  await shows(all, pattern);
  assert.equal(await all.count(), 1);
}

async function recovers() {
  await shows(editor.status, SERVING);
  await editor.run("Notifications: Clear All Notifications");
  await editor.goTo("price.py", 9, 6);
  await editor.hover("2 callers");
}

test("a crashed server gives one message, and a restart recovers", async () => {
  await editor.goTo("price.py", 1, 1);
  process.kill(await processOf(bundled), "SIGKILL");
  await failsWith(/codegraph-ls stopped unexpectedly \(SIGKILL\)/);
  await editor.page.locator(".notifications-center").getByRole("button", { name: "Restart" }).click();
  await recovers();
});

test("a missing server gives one message, and is then found on the PATH", async () => {
  fs.rmSync(bundled);
  await editor.run("Codegraph: Restart Server");
  await failsWith(/not on the PATH. Install it with \.\/dev install/);

  fs.mkdirSync(path.dirname(onPath));
  fs.symlinkSync(CODEGRAPH_LS, onPath);
  await editor.run("Codegraph: Restart Server");
  await recovers();
  await processOf(onPath);
});

test("a setting that names no working server gives one message", async () => {
  setInWorkspace({ "codegraph.serverPath": "absent" });
  await failsWith(/serverPath names no program: .*absent/);
  await editor.run("Notifications: Clear All Notifications");

  write(`${TEST_PROJECT}/broken`, "#!/bin/sh\nexit 127\n", { mode: 0o755 });
  setInWorkspace({ "codegraph.serverPath": "broken" });
  await failsWith(/broken stopped unexpectedly \(exit status 127\)/);

  setInWorkspace({});
  await recovers();
});
