/* agent_manifest.c: the method agentManifest: what a plugin registers with its host. */
#include "api/method.h"
#include "assist/agent/events.h"
#include "assist/sessions/skills.h"

static void write_extensions(strbuf *out)
{
    in_array(out, "extensions")
        for (uint32_t i = 0; i < language_count(); i++)
            if (!languages[i]->is_manifest && languages[i]->extensions)
                for (slice rest = slice_of(languages[i]->extensions), each;
                     slice_next(&rest, ' ', &each);)
                    jw_slice(out, NULL, each);
}

static void write_tools(strbuf *out)
{
    in_array(out, "tools")
        for (const method *const *each = api_methods; *each; each++) {
            json_object *description = method_description(*each);
            if (!member_bool(description, "forHosts")) {
                char *name = api_spell(api_name(*each), SPELLING_SNAKE);
                jw_object(out, NULL);
                jw_string(out, "name", name);
                jw_bool(out, "writesWorktree", member_bool(description, "writesWorktree"));
                jw_bool(out, "destructive", member_bool(description, "destructive"));
                jw_end_object(out);
                free(name);
            }
        }
}

static cg_status write_skill(request *rq, const char *folder, const skill *each)
{
    const char *path;
    cg_status status = skill_install(&path, &rq->pool, each, folder, rq->err);
    jw_object(rq->out, NULL);
    jw_string(rq->out, "name",
              arena_format(&rq->pool, SKILL_PREFIX "%.*s", SLICE_ARGS(each->name)));
    jw_slice(rq->out, "description", each->summary);
    jw_slice(rq->out, "text", each->text);
    jw_string(rq->out, "path", path);
    jw_end_object(rq->out);
    return status;
}

static cg_status run(request *rq)
{
    write_extensions(rq->out);
    write_tools(rq->out);
    in_array(rq->out, "commands")
        for (const slash_command *each = slash_commands; each->name; each++)
            in_object(rq->out, NULL) {
                jw_string(rq->out, "name", each->name);
                jw_string(rq->out, "description", each->description);
            }

    char *cache = config_cache_folder(&rq->who.settings->index);
    const char *folder = arena_format(&rq->pool, "%s/skills", cache);
    free(cache);
    jw_string(rq->out, "skillsFolder", folder);
    jw_array(rq->out, "skills");
    cg_status status = CG_OK;
    skill each;
    for (slice rest = skills_all(); status == CG_OK && skill_next(&rest, &each);)
        status = write_skill(rq, folder, &each);
    jw_end_array(rq->out);
    return status;
}

static void render(page *out, json_object *result)
{
    page_heading(out, "Commands");
    show_table(out, member(result, "commands"), {STYLE_NAME, "/{name}"},
               {STYLE_PLAIN, "{description}"});
    show_heading(out, result, "{skills} skills in {skillsFolder}");
    show_heading(out, result, "{tools} tools");
}

METHOD(agentManifest, NEEDS_NOTHING, run, render);
