/** @import { Manifest, Version2 } from "./hosts.js" */
import { Advisor } from "./advisor.js";
import { AGENT, commandText, DELEGATION, mcpServer, mustAsk, NAME, toolName } from "./catalog.js";

/** How the output of a shell ends when it has been cut. */
const SAVED_OUTPUT = /full output saved to ([^\n]+)\]$/;

/** @param {Version2.Context} host */
export async function setUpVersion2(host) {
  const { directory, project } = host.location;
  const root = project.directory === "/" ? directory : project.directory;
  const advisor = await new Advisor({ directory, root }, host.options).start();
  if (advisor.manifest) {
    await register(host, advisor, advisor.manifest);
    await askBeforeWriting(host, advisor.options.executable, advisor.manifest);
  }

  await host.session.hook("context", async ({ sessionID, system }) => {
    const text = await advisor.system(sessionID);
    if (text) system.push({ type: "text", text });
  });

  await host.session.hook("compaction", async ({ sessionID, system }) => {
    const text = await advisor.compaction(sessionID);
    if (text) system.push({ type: "text", text });
  });

  await host.session.hook("prompt", async ({ sessionID, prompt }) => {
    const text = await advisor.message(sessionID, prompt.text);
    if (text) prompt.text += `\n\n${text}`;
  });

  await host.tool.hook("execute.after", async (event) => {
    if (event.status !== "completed") return;
    const { content = [], metadata, output } = event.result;
    const printed = output?.output;
    const text = await advisor.afterTool(event.sessionID, {
      tool: event.tool,
      input: event.input,
      output: printed,
      outputPath: metadata?.truncated ? SAVED_OUTPUT.exec(printed ?? "")?.[1] : undefined,
      exitCode: metadata?.exit,
    });
    if (!text) return;
    const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
    event.result = { ...event.result, content: [...parts, { type: "text", text }] };
  });

  return () => advisor.close();
}

/**
 * The host applies the user's agents, commands and permissions after these, so theirs win.
 * @param {Version2.Context} host
 * @param {Advisor} advisor
 * @param {Manifest} manifest
 */
async function register(host, advisor, manifest) {
  await host.mcp.transform((servers) => {
    // In code mode the model would get each result's JSON, and not its shorter text.
    const server = { ...mcpServer(advisor.options.executable), codemode: false };
    if (!servers.get(NAME)) servers.set(NAME, server);
  });

  await host.agent.transform((agents) => {
    agents.update(NAME, (agent) => {
      Object.assign(agent, { description: AGENT.description, system: AGENT.prompt, mode: "all" });
      agent.permissions.push({ action: "edit", resource: "*", effect: "deny" });
    });
    const allowed = manifest.tools
      .filter((tool) => !mustAsk(tool))
      .map((tool) => ({ action: toolName(tool), resource: "*", effect: "allow" }));
    for (const { id } of agents.list().filter((agent) => !agent.hidden)) {
      agents.update(id, (agent) => agent.permissions.push(...allowed));
    }
  });

  await host.skill.transform((skills) => {
    for (const { name, description, path, text } of manifest.skills) {
      if (!skills.get(name)) skills.add({ id: name, name, description, path, content: text });
    }
  });

  await host.command.transform((commands) => {
    for (const { name, description } of advisor.commands) {
      commands.add({
        name,
        description,
        async execute({ sessionID, prompt, delivery }) {
          const text = commandText(name, prompt.text);
          await host.session.prompt({ ...prompt, sessionID, delivery, text });
        },
      });
    }
  });
}

/**
 * The host allows all by default. A hook, unlike a rule, also reaches the user's own agents.
 * @param {Version2.Context} host
 * @param {string} executable
 * @param {Manifest} manifest
 */
async function askBeforeWriting(host, executable, manifest) {
  const writers = manifest.tools.filter(mustAsk).map(toolName);
  /** @param {string} line */
  const delegates = (line) =>
    (line.includes("codegraph-ls") || line.includes(executable)) &&
    line.includes(` ${DELEGATION} `);

  await host.permission.hook("evaluate", async (request) => {
    const { action, resources, effect } = request;
    const isGuarded = writers.includes(action) || (action === "shell" && resources.some(delegates));
    if (effect !== "allow" || !isGuarded) return;
    const { data: agents } = await host.agent.list();
    const rules = agents.find(({ id }) => id === request.agent)?.permissions ?? [];
    const allowances = rules.filter((rule) => rule.effect === "allow");
    const isUsersWill = allowances.some((rule) =>
      action === "shell"
        ? rule.action === action && rule.resource.includes(DELEGATION)
        : rule.action === action || rule.action === `${NAME}_*`,
    );
    if (!isUsersWill) request.effect = "ask";
  });
}
