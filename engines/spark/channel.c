#include "engines/spark/channel.h"

#include "core/json.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DRIVER_SOCKET = 3, POLL_MILLISECONDS = 100, READ_SIZE = 1 << 16 };

/* Takes the package from beside this program, in a wheel, an installation or a checkout, so that
 * the two are of one version. Its argument is this program's path. */
static const char bootstrap[] =
    "import importlib.util as util, pathlib, sys\n"
    "top = pathlib.Path(sys.argv[1]).resolve().parent.parent\n"
    "places = [top, top / 'python/farrow', *top.glob('" FARROW_LIBDIR "/farrow/python/farrow')]\n"
    "package = next(place for place in places if (place / 'native.py').exists())\n"
    "spec = util.spec_from_file_location('farrow', package / '__init__.py')\n"
    "sys.modules['farrow'] = util.module_from_spec(spec)\n"
    "spec.loader.exec_module(sys.modules['farrow'])\n"
    "sys.path.remove('') if '' in sys.path else None\n"
    "sys.tracebacklimit = 0\n"
    "from farrow.spark.driver import main\n"
    "main()\n";

static const char *python(void)
{
    const char *named = getenv("PYSPARK_DRIVER_PYTHON");
    named = named && *named ? named : getenv("PYSPARK_PYTHON");
    return named && *named ? named : "python3";
}

/* In a process group of its own, so that it hears of Ctrl-C once, from us. Returns an errno. */
static int spawn(pid_t *process, int socket, const char *program)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions); /* these two only clear memory */
    posix_spawnattr_init(&attributes);
    const char *words[] = {python(), "-c", bootstrap, program, nullptr};
    int problem = posix_spawn_file_actions_adddup2(&actions, socket, DRIVER_SOCKET);
    problem = problem ? problem : posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    problem = problem
                  ? problem
                  : posix_spawnp(process, words[0], &actions, &attributes, (char **)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return problem;
}

bool fw_channel_start(fw_channel *channel, fw_error *error)
{
    int ends[2];
    char *program = realpath("/proc/self/exe", nullptr);
    if (!program || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        fw_fail_errno(error, "cannot start Spark's driver");
        free(program);
        return false;
    }
    int problem = spawn(&channel->process, ends[1], program);
    free(program);
    close(ends[1]);
    channel->socket = ends[0];
    if (problem) {
        close(ends[0]);
        channel->process = 0;
        errno = problem;
        return fw_fail_errno(error, "cannot run %s, which drives Spark; set PYSPARK_PYTHON",
                             python());
    }
    return true;
}

static bool fail_gone(fw_error *error)
{
    return fw_fail(
        error, FW_IO_ERROR,
        "Spark's driver has ended. It needs Java, and pyspark 4.1, pandas and pyarrow in "
        "%s; set PYSPARK_PYTHON, or in a checkout use `./dev spark farrow run ...`",
        python());
}

static bool send_line(const fw_channel *channel, const json_t *request, fw_error *error)
{
    char *line = request ? fw_json_text(request, JSON_COMPACT) : nullptr;
    if (!line) {
        return fw_fail(error, FW_BAD_INPUT, "on Spark, the script and its paths must be UTF-8");
    }
    size_t size = strlen(line);
    line[size++] = '\n';
    ssize_t sent = 0;
    for (size_t done = 0; done < size && (sent >= 0 || errno == EINTR);) {
        sent = send(channel->socket, line + done, size - done, MSG_NOSIGNAL);
        done += sent > 0 ? (size_t)sent : 0;
    }
    free(line);
    return sent > 0 || fail_gone(error);
}

/* After an interruption it still waits, so that the driver has cleaned up when this returns. */
static bool receive_line(const fw_channel *channel, fw_buffer *line, fw_error *error)
{
    bool wanted = true;
    while (!fw_text_ends_with(fw_buffer_text(line), "\n")) {
        if (wanted && !fw_monitor_report(channel->monitor, "running on Spark", -1, error)) {
            wanted = false;
            kill(channel->process, SIGINT);
        }
        if (poll(&(struct pollfd){channel->socket, .events = POLLIN}, 1, POLL_MILLISECONDS) <= 0) {
            continue;
        }
        void *room = fw_buffer_reserve(line, READ_SIZE);
        if (!room) {
            return fw_fail_memory(error);
        }
        ssize_t size = read(channel->socket, room, READ_SIZE);
        if (size <= 0) {
            return wanted && fail_gone(error);
        }
        line->size += (size_t)size;
    }
    return wanted;
}

json_t *fw_channel_ask(fw_channel *channel, json_t *request, fw_error *error)
{
    fw_buffer line = {};
    bool answered = send_line(channel, request, error) && receive_line(channel, &line, error);
    json_t *reply = answered ? json_loadb(line.data, line.size, JSON_ALLOW_NUL, nullptr) : nullptr;
    json_decref(request);
    fw_buffer_free(&line);
    const char *problem = json_string_value(json_object_get(reply, "problem"));
    if (answered && (!reply || problem)) {
        fw_fail(error,
                json_is_true(json_object_get(reply, "of_files")) ? FW_IO_ERROR : FW_BAD_INPUT, "%s",
                problem ? problem : "Spark's driver gave an answer that is not JSON");
        json_decref(reply);
        return nullptr;
    }
    return reply;
}

void fw_channel_close(fw_channel *channel)
{
    if (channel->process) {
        close(channel->socket);
        while (waitpid(channel->process, nullptr, 0) < 0 && errno == EINTR) {
        }
    }
}
