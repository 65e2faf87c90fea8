// VS Code in a browser, by the keys and clicks of a user.
"use strict";
const { execFileSync } = require("node:child_process");
const { setTimeout: sleep } = require("node:timers/promises");
const { chromium } = require("playwright-core");

// Only there to end a test that hangs.
const TIMEOUT_MS = Number(process.env.TEST_TIMEOUT_MS ?? 120_000);

/** Runs `attempt` until it no longer throws. */
async function eventually(attempt) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(200);
    }
  }
}

/** For what may never come of one try, as a hover that was asked for too early. */
const SOON = { timeout: 10_000 };

class Workbench {
  static async open(address, folder) {
    const browser = await chromium.launch({
      executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
      args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    const page = await browser.newPage({ viewport: { width: 1400, height: 860 } });
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.goto(`${address}/?folder=${encodeURIComponent(folder)}`);
    await page.locator(".explorer-item").first().waitFor();
    return new Workbench(browser, page);
  }

  constructor(browser, page) {
    this.browser = browser;
    this.page = page;
    this.code = page.locator(".editor-group-container").first();
    this.beside = page.locator(".editor-group-container").nth(1);
    this.graph = page.frameLocator("iframe.webview").frameLocator("#active-frame");
    this.status = page.locator(".statusbar-item", { hasText: "Codegraph:" });
    this.peek = page.locator(".peekview-widget");
    this.messages = page.locator(".notifications-toasts .notification-list-item-message");
  }

  /** Types into the quick input, and takes the row that has `label`. */
  async pick(typed, label) {
    const input = this.page.locator(".quick-input-widget");
    const row = input.locator(".monaco-list-row").getByText(label, { exact: true }).first();
    let tries = 0;
    await eventually(async () => {
      // One that stays open keeps the list that it opened with.
      if (tries++) await this.press("Escape");
      await this.press("F1");
      await input.locator("input[type=text]").fill(typed, SOON);
      await row.waitFor(SOON);
    });
    await row.click(); // Only once: a command may toggle.
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  run(command) {
    return this.pick(`>${command}`, command);
  }

  /** Opens a file in the first group, with the cursor at a line and column. */
  async goTo(name, line, column) {
    await this.press("Control+1");
    await this.pick(`${name}:${line}:${column}`, name);
    await this.cursorIsAt(name, line, column);
  }

  /** The column is as the status bar counts it, in characters. */
  async cursorIsAt(name, line, column) {
    await this.code.locator(".tab.active", { hasText: name }).waitFor();
    await this.page.locator(".statusbar").getByText(`Ln ${line}, Col ${column}`, { exact: true }).waitFor();
  }

  /** The text of the hover at the cursor, once `wanted` shows in it. */
  hover(wanted) {
    const hover = this.code.locator(".monaco-hover:visible", { hasText: wanted });
    return eventually(async () => {
      await this.press("Escape", "Control+k", "Control+i");
      await hover.waitFor(SOON);
      return hover;
    });
  }

  row(label) {
    return this.page.locator(".sidebar .monaco-list-row", { hasText: label });
  }

  node(name) {
    return this.graph.locator(".node").filter({ has: this.graph.getByText(name, { exact: true }) });
  }

  async problems() {
    await this.run("Problems: Focus on Problems View");
    return this.page.locator(".markers-panel");
  }

  async tidy() {
    await this.press("Escape");
    await this.run("View: Close All Editors");
  }
}

/** Waits until the text of what `locator` finds matches. Editors draw spaces as no-break ones. */
function shows(locator, pattern) {
  return eventually(async () => {
    const text = (await locator.allInnerTexts()).join("\n").replaceAll("\u00a0", " ");
    if (!pattern.test(text)) throw new Error(`${pattern} is not in:\n${text}`);
    return text;
  });
}

module.exports = { Workbench, eventually, shows, SOON };
