/* quarantine.c: the folder holds an empty file MARK.SAFETY for each content that is not clear, and
 * a file of slots for each process that parses. A slot holds the mark of a parse in progress, or
 * zero. A process keeps its slots locked, so unlocked ones are a dead process's. */
#include "store/quarantine.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/map.h"
#include "base/path.h"
#include "store/build.h"
#include "system/clock.h"
#include "system/folder.h"
#include "system/lock.h"
#include "system/process.h"
#include "system/thread.h"

#define SLOTS_SUFFIX ".slots"

enum {
    /* The watchdog counts its own ticks, so time spent suspended makes no parse look hung. */
    TICKS_TO_HANG = 8
};

static const char *const suffixes[] = {
    [CONTENT_SUSPECT] = ".suspect", [CONTENT_CRASHES] = ".crashes", [CONTENT_HANGS] = ".hangs"};

struct quarantine {
    char *folder;
    unsigned hang_ms;

    uv_mutex_t lock; /* Guards the rest. */
    map known;       /* A mark to its content_safety. */
    u32_vec ages;    /* Per slot: 0 if it is free, else 1 more than the ticks it has been taken. */
    bool started;    /* Whether making the slots file and the watchdog has been tried. */
    char *slots_path;
    descriptor slots, slots_lock;
    bool watched, closing;
    uv_thread_t watchdog;
    uv_cond_t wake;
};

/* A mark names the build as well as the content, since another build's parser may cope. */
static uint64_t mark_of(content_key key)
{
    return hash_mix(key.low, hash_text(slice_of(store_build))) | 1;
}

static void record(quarantine *self, uint64_t mark, content_safety outcome)
{
    map_put(&self->known, mark, outcome);
    folder_make(self->folder, NULL);
    for (content_safety each = CONTENT_SUSPECT; each < COUNT_OF(suffixes); each++) {
        char *path = cg_format("%s/%016" PRIx64 "%s", self->folder, mark, suffixes[each]);
        if (each == outcome)
            file_write(path, SLICE(""), 0, NULL);
        else
            file_remove(path, NULL);
        free(path);
    }
}

static void inherit_slots(quarantine *self, const char *path)
{
    descriptor lock;
    strbuf slots = {0};
    if (lock_take(&lock, path, false, NULL) != CG_OK)
        return;
    descriptor_read_all(&slots, lock, SIZE_MAX, NULL);
    for (uint64_t mark, at = 0; at + sizeof mark <= slots.len; at += sizeof mark) {
        memcpy(&mark, slots.data + at, sizeof mark);
        if (mark && !map_get(&self->known, mark))
            record(self, mark, CONTENT_SUSPECT);
    }
    file_remove(path, NULL);
    lock_release(lock);
    strbuf_free(&slots);
}

quarantine *quarantine_open(const char *cache_folder, unsigned hang_ms)
{
    quarantine *self = cg_calloc(1, sizeof *self);
    self->folder = cg_format("%s/quarantine", cache_folder);
    self->hang_ms = hang_ms;
    self->slots = self->slots_lock = NO_DESCRIPTOR;
    uv_mutex_init(&self->lock);
    uv_cond_init(&self->wake);

    string_vec paths = {0};
    folder_list(self->folder, "", &paths);
    vec_each(path, &paths) {
        slice name = path_name(slice_of(*path));
        for (content_safety each = CONTENT_SUSPECT; each < COUNT_OF(suffixes); each++)
            if (slice_ends_with(name, suffixes[each]))
                map_put(&self->known, strtoull(name.ptr, NULL, 16), each);
    }
    vec_each(path, &paths)
        if (slice_ends_with(slice_of(*path), SLOTS_SUFFIX))
            inherit_slots(self, *path);
    string_vec_free(&paths);
    return self;
}

