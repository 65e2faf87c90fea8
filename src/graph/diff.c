/* diff.c: which answers about a file an edit has changed.
 *
 * Each key that a reader can record gets a digest of all that the reader could have seen under it.
 * Digests hold no positions, and of a body only the ops that a type is inferred from, so moving
 * lines or editing other statements changes none. One version adds its digests and the other
 * subtracts its own, so a key whose sum is not 0 has changed. A cold index skips all this. */
#include "graph/revision.h"

typedef struct {
    map sums;
    u32_vec keys;
    uint64_t sign;
} digest_sums;

typedef struct {
    const unit *of;
    const facts *file;
    uint64_t *identities; /* Per declaration: which one it is, and the scopes that it lies in. */
    uint64_t *trees;      /* Per op: it and its operands. */
} digester;

static void add_digest(digest_sums *totals, lookup_key key, uint64_t digest)
{
    *map_slot(&totals->sums, key) += totals->sign * digest;
    vec_push(&totals->keys, key);
}

static void list_changed_keys(digest_sums *totals, u32_vec *changed_keys)
{
    vec_each(key, &totals->keys) {
        if (map_get(&totals->sums, *key)) {
            vec_push(changed_keys, *key);
            map_put(&totals->sums, *key, 0);
        }
    }
    map_free(&totals->sums);
    vec_free(&totals->keys);
}

static uint64_t host_place(const digester *d, decl_id id)
{
    const decl *decls = d->file->decls;
    return place_in_file(d->of->path_hash, decls[decl_host(decls, decls[id].parent)].key);
}

static void identify_decls(digester *d)
{
    const facts *f = d->file;
    uint64_t wildcard = hash_text(SLICE("*"));
    map namesakes = {0};
    d->identities[0] = hash_mix(d->of->space, f->language);
    for (decl_id id = 1; id < f->decl_count; id++) {
        const decl *each = &f->decls[id];
        uint64_t name = f->string_hashes[each->name];
        uint64_t nth = (*map_slot(&namesakes, hash_mix(host_place(d, id), name)))++;
        bool has_wildcard = decl_is_callable(each) && facts_find(f, id, wildcard);
        uint64_t own =
            hash_mix(hash_mix(name + nth, (uint64_t)each->key << 32 | each->kind), each->flags);
        own += f->string_hashes[facts_detail(f, id)->condition];
        d->identities[id] = hash_mix(d->identities[each->parent] + has_wildcard, own);
    }
    map_free(&namesakes);
}

static uint64_t digest_operand(const digester *d, operand_kind kind, uint32_t value)
{
    uint64_t digest = 0;
    switch (kind) {
    case OPERAND_OP:
        return d->trees[value];
    case OPERAND_LIST:
        for (uint32_t i = 0; i < facts_list(d->file, value).len; i++)
            digest = hash_mix(digest, d->trees[facts_list(d->file, value).items[i]]);
        return digest;
    case OPERAND_STRING:
        return d->file->string_hashes[value];
    case OPERAND_DECL:
        return d->identities[value];
    case OPERAND_IMPORT:
        return d->file->string_hashes[d->file->imports[value].specifier];
    default:
        return 0;
    }
}

static void digest_ops(digester *d)
{
    for (op_id id = 1; id < d->file->op_count; id++) {
        const op *o = &d->file->ops[id];
        const op_shape *shape = &op_shapes[o->kind];
        uint64_t first = hash_mix((uint32_t)o->flags << 16 | o->kind << 8 | o->sub,
                                  digest_operand(d, shape->a, o->a));
        d->trees[id] = hash_mix(first, digest_operand(d, shape->b, o->b));
    }
}

static uint64_t digest_header(const digester *d, decl_id id)
{
    uint64_t typed = hash_mix(d->identities[id], d->trees[d->file->decls[id].type]);
    const decl_detail *detail = facts_detail(d->file, id);
    bool is_property = d->file->decls[id].flags & DECL_PROPERTY;
    return hash_mix(
        typed, digest_operand(d, OPERAND_LIST, is_property ? detail->decorators : detail->bases));
}

