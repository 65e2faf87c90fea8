/* manifest.c: the method agentManifest: what a plugin registers with its host. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "api/agent/commands.h"
#include "assist/sessions/skills.h"
#include "lang/language.h"
#include "system/file.h"
#include "system/folder.h"

static void write_extensions(strbuf *out)
{
    jw_array(out, "extensions");
    for (uint32_t i = 0; i < language_count(); i++) {
        if (languages[i]->is_manifest || !languages[i]->extensions)
            continue;
        slice rest = slice_of(languages[i]->extensions);
        for (slice extension; slice_next(&rest, ' ', &extension);)
            jw_slice(out, NULL, extension);
    }
    jw_end_array(out);
}

static void write_tools(strbuf *out)
{
    jw_array(out, "tools");
    for (const method *const *each = api_methods; *each; each++) {
        json_object *description = api_describe(*each);
        if (!member_bool(description, "forHosts")) {
            char *name = api_spell(api_name(*each), SPELLING_SNAKE);
            jw_object(out, NULL);
            jw_string(out, "name", name);
            jw_bool(out, "writesWorktree", member_bool(description, "writesWorktree"));
            jw_bool(out, "destructive", member_bool(description, "destructive"));
            jw_end_object(out);
            free(name);
        }
        json_object_put(description);
    }
    jw_end_array(out);
}

static void write_commands(strbuf *out)
{
    jw_array(out, "commands");
    for (const slash_command *each = slash_commands; each->name; each++) {
        jw_object(out, NULL);
        jw_string(out, "name", each->name);
        jw_string(out, "description", each->description);
        jw_end_object(out);
    }
    jw_end_array(out);
}

/* By a rename, since another host may be reading it. */
static cg_status replace_file(request *rq, const char *path, const char *content)
{
    char *draft = arena_format(&rq->pool, "%s.XXXXXX", path);
    int fd = mkstemp(draft);
    bool is_written = fd >= 0 && dprintf(fd, "%s", content) >= 0;
    if (fd >= 0 && close(fd) == 0 && is_written && rename(draft, path) == 0)
        return CG_OK;
    cg_status status = cg_fail(rq->err, CG_EIO, "cannot write %s: %s", path, strerror(errno));
    unlink(draft);
    return status;
}

/* Hosts read skills from files only, each a NAME/SKILL.md. */
static cg_status write_skill(request *rq, const char *skills_folder, const skill *each)
{
    arena *pool = &rq->pool;
    const char *name = arena_format(pool, SKILL_PREFIX "%.*s", SLICE_ARGS(each->name)),
               *folder = arena_format(pool, "%s/%s", skills_folder, name),
               *path = arena_format(pool, "%s/SKILL.md", folder),
               *content = arena_format(pool, "---\nname: %s\ndescription: >-\n  %.*s\n---\n%.*s",
                                       name, SLICE_ARGS(each->summary), SLICE_ARGS(each->text));
    jw_object(rq->out, NULL);
    jw_string(rq->out, "name", name);
    jw_slice(rq->out, "description", each->summary);
    jw_slice(rq->out, "text", each->text);
    jw_string(rq->out, "path", path);
    jw_end_object(rq->out);

    strbuf present = {0};
    bool is_current = file_read(&present, path, strlen(content), NULL) == CG_OK &&
                      slice_is(strbuf_slice(&present), content);
    strbuf_free(&present);
    if (is_current)
        return CG_OK;
    cg_status status = folder_make(folder, rq->err);
    return status == CG_OK ? replace_file(rq, path, content) : status;
}

static cg_status run(request *rq)
{
    write_extensions(rq->out);
    write_tools(rq->out);
    write_commands(rq->out);

    char *cache = config_cache_folder(rq->client->settings);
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
    each_item(each, member(result, "commands")) {
        page_cell(out, STYLE_NAME, "/%s", member_text(each, "name"));
        page_cell(out, STYLE_PLAIN, "%s", member_text(each, "description"));
        page_end_row(out);
    }
    page_heading(out, "%zu skills in %s", item_count(member(result, "skills")),
                 member_text(result, "skillsFolder"));
    page_heading(out, "%zu tools", item_count(member(result, "tools")));
}

METHOD(agentManifest, NEEDS_NOTHING, run, render);
