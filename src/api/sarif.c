#include "api/sarif.h"

#include <ctype.h>
#include <inttypes.h>

#include "api/line_hash.h"
#include "api/results.h"

/* GitHub rejects a whole log that has more results than this. */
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

sarif_result *sarif_add_message(sarif_log *self, const char *rule, finding_severity level,
                                const char *message)
{
    pool_push(&self->rq->pool, &self->results, (sarif_result){rule, level, .message = message});
    return &vec_last(&self->results);
}

void sarif_add_finding(sarif_log *self, const finding *found)
{
    pool_push(&self->rq->pool, &self->results,
              (sarif_result){found->rule->id, found->severity, found->message, found->sink,
                             found->flow, found->flow_len, found->fingerprint, NULL});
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
    in_object(out, key)
        jw_slice(out, "text", strbuf_slice(&escaped));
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
    if (rule.cwe)
        in_object(out, "properties") {
            in_array(out, "tags") {
                jw_string(out, NULL, "security");
                jw_string(out, NULL, arena_format(self->pool, "external/cwe/cwe-%d", rule.cwe));
            }
            jw_string(out, "security-severity", rule.score);
        }
    jw_end_object(out);
}

static void write_driver(writer *self)
{
    jw_string(self->out, "name", PACKAGE_NAME);
    jw_string(self->out, "version", PACKAGE_VERSION);
    in_array(self->out, "rules") {
        for (const taint_rule *rule = taint_rules; rule < taint_rules + TAINT_RULE_COUNT; rule++) {
            const char *about = arena_format(self->pool, "Untrusted data reaches %s.", rule->sink);
            write_rule(self, (sarif_rule){rule->id, rule->title, about, rule->advice, rule->cwe,
                                          rule->score});
        }
        for (size_t i = 0; i < self->log->rule_count; i++)
            write_rule(self, self->log->rules[i]);
    }
}

static const char *uri_of(writer *self, const char *relative)
{
    strbuf uri = {0};
    for (const char *c = arena_format(self->pool, "%s%s", self->prefix, relative); *c; c++)
        strbuf_printf(&uri, isalnum((uint8_t)*c) || strchr("/-._~", *c) ? "%c" : "%%%02X",
                      (uint8_t)*c);
    return pool_take(self->pool, &uri);
}

static void write_range(writer *self, const char *key, const char *path, position start,
                        position end)
{
    strbuf *out = self->out;
    in_object(out, key)
        in_object(out, "physicalLocation") {
            in_object(out, "artifactLocation")
                jw_string(out, "uri", uri_of(self, path));
            in_object(out, "region") {
                jw_int(out, "startLine", start.line + 1);
                jw_int(out, "startColumn", start.column + 1);
                jw_int(out, "endLine", end.line + 1);
                jw_int(out, "endColumn", end.column + 1);
            }
        }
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
    VEC(const flow_step) steps = {result->flow, result->flow_len, result->flow_len};
    in_array(out, "codeFlows")
        in_object(out, NULL)
            in_array(out, "threadFlows")
                in_object(out, NULL)
                    write_each(step, out, "locations", &steps)
                        write_location(self, "location", *step);
}

/* A result about a whole file has no line to hash, so its message is hashed instead. */
static line_hash line_hash_of(writer *self, const sarif_result *result)
{
    if (result->path)
        return (line_hash){hash_text(slice_of(result->message)), 1};
    text_source texts = self->log->texts;
    if (self->hashed != result->place.file) {
        self->hashed = result->place.file;
        line_hashes_of(&self->hashes, texts.text_of(texts.context, self->hashed));
    }
    /* A file that has changed meanwhile has no text, and the method will run again. */
    uint32_t line = MIN(flow_step_line(self->log->graph, result->place), self->hashes.len);
    return self->hashes.items[line - 1];
}

static void write_result(writer *self, const sarif_result *result)
{
    strbuf *out = self->out;
    jw_string(out, "ruleId", result->rule);
    jw_string(out, "level", finding_severity_name(result->level));
    write_message(out, "message", result->message);
    in_array(out, "locations") {
        if (result->path)
            write_range(self, NULL, result->path, (position){0}, (position){0});
        else
            write_location(self, NULL, result->place);
    }
    if (result->flow_len)
        write_flow(self, result);
    line_hash at = line_hash_of(self, result);
    in_object(out, "partialFingerprints") {
        jw_string(out, "primaryLocationLineHash",
                  arena_format(self->pool, "%" PRIx64 ":%u", at.hash, at.occurrence));
        if (result->fingerprint)
            jw_string(out, "codegraph/v1",
                      arena_format(self->pool, "%016" PRIx64, result->fingerprint));
    }
}

static void write_run(writer *self)
{
    strbuf *out = self->out;
    in_object(out, "tool")
        in_object(out, "driver")
            write_driver(self);
    in_array(out, "invocations")
        in_object(out, NULL) {
            jw_bool(out, "executionSuccessful", true);
            write_each(message, out, "toolExecutionNotifications", &self->log->notifications) {
                jw_string(out, "level", "warning");
                write_message(out, "message", *message);
            }
        }
    jw_string(out, "columnKind", "unicodeCodePoints");
    write_each(result, out, "results", &self->log->results)
        write_result(self, result);
}

/* Keeps the MAX_RESULTS most severe results, in their order. */
static void limit_results(sarif_log *self)
{
    uint32_t room[FINDING_NOTE + 1] = {0}, left = MAX_RESULTS;
    vec_each(result, &self->results)
        room[result->level]++;
    for (finding_severity level = FINDING_ERROR; level <= FINDING_NOTE; level++) {
        room[level] = MIN(room[level], left);
        left -= room[level];
    }
    pool_push_format(&self->rq->pool, &self->notifications,
                     "Only the %d most severe of %u results are listed.", MAX_RESULTS,
                     self->results.len);
    vec_keep(result, &self->results, room[result->level] && room[result->level]--);
}

void sarif_finish(sarif_log *self)
{
    request *rq = self->rq;
    for (blind_kind kind = 0; kind < BLIND_KIND_COUNT; kind++)
        if (rq->unseen.kinds[kind].count)
            pool_push_format(&rq->pool, &self->notifications, "Not seen: %s.",
                             blind_spot_message(&rq->pool, kind, &rq->unseen.kinds[kind]));
    if (self->results.len > MAX_RESULTS)
        limit_results(self);
    worktree git;
    const char *root = workspace_root(rq->base);
    writer to = {self, rq->out, &rq->pool, .prefix = ""};
    if (worktree_around(&git, &rq->pool, root))
        to.prefix = worktree_prefix(&git, &rq->pool, root);
    in_object(rq->out, "sarif") {
        jw_string(rq->out, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
        jw_string(rq->out, "version", "2.1.0");
        in_array(rq->out, "runs")
            in_object(rq->out, NULL)
                write_run(&to);
    }
    vec_free(&to.hashes);
}