static void add_decl(const digester *d, digest_sums *totals, decl_id id)
{
    const facts *f = d->file;
    const decl *each = &f->decls[id];
    uint64_t shape = digest_header(d, id), members = 0;
    each_member(child, f, id) {
        if (f->decls[child].kind == DECL_PARAM || f->decls[child].kind == DECL_TYPE_PARAM)
            shape = hash_mix(shape, digest_header(d, child));
        members = hash_mix(members, d->identities[child]);
    }
    uint64_t values = hash_mix(d->identities[id], digest_operand(d, OPERAND_LIST, each->values));
    values = hash_mix(values, d->trees[facts_detail(f, id)->context]);

    /* A local that nothing can be inferred from is seen by no other file. */
    bool is_seen = each->key || each->type || each->values;
    uint64_t place = host_place(d, id), name = f->string_hashes[each->name];
    if (is_seen) {
        add_digest(totals, key_of(KEY_SHAPE, place, name), shape);
        add_digest(totals, key_of(KEY_VALUES, place, name), values);
    }
    if (macro_is_published(f, id))
        add_digest(totals, macro_key(d->of->content->lang->ecosystem->name, name),
                   hash_mix(d->identities[id], f->string_hashes[facts_detail(f, id)->definition]));
    if (decl_is_class(each) || each->kind == DECL_VARIANT)
        add_digest(totals, key_of(KEY_MEMBERS, place_in_file(d->of->path_hash, each->key), 0),
                   members);
}

static void add_facts(digest_sums *totals, const unit *of)
{
    const facts *f = source_facts(of->content);
    digester d = {of, f, cg_calloc(f->decl_count, sizeof(uint64_t)),
                  cg_calloc(f->op_count, sizeof(uint64_t))};
    identify_decls(&d);
    digest_ops(&d);
    for (decl_id id = 1; id < f->decl_count; id++)
        add_decl(&d, totals, id);

    uint64_t metadata = d.identities[0];
    for (uint32_t i = 0; i < f->metadata_count; i++)
        metadata = hash_mix(hash_mix(metadata, f->string_hashes[f->metadata[i].key]),
                            f->string_hashes[f->metadata[i].value]);
    add_digest(totals, key_of(KEY_METADATA, of->path_hash, 0), metadata);
    add_digest(totals, key_of(KEY_TEXT, of->path_hash, 0), of->content->text_key.low);
    free(d.identities);
    free(d.trees);
}

static void add_imports(digest_sums *totals, const unit *of)
{
    const facts *f = source_facts(of->content);
    uint64_t includes = 0;
    for (uint32_t i = 0; i < MIN(of->imports.len, f->import_count); i++) {
        module_ref target = of->imports.items[i];
        uint64_t digest = hash_mix((uint64_t)target.file << 8 | target.kind,
                                   hash_text(slice_of(target.name ? target.name : "")));
        add_digest(totals,
                   key_of(KEY_IMPORT, of->path_hash, f->string_hashes[f->imports[i].specifier]),
                   digest);
        if (of->is_textual[i] && target.kind != MODULE_EXTERNAL)
            includes += hash_mix(digest, of->is_textual[i]);
    }
    add_digest(totals, key_of(KEY_INCLUDES, of->path_hash, 0), includes);
    vec_each(each, &of->needed)
        add_digest(totals, key_of(KEY_NEEDED, of->path_hash, hash_text(slice_of(each->name))),
                   hash_text(slice_of(each->path)));
}

static void diff(const unit *before, const unit *after, void (*add)(digest_sums *, const unit *),
                 u32_vec *changed_keys)
{
    digest_sums totals = {.sign = 1};
    add(&totals, before);
    totals.sign = -1;
    add(&totals, after);
    list_changed_keys(&totals, changed_keys);
}

void unit_diff_facts(const unit *before, const unit *after, u32_vec *changed_keys)
{
    diff(before, after, add_facts, changed_keys);
}

void unit_diff_imports(const unit *before, const unit *after, u32_vec *changed_keys)
{
    diff(before, after, add_imports, changed_keys);
}
