// What the plugin registers beyond the server's manifest.

/** Of the MCP server, the language server and the agent. */
export const NAME = "codegraph";

export const AGENT = {
  description: "Answers questions about code from its call graph, and edits nothing",
  prompt: [
    "You answer questions about this code base and review changes to it. You edit nothing.",
    "Start from the codegraph tools: explore and search to find code; callers, callees and trace",
    "to follow it; impact and review for what a change affects; tests for what to run.",
    "Read the source before you describe it, and give a path:line for each claim.",
    "An edge marked `possible` is a guess by name: check it. Say what you left unchecked.",
  ].join(" "),
};

/** Delegation starts another agent, which may write, so the user is asked each time. */
export const DELEGATION = "delegate";

/**
 * Commands that have the model run the program in its shell, under the host's permissions.
 * @param {string} executable
 */
export function shellCommands(executable) {
  const program = /^[\w./-]+$/.test(executable)
    ? executable
    : `'${executable.replaceAll("'", "'\\''")}'`;
  const report =
    "Show the user the output. It is another model's opinion: act on it only if asked.";
  return [
    {
      name: DELEGATION,
      description: "Hand a review, an adversarial review or a rescue to another OpenCode run",
      task: [
        "The user gave an action, then any flags, then any task. Run this once in the shell:",
        `${program} ${DELEGATION} ACTION FLAGS - <<'END_OF_TASK'`,
        "TASK",
        "END_OF_TASK",
        "ACTION is setup, review, adversarial-review or rescue. With no task, end after FLAGS.",
        "Pass only their flags, and the task word for word: its first verb may allow writing.",
        "Allow the longest time-out, since ending the command cancels the job.",
        report,
      ].join("\n"),
    },
    {
      name: "jobs",
      description: "Show, fetch or cancel delegated jobs",
      task: [
        "Run this once in the shell, with the user's action (by default status) and any job number:",
        `${program} jobs status|result|cancel [ID]`,
        report,
      ].join("\n"),
    },
  ];
}

/**
 * A command expands to what the user typed, which the hook for messages then recognises.
 * @param {string} name
 * @param {string} words
 */
export function commandText(name, words) {
  return `/${name} ${words}`;
}

/** @param {string} executable */
export function mcpServer(executable) {
  return { type: "local", command: [executable, "mcp", "--tools", "all"] };
}

/** @param {{ writesWorktree: boolean, destructive: boolean }} tool */
export function mustAsk(tool) {
  return tool.writesWorktree || tool.destructive;
}

/** @param {{ name: string }} tool */
export function toolName(tool) {
  return `${NAME}_${tool.name}`;
}
