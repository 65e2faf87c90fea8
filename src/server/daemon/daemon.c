/* daemon.c: one thread accepts and keeps house, and each connection has a thread of its own. */
#include "server/daemon/daemon.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json_writer.h"
#include "server/clock.h"
#include "server/daemon/log.h"
#include "server/daemon/wire.h"
#include "server/stdio_channel.h"
#include "system/parallel.h"

enum {
    MAX_UNUSED_PROJECTS = 4,
    HOUSEKEEPING_MS = 200,
};

typedef struct daemon_state daemon_state;

typedef struct {
    daemon_state *daemon;
    int fd;
    uv_thread_t thread;
    atomic_bool ended;
} connection;

struct daemon_state {
    const daemon_address *address;
    int lock, listener;
    registry *workspaces;
    uint64_t started_at;           /* By clock_ms(), as is the other time. */
    VEC(connection *) connections; /* The accepting thread's own. */

    atomic_uint clients;
    _Atomic uint64_t last_left_at;
};

/* Describing itself. */

static void describe_project(void *context, workspace *subject, uint32_t users)
{
    strbuf *out = context;
    workspace_status now;
    workspace_get_status(subject, &now);
    jw_object(out, NULL);
    jw_string(out, "root", workspace_root(subject));
    jw_string(out, "freshness", freshness_name(now.freshness));
    jw_int(out, "files", now.files);
    jw_int(out, "clients", users);
    jw_int(out, "watchedFolders", now.watched_folders);
    jw_string(out, "indexProblem", now.index_problem);
    jw_string(out, "storeProblem", now.store_problem);
    jw_string(out, "watchProblem", now.watch_problem);
    jw_end_object(out);
    workspace_status_free(&now);
}

static void describe(daemon_state *self, strbuf *out)
{
    size_t resident = 0;
    uv_resident_set_memory(&resident);
    jw_object(out, NULL);
    jw_bool(out, "running", true);
    jw_int(out, "pid", getpid());
    jw_int(out, "uptimeMs", clock_ms() - self->started_at);
    jw_int(out, "residentBytes", resident);
    jw_int(out, "clients", self->clients);
    jw_string(out, "socket", self->address->socket);
    jw_string(out, "log", self->address->log);
    jw_array(out, "projects");
    registry_each(self->workspaces, describe_project, out);
    jw_end_array(out);
    jw_end_object(out);
}

/* Connections. */

static void serve_client(daemon_state *self, int fd, const service *wanted)
{
    static const char *const names[] = {[SERVICE_LSP] = "an editor", [SERVICE_MCP] = "an agent"};
    const char *folder = wanted->who.source->folder;
    if (wanted->kind < COUNT_OF(names))
        log_line("%s connects from %s", names[wanted->kind], folder ? folder : "a removed folder");

    cg_error err;
    self->clients++;
    if (wire_send(fd, FRAMING_LINES, SLICE("{}")) &&
        service_run_on_socket(wanted, fd, self->workspaces, &err) != CG_OK)
        log_line("a connection fails: %s", err.message);
    self->last_left_at = clock_ms();
    self->clients--;
}

static void serve_connection(void *argument)
{
    connection *self = argument;
    greeting hello = {0};
    strbuf line = {0}, description = {0};
    bool greeted =
        wire_receive_line(&line, self->fd) == CG_OK && greeting_read(&hello, strbuf_text(&line));
    if (greeted && hello.wanted.kind == SERVICE_NONE) {
        describe(self->daemon, &description);
        wire_send(self->fd, FRAMING_LINES, strbuf_slice(&description));
    } else if (greeted) {
        serve_client(self->daemon, self->fd, &hello.wanted);
    }
    shutdown(self->fd, SHUT_RDWR);
    greeting_free(&hello);
    strbuf_free(&description);
    strbuf_free(&line);
    self->ended = true;
}

