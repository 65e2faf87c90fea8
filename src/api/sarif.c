#include "api/sarif.h"

#include <ctype.h>
#include <inttypes.h>

#include "api/blind_spots.h"
#include "api/line_hash.h"
#include "vcs/worktree.h"

/* GitHub rejects a whole log that has more. */
enum {
    MAX_RESULTS = 25000
};

typedef struct {
    const sarif_log *log;
    strbuf *out;
    arena *pool;
    const char *prefix; /* From the top of the repository to the root: "" or "services/web/". */
    file_id hashed;     /* The file that `hashes` are of. */
    line_hash_vec hashes;
} writer;

void sarif_add(sarif_log *self, sarif_result result)
{
    result.message = arena_strdup(&self->rq->pool, slice_of(result.message));
    vec_push(&self->results, result);
}

void sarif_add_finding(sarif_log *self, const finding *found)
{
    sarif_add(self, (sarif_result){found->rule->id, found->severity, found->message, found->sink,
                                   found->flow, found->flow_len, found->fingerprint, NULL});
}

void sarif_notify(sarif_log *self, const char *message)
{
    vec_push(&self->notifications, arena_strdup(&self->rq->pool, slice_of(message)));
}

/* In a SARIF message {0} is a placeholder and [text](target) a link, and a name may hold either. */
static void write_message(strbuf *out, const char *key, const char *text)
{
    bool has_link = strstr(text, "](");
    strbuf escaped = {0};
    for (const char *c = text; *c; c++) {
        if (strchr("{}", *c))
            strbuf_putc(&escaped, *c);
        else if (has_link && strchr("[]\\", *c))
            strbuf_putc(&escaped, '\\');
        strbuf_putc(&escaped, *c);
    }
    jw_object(out, key);
    jw_slice(out, "text", strbuf_slice(&escaped));
    jw_end_object(out);
    strbuf_free(&escaped);
}

static void write_rule(writer *self, sarif_rule rule)
{
    strbuf *out = self->out;
    jw_object(out, NULL);
    jw_string(out, "id", rule.id);
    write_message(out, "shortDescription", rule.title);
    write_message(out, "fullDescription", rule.description);
    write_message(out, "help", rule.advice);
    if (rule.cwe) {
        jw_object(out, "properties");
        jw_array(out, "tags");
        jw_string(out, NULL, "security");
        jw_string(out, NULL, arena_format(self->pool, "external/cwe/cwe-%d", rule.cwe));
        jw_end_array(out);
        jw_string(out, "security-severity", rule.score);
        jw_end_object(out);
    }
    jw_end_object(out);
}

static void write_tool(writer *self)
{
    strbuf *out = self->out;
    jw_object(out, "tool");
    jw_object(out, "driver");
    jw_string(out, "name", PACKAGE_NAME);
    jw_string(out, "version", PACKAGE_VERSION);
    jw_array(out, "rules");
    for (const taint_rule *rule = taint_rules; rule < taint_rules + TAINT_RULE_COUNT; rule++) {
        const char *description =
            arena_format(self->pool, "Untrusted data reaches %s.", rule->sink);
        write_rule(self, (sarif_rule){rule->id, rule->title, description, rule->advice, rule->cwe,
                                      rule->score});
    }
    for (size_t i = 0; i < self->log->rule_count; i++)
        write_rule(self, self->log->rules[i]);
    jw_end_array(out);
    jw_end_object(out);
    jw_end_object(out);
}

static void write_uri(writer *self, const char *relative)
{
    char *path = cg_format("%s%s", self->prefix, relative);
    strbuf uri = {0};
    for (const unsigned char *c = (const unsigned char *)path; *c; c++)
        strbuf_printf(&uri, isalnum(*c) || strchr("/-._~", *c) ? "%c" : "%%%02X", *c);
    jw_slice(self->out, "uri", strbuf_slice(&uri));
    strbuf_free(&uri);
    free(path);
}

static void write_range(writer *self, const char *key, const char *path, position start,
                        position end)
{
    strbuf *out = self->out;
    jw_object(out, key);
    jw_object(out, "physicalLocation");
    jw_object(out, "artifactLocation");
    write_uri(self, path);
    jw_end_object(out);
    jw_object(out, "region");
    jw_int(out, "startLine", start.line + 1);
    jw_int(out, "startColumn", start.column + 1);
    jw_int(out, "endLine", end.line + 1);
    jw_int(out, "endColumn", end.column + 1);
    jw_end_object(out);
    jw_end_object(out);
    jw_end_object(out);
}

static void write_location(writer *self, const char *key, flow_step step)
{
    const line_map *lines = &graph_facts(self->log->graph, step.file)->lines;
    write_range(self, key, graph_path(self->log->graph, step.file),
                lines_position(lines, step.where.start, COLUMNS_CODE_POINTS),
                lines_position(lines, step.where.end, COLUMNS_CODE_POINTS));
}