void quarantine_close(quarantine *self)
{
    if (!self)
        return;
    uv_mutex_lock(&self->lock);
    self->closing = true;
    uv_cond_signal(&self->wake);
    uv_mutex_unlock(&self->lock);
    if (self->watched)
        uv_thread_join(&self->watchdog);
    if (self->slots != NO_DESCRIPTOR)
        file_remove(self->slots_path, NULL);
    descriptor_close(self->slots);
    descriptor_close(self->slots_lock);
    free(self->slots_path);
    vec_free(&self->ages);
    map_free(&self->known);
    uv_cond_destroy(&self->wake);
    uv_mutex_destroy(&self->lock);
    free(self->folder);
    free(self);
}

content_safety quarantine_check(quarantine *self, content_key key)
{
    uv_mutex_lock(&self->lock);
    content_safety known = map_get(&self->known, mark_of(key));
    uv_mutex_unlock(&self->lock);
    return known;
}

static void watch_for_hangs(void *argument)
{
    quarantine *self = argument;
    uint64_t tick_ns = self->hang_ms * NS_PER_MS / TICKS_TO_HANG;
    uv_mutex_lock(&self->lock);
    while (!self->closing) {
        if (uv_cond_timedwait(&self->wake, &self->lock, tick_ns) == 0)
            continue;
        vec_each(age, &self->ages) {
            if (*age && ++*age > TICKS_TO_HANG + 1) {
                fputs("codegraph-ls: a parser hangs; the next start will skip its file\n", stderr);
                _Exit(EXIT_FAILURE);
            }
        }
    }
    uv_mutex_unlock(&self->lock);
}

static void start_noting(quarantine *self)
{
    uint64_t name = hash_mix(hash_mix(process_own_id(), (uintptr_t)self), clock_unix_ns());
    self->started = true;
    self->slots_path = cg_format("%s/%016" PRIx64 SLOTS_SUFFIX, self->folder, name);
    if (folder_make(self->folder, NULL) == CG_OK &&
        file_open(&self->slots, self->slots_path, FILE_WRITE | FILE_NEW, NULL) == CG_OK)
        lock_take(&self->slots_lock, self->slots_path, true, NULL);
    self->watched = thread_start(&self->watchdog, watch_for_hangs, self, NULL) == CG_OK;
}

static uint32_t take_slot(quarantine *self)
{
    uv_mutex_lock(&self->lock);
    if (!self->started)
        start_noting(self);
    uint32_t slot = 0;
    while (slot < self->ages.len && self->ages.items[slot])
        slot++;
    if (slot == self->ages.len)
        vec_push(&self->ages, 0);
    self->ages.items[slot] = 1;
    uv_mutex_unlock(&self->lock);
    return slot;
}

static bool note(const quarantine *self, uint32_t slot, uint64_t mark)
{
    slice bytes = {(const char *)&mark, sizeof mark};
    return descriptor_write_at(self->slots, slot * sizeof mark, bytes, NULL) == CG_OK;
}

void quarantine_guard(quarantine *self, content_key key, void (*parse)(void *), void *context)
{
    uint32_t slot = take_slot(self);
    bool noted = note(self, slot, mark_of(key));
    parse(context);
    if (noted)
        note(self, slot, 0);
    uv_mutex_lock(&self->lock);
    self->ages.items[slot] = 0;
    uv_mutex_unlock(&self->lock);
}

static content_safety run_trial(unsigned hang_ms, char *const *argv, slice text)
{
    process_outcome outcome;
    if (process_run(&outcome, argv, text, NULL, hang_ms, NULL) != CG_OK)
        return CONTENT_UNDECIDED;
    return process_succeeded(outcome)           ? CONTENT_CLEAR
           : outcome.state == PROCESS_CRASHED   ? CONTENT_CRASHES
           : outcome.state == PROCESS_TIMED_OUT ? CONTENT_HANGS
                                                : CONTENT_UNDECIDED;
}

content_safety quarantine_try(quarantine *self, content_key key, char *const *argv, slice text)
{
    content_safety outcome = run_trial(self->hang_ms, argv, text);
    uv_mutex_lock(&self->lock);
    if (outcome == CONTENT_UNDECIDED)
        map_put(&self->known, mark_of(key), outcome);
    else
        record(self, mark_of(key), outcome);
    uv_mutex_unlock(&self->lock);
    return outcome;
}
