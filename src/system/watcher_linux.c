/* watcher_linux.c: the watcher on inotify, which queues an event before the call that caused it
 * returns. */
#include <errno.h>
#include <linux/magic.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>
#include <unistd.h>
#include <uv.h>

#include "base/vec.h"
#include "system/watcher.h"

#define FILE_EVENTS (IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_DONT_FOLLOW)
#define FOLDER_EVENTS (FILE_EVENTS | IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR | IN_EXCL_UNLINK)

/* The file systems that only this kernel writes to. Inotify hears nothing of another machine, of
 * the host of a virtual one, or of the program behind a FUSE mount. */
static const uint32_t local_file_systems[] = {
    BTRFS_SUPER_MAGIC, ECRYPTFS_SUPER_MAGIC, EXT4_SUPER_MAGIC,  F2FS_SUPER_MAGIC,
    ISOFS_SUPER_MAGIC, MSDOS_SUPER_MAGIC,    NILFS_SUPER_MAGIC, OVERLAYFS_SUPER_MAGIC,
    RAMFS_MAGIC,       REISERFS_SUPER_MAGIC, SQUASHFS_MAGIC,    TMPFS_MAGIC,
    XFS_SUPER_MAGIC,   0xCA451A4E, /* bcachefs */
    0xE0F5E1E2,                    /* EROFS */
    0x2011BAB0,                    /* exFAT */
    0x3153464A,                    /* JFS */
    0x7366746E,                    /* NTFS */
    0x2FC12FC1,                    /* ZFS */
};

typedef struct {
    int id;
    bool renewed;
    char *path; /* NULL for a file, whose names are not all known. */
} watch;

struct watcher {
    int fd;
    uv_mutex_t lock; /* Guards the rest. */
    uint32_t limit;
    VEC(watch) watches;  /* Sorted by id. */
    uint32_t file_count; /* Of those watches. */
    bool gave_up;
    cg_error why;
};

watcher *watcher_new(void)
{
    watcher *self = cg_calloc(1, sizeof *self);
    uv_mutex_init(&self->lock);
    self->fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    self->gave_up = self->fd < 0;
    if (self->gave_up)
        cg_error_set(&self->why,
                     "cannot watch files (%s), so each answer rescans: raise the sysctl "
                     "fs.inotify.max_user_instances",
                     strerror(errno));
    return self;
}

void watcher_free(watcher *self)
{
    if (!self)
        return;
    if (self->fd >= 0)
        close(self->fd);
    vec_each(each, &self->watches)
        free(each->path);
    vec_free(&self->watches);
    uv_mutex_destroy(&self->lock);
    free(self);
}

stream *watcher_open_stream(const watcher *self, event_loop *loop)
{
    return stream_open(loop, self->fd, NO_DESCRIPTOR);
}

static void drop(watcher *self, watch *unwanted)
{
    inotify_rm_watch(self->fd, unwanted->id);
    self->file_count -= !unwanted->path;
    free(unwanted->path);
}

/* A partial set of watches cannot prove that nothing changed, so all are returned to the system. */
static void give_up(watcher *self)
{
    vec_each(each, &self->watches)
        drop(self, each);
    vec_free(&self->watches);
    self->gave_up = true;
}

static void give_up_at_limit(watcher *self, const char *limit_name)
{
    cg_error_set(&self->why,
                 "there are too many folders%s to watch, so each answer rescans: raise %s",
                 self->file_count ? " and hard links" : "", limit_name);
    give_up(self);
}

void watcher_set_limit(watcher *self, uint32_t max_folders)
{
    uv_mutex_lock(&self->lock);
    if (self->fd >= 0 && self->limit != max_folders)
        self->gave_up = false;
    self->limit = max_folders;
    uv_mutex_unlock(&self->lock);
}

/* The watch with that id, or NULL; *place is where it is or would be. */
static watch *find(const watcher *self, int id, uint32_t *place)
{
    lower_bound(*place, self->watches.len, self->watches.items[*place].id < id);
    bool found = *place < self->watches.len && self->watches.items[*place].id == id;
    return found ? &self->watches.items[*place] : NULL;
}

/* A folder that was moved keeps its id, and takes its new path here. */
static void remember(watcher *self, int id, const char *path)
{
    uint32_t place;
    watch *known = find(self, id, &place);
    if (known) {
        free(known->path);
    } else {
        vec_reserve(&self->watches, 1);
        known = &self->watches.items[place];
        memmove(known + 1, known, (self->watches.len++ - place) * sizeof *known);
        self->file_count += !path;
    }
    *known = (watch){id, true, path ? cg_strdup(path) : NULL};
}