static void write_flow(writer *self, const sarif_result *result)
{
    strbuf *out = self->out;
    jw_array(out, "codeFlows");
    jw_object(out, NULL);
    jw_array(out, "threadFlows");
    jw_object(out, NULL);
    jw_array(out, "locations");
    for (uint32_t i = 0; i < result->flow_len; i++) {
        jw_object(out, NULL);
        write_location(self, "location", result->flow[i]);
        jw_end_object(out);
    }
    jw_end_array(out);
    jw_end_object(out);
    jw_end_array(out);
    jw_end_object(out);
    jw_end_array(out);
}

static void write_fingerprints(writer *self, const sarif_result *result)
{
    text_source texts = self->log->texts;
    if (self->hashed != result->place.file) {
        self->hashed = result->place.file;
        line_hashes_of(&self->hashes, texts.text_of(texts.context, self->hashed));
    }
    /* A file that has changed meanwhile has no text, and the method will run again. */
    uint32_t line = MIN(flow_step_line(self->log->graph, result->place), self->hashes.len);
    line_hash at = self->hashes.items[line - 1];
    jw_object(self->out, "partialFingerprints");
    jw_string(self->out, "primaryLocationLineHash",
              arena_format(self->pool, "%" PRIx64 ":%u", at.hash, at.occurrence));
    if (result->fingerprint)
        jw_string(self->out, "codegraph/v1",
                  arena_format(self->pool, "%016" PRIx64, result->fingerprint));
    jw_end_object(self->out);
}

/* It has no line to hash, so its message tells it from the file's other results. */
static void write_file_fingerprint(writer *self, const sarif_result *result)
{
    jw_object(self->out, "partialFingerprints");
    jw_string(self->out, "primaryLocationLineHash",
              arena_format(self->pool, "%" PRIx64 ":1", hash_text(slice_of(result->message))));
    jw_end_object(self->out);
}

static void write_result(writer *self, const sarif_result *result)
{
    strbuf *out = self->out;
    jw_object(out, NULL);
    jw_string(out, "ruleId", result->rule);
    jw_string(out, "level", finding_severity_name(result->level));
    write_message(out, "message", result->message);
    jw_array(out, "locations");
    if (result->path)
        write_range(self, NULL, result->path, (position){0}, (position){0});
    else
        write_location(self, NULL, result->place);
    jw_end_array(out);
    if (result->flow_len)
        write_flow(self, result);
    if (result->path)
        write_file_fingerprint(self, result);
    else
        write_fingerprints(self, result);
    jw_end_object(out);
}

static void write_invocation(writer *self)
{
    strbuf *out = self->out;
    jw_array(out, "invocations");
    jw_object(out, NULL);
    jw_bool(out, "executionSuccessful", true);
    jw_array(out, "toolExecutionNotifications");
    vec_each(message, &self->log->notifications) {
        jw_object(out, NULL);
        jw_string(out, "level", "warning");
        write_message(out, "message", *message);
        jw_end_object(out);
    }
    jw_end_array(out);
    jw_end_object(out);
    jw_end_array(out);
}

/* Keeps the most severe, in their order. */
static void drop_excess(sarif_log *self)
{
    uint32_t room[FINDING_NOTE + 1] = {0}, left = MAX_RESULTS, kept = 0;
    vec_each(result, &self->results)
        room[result->level]++;
    for (finding_severity level = FINDING_ERROR; level <= FINDING_NOTE; level++) {
        room[level] = MIN(room[level], left);
        left -= room[level];
    }
    vec_each(result, &self->results) {
        if (room[result->level]) {
            room[result->level]--;
            self->results.items[kept++] = *result;
        }
    }
    sarif_notify(self,
                 arena_format(&self->rq->pool, "Only the %u most severe of %u results are listed.",
                              kept, self->results.len));
    self->results.len = kept;
}

static const char *prefix_in_repository(arena *pool, const char *root)
{
    worktree git;
    return worktree_around(&git, pool, root) ? worktree_prefix(&git, pool, root) : "";
}

static void notify_of_blind_spots(sarif_log *self)
{
    arena *pool = &self->rq->pool;
    for (blind_kind kind = 0; kind < BLIND_KIND_COUNT; kind++) {
        const blind_spot *spot = &self->rq->unseen.kinds[kind];
        if (spot->count)
            sarif_notify(self,
                         arena_format(pool, "Not seen: %s.", blind_spot_message(pool, kind, spot)));
    }
}

void sarif_finish(sarif_log *self)
{
    notify_of_blind_spots(self);
    if (self->results.len > MAX_RESULTS)
        drop_excess(self);
    request *rq = self->rq;
    strbuf *out = rq->out;
    writer to = {.log = self,
                 .out = out,
                 .pool = &rq->pool,
                 .prefix = prefix_in_repository(&rq->pool, workspace_root(rq->base))};
    jw_object(out, "sarif");
    jw_string(out, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    jw_string(out, "version", "2.1.0");
    jw_array(out, "runs");
    jw_object(out, NULL);
    write_tool(&to);
    write_invocation(&to);
    jw_string(out, "columnKind", "unicodeCodePoints");
    jw_array(out, "results");
    vec_each(result, &self->results)
        write_result(&to, result);
    jw_end_array(out);
    jw_end_object(out);
    jw_end_array(out);
    jw_end_object(out);

    vec_free(&to.hashes);
    vec_free(&self->results);
    vec_free(&self->notifications);
}
