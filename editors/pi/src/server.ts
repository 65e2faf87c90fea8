// One session's `codegraph-ls mcp`. If it dies, the next call starts another.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type CallToolResult, McpClient, StdioTransport, type Tool } from "@earendil-works/pi-mcp";
import { cannotRun, tell } from "./notice.ts";
import type { Settings } from "./settings.ts";

export function textOf(result: Pick<CallToolResult, "content">): string {
  return result.content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

export class Server {
  #connection?: { client: McpClient; ready: Promise<unknown> };
  #complained = false;
  #stopped = false;

  constructor(
    readonly settings: Settings,
    private readonly context: ExtensionContext,
  ) {}

  async tools(): Promise<Tool[]> {
    const client = await this.#connect();
    return client.listTools({ timeoutMs: this.settings.timeoutMs });
  }

  /** A call by the model. It waits for the first index, since progress renews its time limit. */
  async call(name: string, input: Record<string, unknown>, signal?: AbortSignal) {
    const client = await this.#connect();
    return client.callTool(name, input, { signal, onProgress: () => {} });
  }

  /** A call that the chat can do without: whatever goes wrong, it gives `undefined` in time. */
  async consult(name: string, input: Record<string, unknown>, signal?: AbortSignal) {
    try {
      const client = await this.#connect();
      const result = await client.callTool(name, input, {
        signal,
        timeoutMs: this.settings.timeoutMs,
      });
      if (result.isError) throw new Error(textOf(result));
      return result;
    } catch (error) {
      if (!signal?.aborted) this.complain(error);
      return undefined;
    }
  }

  /** Tells the user of the session's first failure, and of no other. */
  complain(error: unknown): void {
    if (this.#complained || this.#stopped) return;
    this.#complained = true;
    const { message, syscall } = error as NodeJS.ErrnoException;
    const problem = syscall?.startsWith("spawn")
      ? cannotRun(this.settings.executable)
      : `going on without the graph for now (${message}). See /codegraph doctor`;
    tell(this.context, `codegraph: ${problem}`, "warning");
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await this.#connection?.client.close();
  }

  async #connect(): Promise<McpClient> {
    if (this.#stopped) throw new Error("the session has ended");
    if (!this.#connection || this.#connection.client.connectionState === "closed") {
      const { executable: command, tools, timeoutMs: connectTimeoutMs } = this.settings;
      const client = new McpClient({ name: "codegraph-ls-pi", version: "0.1.0", connectTimeoutMs });
      const args = ["mcp", "--tools", tools];
      const ready = client.connect(new StdioTransport({ command, args, cwd: this.context.cwd }));
      this.#connection = { client, ready };
    }
    const { client, ready } = this.#connection;
    await ready;
    return client;
  }
}
