#include "server/stdio_channel.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static int stop_pipe[2];

static void request_stop(int signal_number)
{
    int saved = errno;
    if (write(stop_pipe[1], "", 1) < 0)
        raise(signal_number);
    errno = saved;
}

cg_status stdio_channel_open(rpc_channel *out, cg_error *err)
{
    if (pipe2(stop_pipe, O_CLOEXEC) != 0)
        return cg_fail(err, CG_EIO, "cannot make a pipe: %s", strerror(errno));

    struct sigaction once = {.sa_handler = request_stop, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGTERM, &once, NULL);
    sigaction(SIGINT, &once, NULL);
    sigaction(SIGHUP, &once, NULL);
    signal(SIGPIPE, SIG_IGN);
    *out = (rpc_channel){STDIN_FILENO, STDOUT_FILENO, .stop = stop_pipe[0]};
    return CG_OK;
}
