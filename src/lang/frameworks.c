#include "lang/frameworks.h"

#include <stdatomic.h>

#include "base/archive.h"
#include "base/text.h"
#include "lang/common/lower.h"

/* The built-in files, each followed by a NUL, and then one more NUL. */
static const char built_in[] = {
#include "lang/frameworks.inc"
};

static const struct {
    const char *name;
    size_t offset;
} runtime_lists[] = {
    {"collects", offsetof(runtime_rules, collecting)},
    {"wraps", offsetof(runtime_rules, wrapping)},
    {"invokes", offsetof(runtime_rules, invoking)},
    {"relates", offsetof(runtime_rules, relating)},
    {"sends", offsetof(runtime_rules, senders)},
    {"listens", offsetof(runtime_rules, listeners)},
    {"reflects", offsetof(runtime_rules, reflecting)},
    {"imports", offsetof(runtime_rules, importing)},
    {"decorates", offsetof(runtime_rules, plain_decorators)},
    {"for-templates", offsetof(runtime_rules, template_decorators)},
    {"discovers", offsetof(runtime_rules, discovering_modules)},
    {"discovered", offsetof(runtime_rules, discovered_names)},
    {"loaded-by-name", offsetof(runtime_rules, named_folders)},
};

typedef struct {
    frameworks *out;
    framework *current;
    row_checker *check; /* Optional. */
} file_reader;

static framework *add_framework(frameworks *out, slice name)
{
    framework *made = arena_alloc(&out->pool, sizeof *made);
    made->name = arena_strdup(&out->pool, name);
    made->label = arena_format(&out->pool, "framework:%s:%s", out->rules->name, made->name);
    pool_push(&out->pool, &out->all, made);
    return made;
}

static void add_names(frameworks *out, const char **words, const table_row *row)
{
    vec_each(name, &row->names)
        add_word(&out->pool, words, slice_of(*name));
}

static cg_status add_runtime_row(frameworks *out, const table_row *row, cg_error *err)
{
    for (size_t i = 0; i < COUNT_OF(runtime_lists); i++) {
        if (slice_is(row->options, runtime_lists[i].name)) {
            add_names(out, (const char **)((char *)&out->runtime + runtime_lists[i].offset), row);
            return CG_OK;
        }
    }
    return cg_fail(err, CG_EINVAL, "\"%.*s\" is no option", SLICE_ARGS(row->options));
}

/* A file's facts rest on its text alone, so a project cannot add these. */
static cg_status add_relation(frameworks *out, const table_row *row, cg_error *err)
{
    relation_rule rule = {NULL, "", "", ""};
    const char **options[] = {&rule.keyword, &rule.suffix, &rule.through};
    if (row->owner->path)
        return cg_fail(err, CG_EINVAL, "only a built-in framework can have a relation");
    for (slice rest = row->options, key, value; row_next_option(&rest, &key, &value);) {
        int place = place_among(key, "name suffix through");
        if (place < 0 || !value.len)
            return cg_fail(err, CG_EINVAL, "\"%.*s\" is no option", SLICE_ARGS(key));
        *options[place] = arena_strdup(&out->pool, value);
    }
    add_names(out, &rule.callees, row);
    pool_push(&out->pool, &out->relations, rule);
    return CG_OK;
}

static cg_status add_row(file_reader *in, table_row row, cg_error *err)
{
    frameworks *out = in->out;
    if (slice_is(row.kind, "runtime"))
        return add_runtime_row(out, &row, err);
    if (slice_is(row.kind, "relation"))
        return add_relation(out, &row, err);
    if (slice_is(row.kind, "imports")) {
        add_names(out, &in->current->imports, &row);
    } else if (slice_is(row.kind, "unknown")) {
        framework *unknown = add_framework(out, row.options);
        unknown->is_unknown = true;
        add_names(out, &unknown->imports, &row);
    } else if (row.kind.len) {
        pool_push(&out->pool, &out->rows, row);
        cg_status status = in->check ? in->check(&row, err) : CG_OK;
        if (status == CG_ENOTFOUND)
            return cg_fail(err, CG_EINVAL, "\"%.*s\" is no kind of row", SLICE_ARGS(row.kind));
        return status;
    }
    return CG_OK;
}

