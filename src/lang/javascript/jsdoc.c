/* jsdoc.c: splits doc comments into tags, and declares the types that they define. */
#include "lang/javascript/javascript.h"

/* These bounds keep two things linear: searching tags, and reading on past an unclosed bracket. */
enum {
    MAX_ATTACHED_TAGS = 256,
    MAX_TAG_BYTES = 4096,
};

static js_tag_kind tag_kind(slice word)
{
    static const struct {
        const char *word;
        js_tag_kind kind;
    } known[] = {
        {"param", TAG_PARAM},       {"type", TAG_TYPE},
        {"typedef", TAG_TYPEDEF},   {"returns", TAG_RETURNS},
        {"property", TAG_PROPERTY}, {"template", TAG_TEMPLATE},
        {"return", TAG_RETURNS},    {"arg", TAG_PARAM},
        {"argument", TAG_PARAM},    {"prop", TAG_PROPERTY},
        {"callback", TAG_CALLBACK}, {"extends", TAG_EXTENDS},
        {"augments", TAG_EXTENDS},  {"implements", TAG_IMPLEMENTS},
        {"this", TAG_THIS},         {"import", TAG_IMPORT},
        {"class", TAG_CONSTRUCTOR}, {"constructor", TAG_CONSTRUCTOR},
        {"private", TAG_PRIVATE},   {"override", TAG_OVERRIDE},
    };
    for (size_t i = 0; word.len && i < COUNT_OF(known); i++)
        if (known[i].word[0] == word.ptr[0] && slice_is(word, known[i].word))
            return known[i].kind;
    return TAG_OTHER;
}

static slice take_braced_type(slice *rest)
{
    js_doc_skip_space(rest);
    return slice_starts_with(*rest, "{") ? js_doc_take_bracketed(rest) : (slice){rest->ptr, 0};
}

/* Takes a name off *rest. It may be a path: `options.size`. */
static slice take_name(slice *rest)
{
    slice name = js_doc_take_word(rest);
    while (js_doc_take(rest, "[]") ||
           (rest->len && rest->ptr[0] == '.' && js_doc_take(rest, "."))) {
        slice part = js_doc_take_word(rest);
        if (part.len)
            name.len = part.ptr + part.len - name.ptr;
    }
    return name;
}

/* Reads the tag whose `@` has just been taken off *rest. */
static js_tag take_tag(slice *rest)
{
    js_tag tag = {.kind = tag_kind(js_doc_take_word(rest))};
    if (tag.kind != TAG_OTHER && tag.kind != TAG_IMPORT)
        tag.type = take_braced_type(rest);
    tag.rest = slice_cut(*rest, 0, MAX_TAG_BYTES);
    if (tag.kind == TAG_OTHER || tag.kind == TAG_RETURNS || tag.kind == TAG_TYPE)
        return tag;
    js_doc_take(rest, "["); /* As in `[name=default]`. */
    tag.name = take_name(rest);
    if (!tag.type.len && (tag.kind == TAG_EXTENDS || tag.kind == TAG_IMPLEMENTS))
        tag.type = tag.name;
    return tag;
}

static js_doc parse_comment(lowering *lx, slice comment)
{
    slice rest = slice_cut(comment, 2, comment.len - 2), skipped;
    uint32_t most = 0, count = 0;
    for (slice counted = rest; slice_next(&counted, '@', &skipped) && counted.len;)
        most++;
    if (!most)
        return (js_doc){0};
    js_tag *tags = arena_alloc(lx->pool, most * sizeof *tags);
    while (slice_next(&rest, '@', &skipped) && rest.len) {
        if (!strchr(" \t\r\n*", rest.ptr[-2]))
            continue;
        tags[count] = take_tag(&rest);
        count += tags[count].kind != TAG_OTHER;
    }
    return (js_doc){tags, count};
}

js_doc js_doc_before(lowering *lx, uint32_t offset)
{
    if (!js_state_of(lx)->has_jsdoc)
        return (js_doc){0};
    /* Plain comments, such as a linter's, may stand between. */
    for (uint32_t i = count_up_to(&lx->tree->comments, end, offset); i--;) {
        span comment = lx->tree->comments.items[i];
        while (offset > comment.end && (unsigned char)lx->text.ptr[offset - 1] <= ' ')
            offset--;
        if (offset != comment.end)
            break;
        slice text = text_in(lx, comment);
        if (slice_starts_with(text, "/**")) {
            js_doc doc = parse_comment(lx, text);
            bool stands_alone = js_doc_tag(&doc, TAG_TYPEDEF) || js_doc_tag(&doc, TAG_CALLBACK);
            doc.count = stands_alone ? 0 : MIN(doc.count, MAX_ATTACHED_TAGS);
            return doc;
        }
        offset = comment.start;
    }
    return (js_doc){0};
}

