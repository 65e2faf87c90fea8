/* relay.c: one thread passes whole messages each way, and keeps a journal of them.
 *
 * A link that is cut is made again only when there is something to ask, so a daemon that was
 * stopped is not restarted while its editors are quiet. */
#include "server/daemon/relay.h"

#include "server/client_process.h"
#include "server/daemon/client.h"
#include "server/daemon/journal.h"
#include "server/daemon/wire.h"
#include "system/clock.h"
#include "system/ipc.h"
#include "system/thread.h"

/* Silence is counted in ticks, so time spent suspended makes no daemon look stuck. */
enum {
    TICK_MS = CLIENT_PROCESS_POLL_MS
};

typedef struct {
    const daemon_address *address;
    const service *wanted;
    void (*warn)(const char *text);
    event_loop *loop;
    peer client;
    journal *said;
    bool input_ended;
    uint64_t tick_at; /* By clock_ms(). */

    descriptor link; /* The socket of `server`. NO_DESCRIPTOR while there is none. */
    peer server;
    bool is_asked;         /* The server has been sent something since it was last heard. */
    unsigned silent_ticks; /* Since then, while an answer was wanted. */

    bool ended; /* The service is over, with this outcome. */
    cg_status outcome;
    cg_error *err;

    /* The thread that serves where no daemon can, and its socket, or NO_DESCRIPTOR. */
    uv_thread_t fallback;
    descriptor fallback_socket;
} relay;

/* The link. */

static void run_fallback(void *argument)
{
    const relay *self = argument;
    cg_error err;
    registry *workspaces = registry_new();
    service_run_on_socket(self->wanted, self->fallback_socket, workspaces, &err);
    registry_free(workspaces);
    socket_hang_up(self->fallback_socket);
}

/* Returns the socket that leads to the new thread, or NO_DESCRIPTOR. */
static descriptor start_fallback(relay *self)
{
    descriptor ends[2];
    if (!socket_pair(ends))
        return NO_DESCRIPTOR;
    self->fallback_socket = ends[1];
    if (thread_start(&self->fallback, run_fallback, self, NULL) == CG_OK)
        return ends[0];
    descriptor_close(ends[0]);
    descriptor_close(ends[1]);
    return self->fallback_socket = NO_DESCRIPTOR;
}

static void link_to(relay *self, descriptor link)
{
    if (link == NO_DESCRIPTOR) {
        self->ended = true;
        self->outcome = cg_fail(self->err, CG_EIO, "cannot start a thread");
        return;
    }
    self->link = link;
    self->is_asked = false;
    self->silent_ticks = 0;
    peer_open(&self->server, self->loop, (rpc_channel){link, link, NO_DESCRIPTOR},
              (frame_decoder){service_framing(self->wanted), .trusted = true});
    journal_replay(self->said, &self->server);
}

static void do_without_daemon(relay *self, const cg_error *cause)
{
    self->warn(cause->message);
    link_to(self, start_fallback(self));
}

static void open_link(relay *self)
{
    descriptor link;
    cg_error err;
    if (daemon_connect(&link, self->address, self->wanted, &err) == CG_OK)
        link_to(self, link);
    else
        do_without_daemon(self, &err);
}

static void close_link(relay *self)
{
    if (self->link == NO_DESCRIPTOR)
        return;
    peer_close(&self->server);
    descriptor_close(self->link);
    if (self->fallback_socket != NO_DESCRIPTOR)
        uv_thread_join(&self->fallback);
    descriptor_close(self->fallback_socket);
    self->link = self->fallback_socket = NO_DESCRIPTOR;
}

static void cut_link(relay *self)
{
    cg_error deaths;
    close_link(self);
    daemon_fail_for_deaths(self->address, &deaths);
    journal_cut(self->said, &self->client, DAEMON_MAX_ATTEMPTS, deaths.message);
}

/* A quiet client has no need of the daemon, and keeps its link however silent that is. */
static void count_silence(relay *self)
{
    bool is_daemon = self->link != NO_DESCRIPTOR && self->fallback_socket == NO_DESCRIPTOR;
    bool is_wanted = self->is_asked || self->input_ended || journal_awaits(self->said);
    if (!is_daemon || !is_wanted || ++self->silent_ticks <= WIRE_TIMEOUT_MS / TICK_MS)
        return;
    cg_error silence;
    daemon_give_up(&silence);
    cut_link(self);
    do_without_daemon(self, &silence);
}

/* Messages. */

static void pass_to_server(void *context, slice body)
{
    relay *self = context;
    if (self->link == NO_DESCRIPTOR)
        open_link(self);
    journal_sent(self->said, body);
    self->is_asked = true;
    if (self->link != NO_DESCRIPTOR)
        peer_send(&self->server, body);
}

static void pass_to_client(void *context, slice body)
{
    relay *self = context;
    slice problem;
    self->ended = goodbye_read(&problem, body);
    if (self->ended && problem.len)
        self->outcome = cg_fail(self->err, CG_EIO, "%.*s", SLICE_ARGS(problem));
    else if (!self->ended && body.len && journal_received(self->said, body))
        peer_send(&self->client, body);
}

static void read_server(relay *self)
{
    self->is_asked = false;
    self->silent_ticks = 0;
    bool is_open = peer_read(&self->server, pass_to_client, self);
    if (self->ended) {
        close_link(self);
    } else if (!is_open) {
        cut_link(self);
        if (journal_awaits(self->said))
            open_link(self);
    }
}

/* Returns whether some of what is for the server is still unwritten. */
static bool flush_server(relay *self)
{
    if (self->link == NO_DESCRIPTOR) {
        self->ended |= self->input_ended;
        return false;
    }
    output_state state = peer_flush(&self->server, true);
    if (state == OUTPUT_OVERFLOWED)
        socket_hang_up(self->link);
    else if (state == OUTPUT_EMPTY && self->input_ended)
        socket_end_output(self->link);
    return state == OUTPUT_WAITING;
}

static void exchange_messages(relay *self)
{
    for (;;) {
        if (clock_ms() >= self->tick_at) {
            if (client_process_is_gone(journal_client_process(self->said)))
                return;
            count_silence(self);
            self->tick_at = clock_ms() + TICK_MS;
        }
        bool backed_up = flush_server(self);
        bool reading = !self->input_ended && !self->ended && !backed_up;
        if (!peer_wait(&self->client, reading, self->ended, TICK_MS, &self->outcome, self->err))
            return;
        if (self->link != NO_DESCRIPTOR && stream_is_readable(self->server.stream))
            read_server(self);
        if (!self->ended && !peer_read(&self->client, pass_to_server, self))
            self->input_ended = true;
    }
}

cg_status relay_run(rpc_channel channel, const daemon_address *address, const service *wanted,
                    void (*warn)(const char *text), cg_error *err)
{
    relay self = {
        address, wanted, warn, .link = NO_DESCRIPTOR, .err = err, .fallback_socket = NO_DESCRIPTOR};
    cg_status status = event_loop_new(&self.loop, err);
    if (status != CG_OK)
        return status;
    self.said = journal_new();
    open_link(&self);
    peer_open(&self.client, self.loop, channel, (frame_decoder){service_framing(wanted)});
    exchange_messages(&self);
    close_link(&self);
    peer_close(&self.client);
    journal_free(self.said);
    event_loop_free(self.loop);
    return self.outcome;
}