static void add_tables(frameworks *out, slice archive)
{
    for (named_text table; archive_next(&archive, &table.path, &table.text);) {
        pool_push(&out->pool, &out->library, table);
        if (!slice_starts_with(table.path, TYPED_MODULES))
            continue;
        slice name = slice_cut(table.path, strlen(TYPED_MODULES), table.path.len);
        name = path_without_extension(name);
        if (!map_get(&out->typed_modules, hash_text(last_name(name))))
            map_put_pointer(&out->typed_modules, hash_text(last_name(name)), "");
        map_put_pointer(&out->typed_modules, hash_text(name), arena_strdup(&out->pool, table.path));
    }
}

/* `framework LANGUAGE : NAME`, the first row of a file. */
typedef struct {
    const ecosystem *rules; /* NULL if the row is not one. */
    slice name, rest;
    uint32_t line;
    bool is_standard;
} file_header;

static file_header read_header(slice text)
{
    file_header found = {.rest = text};
    table_row row = {0};
    arena pool = {0};
    for (slice line; !row.kind.len && slice_next(&found.rest, '\n', &line); found.line++)
        row_read(&row, &pool, line, NULL);
    slice name = {0};
    slice_next(&row.options, ' ', &name);
    for (const language *const *each = languages; *each && row.rest.len; each++)
        if (slice_is(row.kind, "framework") && !(*each)->is_manifest &&
            slice_is(name, (*each)->name))
            found.rules = (*each)->ecosystem;
    found.name = row.rest;
    found.is_standard = slice_is(row.options, "standard");
    arena_free(&pool);
    return found;
}

/* Without a `check`, bad rows are passed over. */
static cg_status read_rows(file_reader *in, file_header header, slice path, cg_error *err)
{
    in->current = add_framework(in->out, header.name);
    in->current->path = path.len ? arena_strdup(&in->out->pool, path) : NULL;
    in->current->is_standard = header.is_standard;
    in->current->types_modules = slice_contains(header.rest, "//- " TYPED_MODULES);
    slice rest = archive_preamble(header.rest);
    for (slice line; slice_next(&rest, '\n', &line);) {
        table_row row;
        cg_error why;
        cg_status status = row_read(&row, &in->out->pool, line, &why);
        row.owner = in->current;
        row.line = ++header.line;
        if (status == CG_OK)
            status = add_row(in, row, &why);
        if (status != CG_OK && in->check)
            return cg_fail(err, status, "%.*s:%u: %s", SLICE_ARGS(path), row.line, why.message);
    }
    return CG_OK;
}

static void read_files(frameworks *out)
{
    named_text_vec files = {0};
    if (out->own)
        vec_append(&files, out->own->files.items, out->own->files.len);
    for (const char *text = built_in; *text; text += vec_last(&files).text.len + 1)
        vec_push(&files, (named_text){.text = slice_of(text)});

    file_header standard = {0};
    VEC(slice) archives = {0};
    vec_each(file, &files) {
        file_header header = read_header(file->text);
        if (header.rules == out->rules && header.is_standard && !file->path.len) {
            standard = header;
        } else if (header.rules == out->rules) {
            read_rows(&(file_reader){out}, header, file->path, NULL);
            vec_push(&archives, header.rest);
        }
    }
    if (standard.rules) {
        read_rows(&(file_reader){out}, standard, (slice){0}, NULL);
        add_tables(out, standard.rest);
    }
    vec_each(archive, &archives)
        add_tables(out, *archive);
    vec_free(&archives);
    vec_free(&files);
}

