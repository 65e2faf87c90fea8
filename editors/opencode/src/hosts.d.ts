// The parts of each side's interface that this plugin uses. OpenCode's own type packages install
// half a gigabyte of dependencies; the tests run the real programs instead.

/** The result of `agentManifest`, as protocol/ describes it. */
export interface Manifest {
  extensions: string[];
  tools: { name: string; writesWorktree: boolean; destructive: boolean }[];
  commands: { name: string; description: string }[];
  skillsFolder: string;
  skills: { name: string; description: string; text: string; path: string }[];
}

export interface ToolInput {
  command?: string;
  filePath?: string;
  path?: string;
  patchText?: string;
}

export namespace Version1 {
  interface Input {
    directory: string;
    worktree: string;
    client: {
      tui: { showToast(toast: { body: { message: string; variant: string } }): Promise<unknown> };
    };
  }

  interface Config {
    lsp?: boolean | Record<string, object>;
    mcp?: Record<string, object>;
    agent?: Record<string, { mode?: string; permission?: Record<string, unknown> }>;
    command?: Record<string, object>;
    skills?: { paths?: string[] };
    permission?: Record<string, string | Record<string, string>>;
  }

  interface Part {
    id: string;
    sessionID: string;
    messageID: string;
    type: string;
    text?: string;
    synthetic?: boolean;
  }

  /** It acts by changing `output`. */
  type Hook<Input, Output> = (input: Input, output: Output) => Promise<void>;

  interface Hooks {
    config(config: Config): Promise<void>;
    "experimental.chat.system.transform": Hook<{ sessionID?: string }, { system: string[] }>;
    "chat.message": Hook<{ sessionID: string }, { message: { id: string }; parts: Part[] }>;
    "tool.execute.after": Hook<
      { tool: string; sessionID: string; args: ToolInput },
      { output: string; metadata?: { outputPath?: string; exit?: number | null } }
    >;
    "experimental.session.compacting": Hook<{ sessionID: string }, { context: string[] }>;
    dispose(): Promise<void>;
  }
}

export namespace Version2 {
  interface Text {
    type: string;
    text: string;
  }

  interface Agent {
    id: string;
    hidden: boolean;
    permissions: { action: string; resource: string; effect: string }[];
  }

  interface Prompt {
    sessionID: string;
    prompt: { text: string };
    delivery: string;
  }

  interface ToolResult {
    content?: string | Text[];
    output?: { output?: string };
    metadata?: { truncated?: boolean; exit?: number | null };
  }

  /** A callback acts by changing its event. */
  interface Hooks<Events> {
    hook<Name extends keyof Events>(
      name: Name,
      callback: (event: Events[Name]) => Promise<void>,
    ): Promise<unknown>;
  }

  interface Registry<Editor> {
    transform(edit: (editor: Editor) => void): Promise<unknown>;
  }

  interface Context {
    location: { directory: string; project: { directory: string } };
    options?: Record<string, unknown>;
    session: Hooks<{
      context: { sessionID: string; system: Text[] };
      compaction: { sessionID: string; system: Text[] };
      prompt: Prompt;
    }> & { prompt(input: { sessionID: string; text: string; delivery: string }): Promise<unknown> };
    tool: Hooks<{
      "execute.after": { tool: string; sessionID: string; input: ToolInput } & (
        { status: "completed"; result: ToolResult } | { status: "error" }
      );
    }>;
    permission: Hooks<{
      evaluate: { agent?: string; action: string; resources: string[]; effect: string };
    }>;
    mcp: Registry<{
      get(name: string): object | undefined;
      set(name: string, server: object): void;
    }>;
    skill: Registry<{ get(id: string): object | undefined; add(skill: object): void }>;
    agent: Registry<{ list(): Agent[]; update(id: string, edit: (agent: Agent) => void): void }> & {
      list(): Promise<{ data: Agent[] }>;
    };
    command: Registry<{
      add(command: {
        name: string;
        description: string;
        execute(call: Prompt): Promise<void>;
      }): void;
    }>;
  }
}
