/** @import { Manifest, Version1 } from "./hosts.js" */
import { Advisor } from "./advisor.js";
import { AGENT, commandText, DELEGATION, mcpServer, mustAsk, NAME, toolName } from "./catalog.js";

/**
 * @param {Version1.Input} input
 * @param {Record<string, unknown>} [options]
 * @returns {Promise<Version1.Hooks>}
 */
export async function hooksForVersion1({ client, directory, worktree }, options) {
  /** @param {string} message */
  const toast = (message) =>
    void client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
  // Outside git the worktree is "/".
  const root = worktree === "/" ? directory : worktree;
  const advisor = await new Advisor({ directory, root }, options, toast).start();

  return {
    async config(config) {
      if (advisor.manifest) register(config, advisor, advisor.manifest);
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const text = sessionID && (await advisor.system(sessionID));
      if (text) system.push(text);
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const text = await advisor.message(sessionID, typed.map((part) => part.text).join("\n"));
      // Parts are ordered by their ids.
      const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}${NAME}`;
      if (text)
        parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    async "tool.execute.after"({ tool, sessionID, args }, result) {
      const text = await advisor.afterTool(sessionID, {
        tool,
        input: args,
        output: result.output,
        outputPath: result.metadata?.outputPath,
        exitCode: result.metadata?.exit,
      });
      if (text) result.output += `\n\n${text}`;
    },

    async "experimental.session.compacting"({ sessionID }, { context }) {
      const text = await advisor.compaction(sessionID);
      if (text) context.push(text);
    },

    async dispose() {
      advisor.close();
    },
  };
}

/**
 * @param {Version1.Config} config
 * @param {Advisor} advisor
 * @param {Manifest} manifest
 */
function register(config, advisor, manifest) {
  const { executable } = advisor.options;
  if (config.lsp !== false) {
    const server = { command: [executable], extensions: manifest.extensions };
    config.lsp = beneath(config.lsp === true ? {} : config.lsp, { [NAME]: server });
  }
  config.mcp = beneath(config.mcp, { [NAME]: mcpServer(executable) });
  // Choosing the agent's model must not cost it its prompt, or let it edit.
  const theirs = config.agent?.[NAME];
  const permission = beneath(theirs?.permission, { edit: "deny" });
  config.agent = { ...config.agent, [NAME]: { ...AGENT, mode: "all", ...theirs, permission } };
  const commands = advisor.commands.map(({ name, description }) => [
    name,
    { description, template: commandText(name, "$ARGUMENTS") },
  ]);
  config.command = beneath(config.command, Object.fromEntries(commands));
  config.skills = {
    ...config.skills,
    paths: [manifest.skillsFolder, ...(config.skills?.paths ?? [])],
  };

  const tools = manifest.tools.map((tool) => [toolName(tool), mustAsk(tool) ? "ask" : "allow"]);
  const programs = ["codegraph-ls", executable];
  const bash = Object.fromEntries(programs.map((name) => [`*${name}* ${DELEGATION} *`, "ask"]));
  config.permission = beneath(config.permission, { ...Object.fromEntries(tools), bash });
  if (typeof config.permission.bash === "object") {
    config.permission.bash = beneath(config.permission.bash, bash);
  }
}

/**
 * Adds the entries that the user lacks, ahead of theirs: of permissions, the last that matches wins.
 * @template T
 * @param {Record<string, T> | undefined} theirs
 * @param {Record<string, T>} ours
 * @returns {Record<string, T>}
 */
function beneath(theirs, ours) {
  return {
    ...Object.fromEntries(Object.entries(ours).filter(([key]) => theirs?.[key] === undefined)),
    ...theirs,
  };
}