/* If two threads make the same at once, the later gives its own up. */
const frameworks *frameworks_of(const ecosystem *rules, const own_frameworks *own)
{
    static _Atomic(frameworks *) all;
    for (;;) {
        frameworks *first = all;
        for (const frameworks *known = first; known; known = known->next)
            if (known->rules == rules && known->own == own)
                return known;
        frameworks *made = cg_malloc(sizeof *made);
        *made = (frameworks){.runtime = rules->runtime, .rules = rules, .own = own, .next = first};
        read_files(made);
        if (atomic_compare_exchange_strong(&all, &first, made))
            return made;
        map_free(&made->typed_modules);
        arena_free(&made->pool);
        free(made);
    }
}

const own_frameworks *own_frameworks_of(const named_text_vec *files)
{
    static _Atomic(own_frameworks *) all;
    uint64_t hash = 0;
    vec_each(file, files)
        hash = hash_mix(hash_mix(hash, hash_text(file->path)), hash_text(file->text));
    for (const own_frameworks *known = all; known; known = known->next)
        if (known->hash == hash)
            return known;
    if (!files->len)
        return NULL;
    own_frameworks *made = cg_calloc(1, sizeof *made);
    made->hash = hash;
    vec_each(file, files)
        pool_push(&made->pool, &made->files,
                  (named_text){slice_of(arena_strdup(&made->pool, file->path)),
                               slice_of(arena_strdup(&made->pool, file->text))});
    made->next = all;
    while (!atomic_compare_exchange_weak(&all, &made->next, made))
        continue;
    return made;
}

cg_status frameworks_check(const own_frameworks *own, row_checker *check, cg_error *err)
{
    cg_status status = CG_OK;
    for (uint32_t i = 0; own && i < own->files.len && status == CG_OK; i++) {
        named_text file = own->files.items[i];
        file_header header = read_header(file.text);
        if (!header.rules)
            return cg_fail(err, CG_EINVAL,
                           "%s:%u: the first row must be `framework LANGUAGE : NAME`",
                           file.path.ptr, MAX(header.line, 1));
        frameworks scratch = {.rules = header.rules};
        status = read_rows(&(file_reader){&scratch, .check = check}, header, file.path, err);
        arena_free(&scratch.pool);
    }
    return status;
}

/* Labels. */

bool framework_has_module(const framework *self, slice used)
{
    slice rest = slice_of(self->imports ? self->imports : "");
    for (slice module; slice_next(&rest, ' ', &module);)
        if (slice_equals(slice_cut(used, 0, module.len), module) &&
            (used.len == module.len || strchr("./", used.ptr[module.len])))
            return true;
    return false;
}

void frameworks_label_imports(lowering *lx)
{
    u32_vec used = {0};
    builder_list_modules(lx->out, &used);
    const frameworks *known = used.len ? frameworks_of(lx->lang->ecosystem, NULL) : NULL;
    for (uint32_t i = 0; known && i < known->all.len; i++) {
        bool is_used = false;
        vec_each(module, &used)
            is_used |= framework_has_module(known->all.items[i], builder_string(lx->out, *module));
        if (is_used)
            add_metadata(lx, META_PROVIDES, slice_of(known->all.items[i]->label));
    }
    vec_free(&used);
}

void frameworks_label_dependency(lowering *lx, slice module)
{
    vec_each(each, &frameworks_of(lx->lang->ecosystem, NULL)->all)
        if (!(*each)->is_unknown && framework_has_module(*each, module))
            add_metadata(lx, META_PROVIDES, slice_of((*each)->label));
}

/* A project's files. */

static void lower_file(lowering *lx, const node *root)
{
    (void)root;
    strbuf text = {0};
    strbuf_add(&text, text_without_bom(lx->text));
    text_end_lines_in_lf(&text);
    add_metadata(lx, FRAMEWORK_META_TEXT, strbuf_slice(&text));
    strbuf_free(&text);
}

static bool claims(slice path)
{
    return slice_is(path_folder(path), FRAMEWORK_FOLDER) && slice_ends_with(path, ".txt");
}

const language language_framework = {
    .name = "framework",
    .ecosystem = &no_ecosystem,
    .is_manifest = true,
    .claims = claims,
    .lower = lower_file,
};