const js_tag *js_doc_tag(const js_doc *doc, js_tag_kind kind)
{
    for (uint32_t i = 0; i < doc->count; i++)
        if (doc->tags[i].kind == kind)
            return &doc->tags[i];
    return NULL;
}

op_id js_doc_type_of(lowering *lx, const js_doc *doc, js_tag_kind kind)
{
    const js_tag *tag = js_doc_tag(doc, kind);
    return tag ? js_doc_type(lx, tag->type) : 0;
}

static bool is_path(slice name)
{
    return name.len && memchr(name.ptr, '.', name.len);
}

const js_tag *js_doc_parameter(const js_doc *doc, slice name, uint32_t nth)
{
    for (uint32_t i = 0; i < doc->count; i++) {
        const js_tag *tag = &doc->tags[i];
        if (tag->kind == TAG_PARAM &&
            (name.len ? slice_equals(tag->name, name) : !is_path(tag->name) && nth-- == 0))
            return tag;
    }
    return NULL;
}

static void declare_property(lowering *lx, const js_tag *tag, slice name, decl_id parent,
                             decl_flags flags)
{
    decl_spec spec = spec_at(lx, DECL_FIELD, name, flags);
    spec.type = js_doc_type(lx, tag->type);
    spec.parent = parent;
    if (name.len && !is_path(name))
        builder_declare(lx->out, &spec);
}

/* The tags `options.a` and `options.b` after `options` make it an object with those fields. */
op_id js_doc_parameter_type(lowering *lx, const js_doc *doc, const js_tag *parameter)
{
    const js_tag *tag = parameter + 1, *end = doc->tags + doc->count;
    if (tag == end || tag->kind != TAG_PARAM || !is_path(tag->name))
        return js_doc_type(lx, parameter->type);

    decl_spec spec = spec_at(lx, DECL_INTERFACE, parameter->name, DECL_HIDDEN);
    spec.name.len = 0;
    decl_id id = builder_declare(lx->out, &spec);
    bool is_array = slice_contains(tag->name, "[]");
    for (; tag < end && tag->kind == TAG_PARAM && is_path(tag->name); tag++) {
        slice field = tag->name, owner;
        slice_next(&field, '.', &owner);
        declare_property(lx, tag, field, id, DECL_HIDDEN);
    }
    return is_array ? emit_generic(lx, "Array", emit_decl(lx, id)) : emit_decl(lx, id);
}

/* `@template {Bound} T, [U=Default]` */
static void declare_templates(lowering *lx, const js_tag *tag)
{
    slice rest = tag->rest, bound = tag->type;
    do {
        js_doc_skip_space(&rest);
        slice inside = slice_starts_with(rest, "[") ? js_doc_take_bracketed(&rest) : (slice){0};
        slice name = js_doc_take_word(inside.len ? &inside : &rest);
        if (!name.len)
            return;
        decl_spec spec = spec_at(lx, DECL_TYPE_PARAM, name, DECL_HOISTED);
        decl_id id = builder_declare(lx->out, &spec);
        if (js_doc_take(&inside, "="))
            set_type(lx, id, js_doc_type(lx, inside));
        op_id base = js_doc_type(lx, bound);
        set_bases(lx, id, base ? LIST(lx, base) : 0);
        bound.len = 0;
    } while (js_doc_take(&rest, ","));
}

void js_doc_type_parameters(lowering *lx, const js_doc *doc)
{
    for (uint32_t i = 0; i < MIN(doc->count, MAX_ATTACHED_TAGS); i++)
        if (doc->tags[i].kind == TAG_TEMPLATE)
            declare_templates(lx, &doc->tags[i]);
}

