#include "server/daemon/address.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/path.h"
#include "system/folder.h"
#include "system/system.h"

/* The build writes it: a hash of all the program's sources. */
extern const char daemon_build[];

void address_init(daemon_address *self, const config *settings)
{
    /* Without indexStore a store is two folders, and both must agree. */
    char *cache = config_cache_folder(settings);
    char *state = *settings->index_store ? cg_strdup("") : config_state_folder(settings);
    uint64_t name = hash_mix(hash_text(slice_of(daemon_build)), hash_text(slice_of(state)));
    self->store = cg_strdup(settings->index_store);
    self->folder = cg_format("%s/daemon", cache);
    self->socket = cg_format("%s/%016" PRIx64 ".sock", self->folder, name);
    self->lock = cg_format("%s/%016" PRIx64 ".lock", self->folder, name);
    self->log = cg_format("%s/log", self->folder);
    free(state);
    free(cache);
}

void address_free(daemon_address *self)
{
    free(self->store);
    free(self->folder);
    free(self->socket);
    free(self->lock);
    free(self->log);
}

static cg_status fail_at(const char *path, cg_error *err)
{
    return cg_fail(err, CG_EIO, "%s: %s", path, strerror(errno));
}

cg_status address_prepare(const daemon_address *self, cg_error *err)
{
    struct stat info;
    cg_status status = folder_make(self->folder, err);
    if (status != CG_OK)
        return status;
    if (lstat(self->folder, &info) != 0)
        return fail_at(self->folder, err);
    if (!S_ISDIR(info.st_mode) || info.st_uid != geteuid())
        return cg_fail(err, CG_EIO, "%s is not a folder of your own", self->folder);
    if (info.st_mode & (S_IRWXG | S_IRWXO) && chmod(self->folder, S_IRWXU) != 0)
        return fail_at(self->folder, err);
    return CG_OK;
}

/* The socket does not block, so a daemon that has stopped accepting holds nobody up. */
static int open_socket(const daemon_address *self, bool listens)
{
    struct sockaddr_un name;
    int folder = system_name_socket(&name, self->folder, path_name(slice_of(self->socket)));
    if (folder < 0)
        return -1;
    const struct sockaddr *target = (const struct sockaddr *)&name;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool ready = fd >= 0 && (listens ? bind(fd, target, sizeof name) == 0 &&
                                           chmod(name.sun_path, S_IRUSR | S_IWUSR) == 0 &&
                                           listen(fd, SOMAXCONN) == 0
                                     : connect(fd, target, sizeof name) == 0);
    int cause = errno;
    close(folder);
    if (!ready && fd >= 0)
        close(fd);
    errno = cause;
    return ready ? fd : -1;
}

static int keep_if_own(int fd)
{
    if (fd < 0 || system_peer_is_same_user(fd))
        return fd;
    close(fd);
    return -1;
}

int address_connect(const daemon_address *self)
{
    return keep_if_own(open_socket(self, false));
}

cg_status address_listen(int *out, const daemon_address *self, cg_error *err)
{
    unlink(self->socket);
    *out = open_socket(self, true);
    return *out >= 0 ? CG_OK : fail_at(self->socket, err);
}

int address_accept(int listener)
{
    return keep_if_own(accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK));
}

cg_status address_lock(int *out, const daemon_address *self, cg_error *err)
{
    *out = open(self->lock, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (*out < 0)
        return fail_at(self->lock, err);

    /* A daemon removes the file as it ends, and a lock on a removed file excludes nobody. */
    struct stat info;
    bool locked = fcntl(*out, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0;
    if (locked && fstat(*out, &info) == 0 && info.st_nlink)
        return CG_OK;
    cg_status status = locked || errno == EAGAIN || errno == EACCES
                           ? cg_fail(err, CG_EREFUSED, "another daemon serves this store")
                           : fail_at(self->lock, err);
    close(*out);
    return status;
}

pid_t address_lock_holder(int lock)
{
    struct flock wanted = {.l_type = F_WRLCK};
    bool held = fcntl(lock, F_GETLK, &wanted) == 0 && wanted.l_type != F_UNLCK;
    return held ? MAX(wanted.l_pid, 0) : 0;
}