static void add_watch(watcher *self, const char *absolute, const char *relative, uint32_t events)
{
    int id = inotify_add_watch(self->fd, absolute, events);
    if (id >= 0)
        remember(self, id, relative);
    else if (errno == ENOSPC || errno == ENOMEM)
        give_up_at_limit(self, "the sysctl fs.inotify.max_user_watches");
    if (self->watches.len > self->limit)
        give_up_at_limit(self, "maxWatchedFolders");
}

/* A folder that cannot be examined passes as local: it cannot be listed either. */
static bool is_remote(const char *folder)
{
    struct statfs info;
    if (statfs(folder, &info) != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(local_file_systems); i++)
        if ((uint32_t)info.f_type == local_file_systems[i])
            return false;
    return true;
}

void watcher_add(watcher *self, const char *absolute, const char *relative)
{
    uv_mutex_lock(&self->lock);
    if (!self->gave_up && is_remote(absolute)) {
        give_up(self);
        cg_error_set(&self->why,
                     "%s is on a network, virtual-machine or FUSE file system, which cannot be "
                     "watched, so each answer rescans",
                     absolute);
    }
    if (!self->gave_up)
        add_watch(self, absolute, relative, FOLDER_EVENTS);
    uv_mutex_unlock(&self->lock);
}

void watcher_add_file(watcher *self, const char *absolute)
{
    uv_mutex_lock(&self->lock);
    if (!self->gave_up)
        add_watch(self, absolute, NULL, FILE_EVENTS);
    uv_mutex_unlock(&self->lock);
}

void watcher_prune(watcher *self, watcher_scope *covers, const void *context)
{
    uv_mutex_lock(&self->lock);
    uint32_t kept = 0;
    vec_each(each, &self->watches) {
        if (each->renewed || !covers(context, slice_of(each->path ? each->path : "")))
            self->watches.items[kept++] = (watch){each->id, false, each->path};
        else
            drop(self, each);
    }
    self->watches.len = kept;
    uv_mutex_unlock(&self->lock);
}

static void report_event(watcher *self, const struct inotify_event *event, watcher_report *report,
                         void *context)
{
    uint32_t place;
    const watch *from = find(self, event->wd, &place);
    if (event->mask & (IN_Q_OVERFLOW | IN_UNMOUNT) || (from && !from->path)) {
        report(context, SLICE(""), true);
    } else if (from && event->len) {
        char *path = cg_format("%s%s%s", from->path, *from->path ? "/" : "", event->name);
        report(context, slice_of(path), event->mask & IN_ISDIR);
        free(path);
    }
}

void watcher_drain(watcher *self, watcher_report *report, void *context)
{
    /* Only the events that are queued now are read, or a busy writer could keep this going. */
    int queued = 0;
    uv_mutex_lock(&self->lock);
    if (ioctl(self->fd, FIONREAD, &queued) == 0 && queued > 0) {
        char *events = cg_malloc(queued);
        ssize_t len = read(self->fd, events, queued);
        for (ssize_t at = 0; at < len;) {
            const struct inotify_event *event = (const void *)(events + at);
            report_event(self, event, report, context);
            at += (ssize_t)(sizeof *event + event->len);
        }
        free(events);
    }
    uv_mutex_unlock(&self->lock);
}

cg_status watcher_check(watcher *self, cg_error *err)
{
    uv_mutex_lock(&self->lock);
    cg_status status = self->gave_up ? cg_fail(err, CG_EIO, "%s", self->why.message) : CG_OK;
    uv_mutex_unlock(&self->lock);
    return status;
}

uint32_t watcher_count_folders(watcher *self)
{
    uv_mutex_lock(&self->lock);
    uint32_t count = self->watches.len - self->file_count;
    uv_mutex_unlock(&self->lock);
    return count;
}

long watcher_system_limit(void)
{
    strbuf digits = {0};
    file_read(&digits, "/proc/sys/fs/inotify/max_user_watches", PIPE_BUF, NULL);
    long limit = strtol(strbuf_text(&digits), NULL, 10);
    strbuf_free(&digits);
    return limit;
}

const char *watcher_limit_remedy(void)
{
    return "Raise it: sudo sysctl fs.inotify.max_user_watches=524288";
}