static op_id callback_type(lowering *lx, const js_doc *own)
{
    uint32_t mark = list_open(lx);
    for (const js_tag *tag = own->tags; tag < own->tags + own->count; tag++)
        if (tag->kind == TAG_PARAM && !is_path(tag->name))
            list_add(lx, js_doc_parameter_type(lx, own, tag));
    list_id parameters = list_close(lx, mark);
    return emit_on(lx, OP_SIGNATURE, 0, js_doc_type_of(lx, own, TAG_RETURNS), parameters);
}

/* Whether the type is just `import("m")` or a path from it. */
static bool only_imports(slice type)
{
    if (!js_doc_take(&type, "import") || !slice_starts_with(type, "("))
        return false;
    js_doc_take_bracketed(&type);
    while (js_doc_take(&type, "."))
        js_doc_take_word(&type);
    return !type.len;
}

/* `own` is the defining tag and those that follow it, and `shared` holds the type parameters. */
static void declare_type(lowering *lx, const js_doc *own, const js_doc *shared, span comment)
{
    const js_tag *head = own->tags;
    if (!head->name.len)
        return;
    decl_spec spec = spec_at(lx, DECL_ALIAS, head->name, DECL_EXPORTED);
    if (only_imports(head->type)) {
        spec.kind = DECL_IMPORT;
        declare_typed(lx, spec, with_role(lx, js_doc_type(lx, head->type), ROLE_IMPORT));
        return;
    }

    bool has_fields = js_doc_tag(own, TAG_PROPERTY);
    spec.kind = has_fields ? DECL_INTERFACE : DECL_ALIAS;
    spec.extent = comment;
    decl_id id = builder_declare(lx->out, &spec);
    detail_at(lx, id)->signature_end = spec.at + spec.name.len;
    builder_enter(lx->out, id);
    js_doc_type_parameters(lx, shared);
    if (!has_fields)
        set_type(lx, id,
                 head->kind == TAG_CALLBACK ? callback_type(lx, own) : js_doc_type(lx, head->type));
    for (uint32_t i = 0; i < own->count; i++)
        if (own->tags[i].kind == TAG_PROPERTY)
            declare_property(lx, &own->tags[i], own->tags[i].name, id, 0);
    builder_leave(lx->out);
}

static void declare_import(lowering *lx, slice name, op_id module, slice member)
{
    op_id target = member.len
                       ? emit_member_at(lx, module, member, offset_of(lx, member), ROLE_IMPORT)
                       : module;
    if (name.len)
        declare_typed(lx, spec_at(lx, DECL_IMPORT, name, 0), target);
}

/* `@import Default, { a, b as c } from "m"` or `@import * as all from "m"` */
static void declare_imports(lowering *lx, slice rest)
{
    bool is_whole = js_doc_take(&rest, "*") && js_doc_take(&rest, "as");
    slice first = js_doc_take_word(&rest);
    js_doc_take(&rest, ",");
    slice names = take_braced_type(&rest);
    if (!js_doc_take(&rest, "from"))
        return;
    slice specifier = js_doc_take_string(&rest);
    op_id module = emit_import(lx, specifier, offset_of(lx, specifier), false);
    op_id target = module;
    if (first.len && !is_whole)
        target = hidden(
            lx, emit_member_at(lx, module, SLICE("default"), op_at(lx, module)->at, ROLE_IMPORT));
    declare_import(lx, first, target, (slice){0});
    do {
        slice member = js_doc_take_word(&names);
        declare_import(lx, js_doc_take(&names, "as") ? js_doc_take_word(&names) : member, module,
                       member);
    } while (js_doc_take(&names, ","));
}

static bool defines_type(const js_tag *tag)
{
    return tag->kind == TAG_TYPEDEF || tag->kind == TAG_CALLBACK;
}

void js_doc_declarations(lowering *lx)
{
    vec_each(comment, &lx->tree->comments) {
        slice text = text_in(lx, *comment);
        if (!slice_starts_with(text, "/**"))
            continue;
        js_doc doc = parse_comment(lx, text);
        for (uint32_t i = 0; i < doc.count; i++) {
            if (doc.tags[i].kind == TAG_IMPORT)
                declare_imports(lx, doc.tags[i].rest);
            if (!defines_type(&doc.tags[i]))
                continue;
            js_doc own = {&doc.tags[i], 1};
            while (i + own.count < doc.count && !defines_type(&own.tags[own.count]))
                own.count++;
            declare_type(lx, &own, &doc, *comment);
        }
    }
}
