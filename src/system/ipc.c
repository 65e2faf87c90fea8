/* ipc.c: a socket of libuv belongs to one event loop, while each connection here has a thread and
 * a loop of its own. So sockets are made directly, and handed to a loop as descriptors. */
#include "system/ipc.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/path.h"
#include "system/internal.h"

#define SOCKET_FLAGS (SOCK_CLOEXEC | SOCK_NONBLOCK)

cg_status pipe_open(descriptor ends[2], cg_error *err)
{
    int result = uv_pipe(ends, 0, 0);
    return result ? cg_fail(err, CG_EIO, "cannot make a pipe: %s", strerror(-result)) : CG_OK;
}

cg_status named_pipe_create(descriptor *out, const char *path, cg_error *err)
{
    *out = mkfifo(path, 0600) == 0 ? FS_CALL(open, path, UV_FS_O_RDWR, 0) : -errno;
    return *out < 0 ? cg_fail(err, CG_EIO, "cannot make %s: %s", path, strerror(-*out)) : CG_OK;
}

descriptor named_pipe_connect(const char *path)
{
    int result = FS_CALL(open, path, UV_FS_O_WRONLY | UV_FS_O_NONBLOCK, 0);
    return MAX(result, NO_DESCRIPTOR);
}

/* Returns the socket, or a negated errno. An address has room for only about 100 bytes, so it names
 * the socket through a descriptor of its folder. */
static int open_socket(const char *path, bool listens)
{
    char *parent = cg_strndup(path, path_folder(slice_of(path)).len);
    int folder = FS_CALL(open, parent, O_PATH | O_DIRECTORY, 0);
    free(parent);
    if (folder < 0)
        return folder;
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    snprintf(name.sun_path, sizeof name.sun_path, "/proc/self/fd/%d/%s", folder,
             path_name(slice_of(path)).ptr);
    const struct sockaddr *address = (const struct sockaddr *)&name;
    int made = socket(AF_UNIX, SOCK_STREAM | SOCKET_FLAGS, 0);
    bool is_ready =
        made >= 0 && (listens ? bind(made, address, sizeof name) == 0 &&
                                    chmod(name.sun_path, 0600) == 0 && listen(made, SOMAXCONN) == 0
                              : connect(made, address, sizeof name) == 0);
    int result = is_ready ? made : -errno;
    if (!is_ready)
        descriptor_close(made);
    descriptor_close(folder);
    return result;
}

static descriptor keep_if_same_user(int connection)
{
    struct ucred peer;
    if (connection < 0)
        return NO_DESCRIPTOR;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
        peer.uid == geteuid())
        return connection;
    descriptor_close(connection);
    return NO_DESCRIPTOR;
}

cg_status socket_listen(descriptor *out, const char *path, cg_error *err)
{
    file_remove(path, NULL);
    *out = open_socket(path, true);
    return *out < 0 ? cg_fail(err, CG_EIO, "%s: %s", path, strerror(-*out)) : CG_OK;
}

descriptor socket_connect(const char *path)
{
    return keep_if_same_user(open_socket(path, false));
}

descriptor socket_accept(descriptor listener)
{
    return keep_if_same_user(accept4(listener, NULL, NULL, SOCKET_FLAGS));
}

bool socket_pair(descriptor ends[2])
{
    return uv_socketpair(SOCK_STREAM, 0, ends, UV_NONBLOCK_PIPE, UV_NONBLOCK_PIPE) == 0;
}

void socket_end_output(descriptor self)
{
    shutdown(self, SHUT_WR);
}

void socket_hang_up(descriptor self)
{
    shutdown(self, SHUT_RDWR);
}

static bool await(descriptor subject, short event, int timeout_ms)
{
    return poll(&(struct pollfd){.fd = subject, .events = event}, 1, timeout_ms) != 0;
}

bool socket_send(descriptor self, slice bytes, int timeout_ms)
{
    while (bytes.len && await(self, POLLOUT, timeout_ms)) {
        ssize_t count = send(self, bytes.ptr, bytes.len, MSG_NOSIGNAL);
        if (count < 0 && errno != EAGAIN && errno != EINTR)
            break;
        bytes = slice_cut(bytes, MAX(count, 0), bytes.len);
    }
    return !bytes.len;
}

cg_status ipc_receive(strbuf *out, descriptor from, int timeout_ms)
{
    for (size_t before = out->len; out->len == before;) {
        if (!await(from, POLLIN, timeout_ms))
            return CG_ETOOBIG;
        if (!descriptor_read_some(out, from))
            return CG_ENOTFOUND;
    }
    return CG_OK;
}
