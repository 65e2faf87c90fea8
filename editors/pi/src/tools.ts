// The server's tools as Pi's, each drawn as one line and the start of its answer.
import { stripVTControlCharacters } from "node:util";
import type { ExtensionAPI, ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Tool } from "@earendil-works/pi-mcp";
import { type Component, Text, truncateToWidth } from "@earendil-works/pi-tui";
import { type Server, textOf } from "./server.ts";

const COLLAPSED_LINES = 3;

/** Long lines are cut, where `Text` would wrap them. */
function clipped(lines: string[]): Component {
  return {
    render: (width) => lines.map((line) => truncateToWidth(line.replaceAll("\t", "  "), width, "…")),
    invalidate() {},
  };
}

/** For example `discount limit=5`: what is required needs no name. */
function describeInput(tool: Tool, input: unknown): string {
  const [main] = (tool.inputSchema.required ?? []) as string[];
  const words = Object.entries(input ?? {}).map(([key, value]) =>
    key === main ? String(value) : `${key}=${JSON.stringify(value)}`,
  );
  return stripVTControlCharacters(words.join(" ")).replace(/\p{Cc}/gu, " ");
}

function writes(input: unknown): boolean {
  return Boolean((input as { write?: unknown } | undefined)?.write);
}

/** Pi asks before no tool, so one that rewrites the project asks for itself. */
async function isAllowed(context: ExtensionContext, name: string, what: string): Promise<boolean> {
  return context.hasUI && context.ui.confirm(`Let ${name} change files?`, what);
}

export function registerTool(pi: ExtensionAPI, server: Server, tool: Tool): void {
  const name = `codegraph_${tool.name}`;
  pi.registerTool({
    name,
    label: name,
    description: tool.description ?? "",
    parameters: tool.inputSchema as ToolDefinition["parameters"],
    annotations: tool.annotations,

    async execute(_id, input, signal, _onUpdate, context) {
      if (writes(input) && !(await isAllowed(context, name, describeInput(tool, input))))
        throw new Error("The user has not allowed this. Without `write` it gives the diff.");
      const result = await server.call(tool.name, input as Record<string, unknown>, signal);
      if (result.isError) throw new Error(textOf(result));
      return { content: [{ type: "text", text: textOf(result) }], details: undefined };
    },

    renderCall(input, theme) {
      const title = theme.fg("toolTitle", theme.bold(name));
      return clipped([`${title} ${theme.fg("accent", describeInput(tool, input))}`]);
    },

    renderResult(result, { expanded }, theme, context) {
      const lines = stripVTControlCharacters(textOf(result))
        .trimEnd()
        .split("\n")
        .map((line) => theme.fg(context.isError ? "error" : "toolOutput", line));
      const hidden = lines.length - COLLAPSED_LINES;
      if (expanded || hidden <= 1) return new Text(lines.join("\n"), 0, 0);
      const hint = context.keyHint("app.tools.expand", "to expand");
      const more = `${theme.fg("muted", `… ${hidden} more lines,`)} ${hint}`;
      return clipped([...lines.slice(0, COLLAPSED_LINES), more]);
    },
  });
}