static void accept_connection(daemon_state *self)
{
    connection *fresh = cg_calloc(1, sizeof *fresh);
    fresh->daemon = self;
    fresh->fd = address_accept(self->listener);
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, WORKER_STACK_BYTES};
    if (fresh->fd >= 0 &&
        uv_thread_create_ex(&fresh->thread, &options, serve_connection, fresh) == 0) {
        vec_push(&self->connections, fresh);
        return;
    }
    if (fresh->fd >= 0)
        close(fresh->fd);
    free(fresh);

    /* Out of descriptors, the listener stays readable, and would be tried without pause. */
    uv_sleep(HOUSEKEEPING_MS);
}

static void connection_free(connection *self)
{
    uv_thread_join(&self->thread);
    close(self->fd);
    free(self);
}

static void reap_connections(daemon_state *self)
{
    for (uint32_t i = self->connections.len; i--;) {
        if (self->connections.items[i]->ended) {
            connection_free(self->connections.items[i]);
            self->connections.items[i] = vec_pop(&self->connections);
        }
    }
}

/* Clients get no farewell, so they take what is unanswered to the next daemon. */
static void cut_connections(daemon_state *self)
{
    vec_each(each, &self->connections)
        shutdown((*each)->fd, SHUT_RDWR);
    vec_each(each, &self->connections)
        connection_free(*each);
    vec_free(&self->connections);
}

/* Its life. */

/* Once its lock file is deleted, as with the whole store, the address belongs to a successor. */
static bool owns_address(const daemon_state *self)
{
    struct stat info;
    return fstat(self->lock, &info) == 0 && info.st_nlink;
}

static void restore_socket(daemon_state *self)
{
    int listener;
    if (access(self->address->socket, F_OK) == 0 || !owns_address(self) ||
        address_listen(&listener, self->address, NULL) != CG_OK)
        return;
    close(self->listener);
    self->listener = listener;
}

/* Until it has had a client, it waits as long as the one that started it would. */
static bool is_idle(daemon_state *self)
{
    uint64_t left_at = self->last_left_at;
    uint32_t idle_ms = registry_idle_ms(self->workspaces, WIRE_TIMEOUT_MS);
    return !self->connections.len && (clock_ms() - left_at >= idle_ms || !owns_address(self));
}

/* Returns why it ends. */
static const char *accept_until_done(daemon_state *self, int stop)
{
    for (;;) {
        struct pollfd fds[] = {{.fd = stop, .events = POLLIN},
                               {.fd = self->listener, .events = POLLIN}};
        poll(fds, COUNT_OF(fds), HOUSEKEEPING_MS);
        if (fds[0].revents)
            return "it was told to";
        reap_connections(self);
        if (is_idle(self))
            return "it is idle";
        if (fds[1].revents)
            accept_connection(self);
        else
            restore_socket(self);
        registry_trim(self->workspaces);
    }
}

/* Closing its output tells the process that started it that it listens. */
static void leave_streams(void)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (nothing < 0)
        return;
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    close(nothing);
}

static void serve(daemon_state *self, int stop)
{
    leave_streams();
    log_line("version " PACKAGE_VERSION " starts");
    self->last_left_at = self->started_at = clock_ms();
    self->workspaces = registry_new();
    registry_keep_unused(self->workspaces, MAX_UNUSED_PROJECTS);

    const char *reason = accept_until_done(self, stop);
    if (owns_address(self))
        unlink(self->address->socket);
    close(self->listener);
    cut_connections(self);
    registry_free(self->workspaces);
    log_line("it ends, as %s", reason);
}

/* The lock is left to the end of the process, which is what `daemon stop` waits for. */
cg_status daemon_run(const daemon_address *address, cg_error *err)
{
    daemon_state self = {.address = address};
    rpc_channel streams;
    cg_status status = address_prepare(address, err);
    if (status == CG_OK)
        status = stdio_channel_open(&streams, err);
    if (status == CG_OK)
        status = address_lock(&self.lock, address, err);
    if (status != CG_OK)
        return status;

    status = address_listen(&self.listener, address, err);
    if (status == CG_OK)
        status = log_open(address->log, err);
    if (status == CG_OK)
        serve(&self, streams.stop);
    if (owns_address(&self))
        unlink(address->lock);
    return status;
}
