/* tools.c: the list of tools, made from protocol/. A model reads all of it with every prompt, so it
 * leaves out the schemas of results. */
#include "api/api.h"
#include "base/json_writer.h"
#include "server/mcp/server.h"

static void write_tool(strbuf *out, const method *tool, json_object *description)
{
    char *name = api_spell(api_name(tool), SPELLING_SNAKE);
    const char *params = json_object_to_json_string_ext(
        member(description, "params"), JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);
    jw_object(out, NULL);
    jw_string(out, "name", name);
    jw_string(out, "description", member_text(description, "description"));
    jw_raw(out, "inputSchema", slice_of(params));
    jw_object(out, "annotations");
    bool reads = member_bool(description, "readOnly");
    jw_bool(out, "readOnlyHint", reads);
    jw_bool(out, "destructiveHint", !reads && !member_bool(description, "additive"));
    jw_bool(out, "idempotentHint", api_is_repeatable(tool));
    jw_bool(out, "openWorldHint", false);
    jw_end_object(out);
    jw_end_object(out);
    free(name);
}

void mcp_list_tools(mcp_server *self, rpc_call *call)
{
    strbuf out = {0};
    jw_object(&out, NULL);
    jw_array(&out, "tools");
    for (const method *const *each = api_methods; *each; each++) {
        json_object *description = api_describe(*each);
        if (self->options->tools == MCP_TOOLS_ALL ? !member_bool(description, "forHosts")
                                                  : member_bool(description, "core"))
            write_tool(&out, *each, description);
        json_object_put(description);
    }
    jw_end_array(&out);
    jw_end_object(&out);
    rpc_reply(call, strbuf_slice(&out));
    strbuf_free(&out);
}
