/* daemon.c: one thread accepts connections and does the housekeeping, and each connection has a
 * thread of its own. */
#include "server/daemon/daemon.h"

#include "base/json_writer.h"
#include "server/daemon/log.h"
#include "server/daemon/wire.h"
#include "system/clock.h"
#include "system/folder.h"
#include "system/ipc.h"
#include "system/lock.h"
#include "system/process.h"
#include "system/thread.h"

enum {
    MAX_UNUSED_PROJECTS = 4,
    HOUSEKEEPING_MS = 200,
};

typedef struct daemon_state daemon_state;

typedef struct {
    daemon_state *daemon;
    descriptor fd;
    uv_thread_t thread;
    atomic_bool ended;
} connection;

struct daemon_state {
    const daemon_address *address;
    descriptor lock, listener;
    event_loop *loop;
    stream *incoming; /* Of the listener, while there is one. */
    daemon_log log;
    registry *workspaces;
    uint64_t started_at;           /* By clock_ms(), as is the other time. */
    VEC(connection *) connections; /* The accepting thread's own. */

    atomic_uint clients;
    _Atomic uint64_t last_left_at;
};

/* Status. */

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
    jw_object(out, NULL);
    jw_bool(out, "running", true);
    jw_int(out, "pid", process_own_id());
    jw_int(out, "uptimeMs", clock_ms() - self->started_at);
    jw_int(out, "residentBytes", process_resident_bytes());
    jw_int(out, "clients", self->clients);
    jw_string(out, "socket", self->address->socket);
    jw_string(out, "log", self->address->log);
    jw_array(out, "projects");
    registry_each(self->workspaces, describe_project, out);
    jw_end_array(out);
    jw_end_object(out);
}

/* Connections. */

static void serve_client(daemon_state *self, descriptor fd, const service *wanted)
{
    static const char *const names[] = {[SERVICE_LSP] = "an editor", [SERVICE_MCP] = "an agent"};
    const char *folder = wanted->who.source->folder;
    if (wanted->kind < COUNT_OF(names))
        log_line(&self->log, "%s connects from %s", names[wanted->kind],
                 folder ? folder : "a removed folder");

    cg_error err;
    self->clients++;
    if (wire_send(fd, FRAMING_LINES, SLICE("{}")) &&
        service_run_on_socket(wanted, fd, self->workspaces, &err) != CG_OK)
        log_line(&self->log, "a connection fails: %s", err.message);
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
    socket_hang_up(self->fd);
    greeting_free(&hello);
    strbuf_free(&description);
    strbuf_free(&line);
    self->ended = true;
}

static void accept_connection(daemon_state *self)
{
    connection *fresh = cg_calloc(1, sizeof *fresh);
    fresh->daemon = self;
    fresh->fd = socket_accept(self->listener);
    if (fresh->fd != NO_DESCRIPTOR &&
        thread_start(&fresh->thread, serve_connection, fresh, NULL) == CG_OK) {
        vec_push(&self->connections, fresh);
        return;
    }
    descriptor_close(fresh->fd);
    free(fresh);

    /* When descriptors run out, the listener stays readable, and would be tried without pause. */
    uv_sleep(HOUSEKEEPING_MS);
}

static void connection_free(connection *self)
{
    uv_thread_join(&self->thread);
    descriptor_close(self->fd);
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

/* Clients get no goodbye, so they take what is unanswered to the next daemon. */
static void cut_connections(daemon_state *self)
{
    vec_each(each, &self->connections)
        socket_hang_up((*each)->fd);
    vec_each(each, &self->connections)
        connection_free(*each);
    vec_free(&self->connections);
}

/* Starting and ending. */

/* Once its lock file is deleted, as with the whole store, the address belongs to a successor. */
static bool owns_address(const daemon_state *self)
{
    return descriptor_stat(self->lock).link_count;
}

static void stop_listening(daemon_state *self)
{
    if (!self->incoming)
        return;
    stream_close(self->incoming);
    descriptor_close(self->listener);
    self->incoming = NULL;
}

static cg_status start_listening(daemon_state *self, cg_error *err)
{
    descriptor listener;
    cg_status status = socket_listen(&listener, self->address->socket, err);
    if (status != CG_OK)
        return status;
    stop_listening(self);
    self->listener = listener;
    self->incoming = stream_open(self->loop, listener, NO_DESCRIPTOR);
    return CG_OK;
}

/* Before its first client, the daemon waits as long as the process that started it would. */
static bool is_idle(daemon_state *self)
{
    uint64_t left_at = self->last_left_at;
    uint32_t idle_ms = registry_idle_ms(self->workspaces, WIRE_TIMEOUT_MS);
    return !self->connections.len && (clock_ms() - left_at >= idle_ms || !owns_address(self));
}

/* Returns why the daemon ends. */
static const char *accept_until_done(daemon_state *self, stream *stop)
{
    for (;;) {
        stream_want(stop, true, false);
        stream_want(self->incoming, true, false);
        event_loop_wait(self->loop, HOUSEKEEPING_MS);
        if (stream_is_readable(stop))
            return "it was told to";
        reap_connections(self);
        if (is_idle(self))
            return "it is idle";
        if (stream_is_readable(self->incoming))
            accept_connection(self);
        else if (!file_exists(self->address->socket) && owns_address(self))
            start_listening(self, NULL);
        registry_trim(self->workspaces);
    }
}

static void serve(daemon_state *self, descriptor signals)
{
    /* Closing its output tells the process that started the daemon that it listens. */
    process_redirect(STANDARD_INPUT, NO_DESCRIPTOR);
    process_redirect(STANDARD_OUTPUT, NO_DESCRIPTOR);
    log_line(&self->log, "version " PACKAGE_VERSION " starts");
    self->last_left_at = self->started_at = clock_ms();
    self->workspaces = registry_new();
    registry_keep_unused(self->workspaces, MAX_UNUSED_PROJECTS);

    stream *stop = stream_open(self->loop, signals, NO_DESCRIPTOR);
    const char *reason = accept_until_done(self, stop);
    stream_close(stop);
    if (owns_address(self))
        file_remove(self->address->socket, NULL);
    stop_listening(self);
    cut_connections(self);
    registry_free(self->workspaces);
    log_line(&self->log, "it ends, as %s", reason);
}

/* The lock is left to the end of the process, which is what `daemon stop` waits for. */
cg_status daemon_run(const daemon_address *address, cg_error *err)
{
    daemon_state self = {.address = address};
    rpc_channel streams;
    cg_error cause;
    if (folder_make_private(address->folder, err) != CG_OK ||
        rpc_channel_of_process(&streams, err) != CG_OK)
        return CG_EIO;
    cg_status status = pid_lock_take(&self.lock, address->lock, &cause);
    if (status != CG_OK)
        return cg_fail(err, status, "%s: %s", address->lock, cause.message);

    status = event_loop_new(&self.loop, err);
    if (status == CG_OK)
        status = start_listening(&self, err);
    if (status == CG_OK)
        status = log_open(&self.log, address->log, err);
    if (status == CG_OK)
        serve(&self, streams.stop);
    stop_listening(&self);
    event_loop_free(self.loop);
    if (owns_address(&self))
        file_remove(address->lock, NULL);
    return status;
}
