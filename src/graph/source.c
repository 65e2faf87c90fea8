#include "graph/unit.h"

source *source_new(content_key key, facts *file_facts, slice text)
{
    source *self = cg_calloc(1, sizeof *self);
    self->key = self->text_key = key;
    self->lang = languages[MIN(file_facts->language, language_count() - 1)];
    self->facts = file_facts;
    source_keep_text(self, text);
    return self;
}

void source_keep_text(source *self, slice text)
{
    if (text.ptr && !self->text.ptr)
        self->text = (slice){cg_strndup(text.ptr, text.len), text.len};
}

void source_retain(const source *self)
{
    refcount_retain(&self->owners);
}

void source_release(const source *self)
{
    if (!self || !refcount_release(&self->owners))
        return;
    facts_free(self->facts);
    blob_loader_release(self->loader);
    free((void *)self->text.ptr);
    free((void *)self);
}

content_key source_key(const source *self)
{
    return self->text_key;
}

content_key source_facts_key(const source *self)
{
    return self->key;
}

slice source_text(const source *self)
{
    return self->text;
}

void source_evict(source *self)
{
    facts_free(atomic_exchange(&self->facts, NULL));
}

blob_loader *blob_loader_new(blob_reader *reader)
{
    blob_loader *self = cg_calloc(1, sizeof *self);
    self->reader = reader;
    return self;
}

blob_loader *blob_loader_share(blob_loader *self)
{
    refcount_retain(&self->owners);
    return self;
}

void blob_loader_release(blob_loader *self)
{
    if (self && refcount_release(&self->owners))
        free(self);
}

static facts *empty_facts(const language *lang)
{
    builder *out = builder_new();
    builder_start(out, SLICE(""), &lang->semantics.scopes);
    facts *empty = builder_finish(out, language_index(lang), 0);
    builder_free(out);
    return empty;
}

const facts *source_facts(const source *self)
{
    facts *present = atomic_load_explicit(&self->facts, memory_order_acquire);
    if (present)
        return present;

    size_t size = 0;
    void *record = self->loader->reader->read(self->loader->reader, BLOB_FACTS, self->key, &size);
    self->loader->facts_loaded += size;
    facts *loaded;
    if (!record || facts_decode(&loaded, record, size, NULL) != CG_OK) {
        self->loader->damaged = true;
        loaded = empty_facts(self->lang);
    }
    if (atomic_compare_exchange_strong(&((source *)self)->facts, &present, loaded))
        return loaded;
    facts_free(loaded);
    return present;
}
