// SPDX-License-Identifier: GPL-2.0
/* bloomgated: options, and the order of start and stop. */
#include <fcntl.h>
#include <getopt.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "service/control.h"
#include "service/duties.h"
#include "service/export.h"
#include "service/files.h"
#include "service/kernel.h"
#include "service/startup.h"
#include "service/status.h"
#include "service/task.h"

#define EXIT_ERROR 2
#define HOST_LOCK "/run/bloomgate/lock"

struct options {
	const char *config;
	const char *state;
	const char *socket;
	bool export;
};

static const char usage[] =
	"Usage: bloomgated [OPTION]...\n"
	"Loads bloomgate's lists into the kernel, keeps them fresh, and stores bans.\n"
	"It runs in the foreground; SIGHUP reloads, and `bloomgate` controls it.\n"
	"\n"
	"  --config FILE  default " CONFIG_DEFAULT_PATH "\n"
	"  --state DIR    default " FILES_DEFAULT_STATE "\n"
	"  --socket PATH  default " PROTOCOL_DEFAULT_SOCKET "\n"
	"  --export       serve `bloomgate export` and exit\n"
	"  --help, --version\n"
	"\n"
	"Example: bloomgated --config ./bloomgate.conf --state ./state\n";

static void parse_options(int argc, char **argv, struct options *options)
{
	static const struct option known[] = {
		{ "config", required_argument, NULL, 'c' },
		{ "state", required_argument, NULL, 'd' },
		{ "socket", required_argument, NULL, 's' },
		{ "export", no_argument, NULL, 'e' },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{},
	};
	int option;

	while ((option = getopt_long(argc, argv, "h", known, NULL)) > 0 &&
	       option != '?') {
		if (option == 'c')
			options->config = optarg;
		else if (option == 'd')
			options->state = optarg;
		else if (option == 's')
			options->socket = optarg;
		else if (option == 'e')
			options->export = true;
		else
			exit(fputs(option == 'h' ?
					   usage :
					   "bloomgated " BLOOMGATE_VERSION "\n",
				   stdout) < 0);
	}
	if (option == '?' || optind < argc) {
		fputs(usage, stderr);
		exit(EXIT_ERROR);
	}
}

static void prepare_process(void)
{
	struct rlimit files;

	umask(0077);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	/* One arena, which malloc_trim() can give back whole. */
	mallopt(M_ARENA_MAX, 1);
	if (!getrlimit(RLIMIT_NOFILE, &files)) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}
}

/* Held until exit. */
static int take_lock(const char *path, mode_t folder, struct failure *failure)
{
	int fd;

	files_make_parent(path, folder);
	fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
	if (fd >= 0 && !flock(fd, LOCK_EX | LOCK_NB))
		return 0;
	if (errno == EWOULDBLOCK)
		return fail_with(failure, -EBUSY,
				 "another bloomgated is running (it holds %s)",
				 path);
	return fail_with(
		failure, -ENOLCK,
		"cannot lock %s, which keeps a second bloomgated out: %m",
		path);
}

/*
 * The second lock helps when a service manager has removed the first. A disk
 * that cannot take it must not stop the start.
 */
static int take_locks(struct failure *failure)
{
	int err = take_lock(HOST_LOCK, 0755, failure);

	if (!err && take_lock(files_path("lock").text, 0711, failure) == -EBUSY)
		return -EBUSY;
	return err;
}

static int check_module(struct failure *failure)
{
	struct kernel_sets *sets;
	struct kernel kernel;
	int err = kernel_inspect(&kernel, &sets, failure);

	free(sets);
	kernel_close(&kernel);
	return err;
}

static int start(const struct options *options, struct failure *failure)
{
	int err = check_module(failure);

	err = err ?: take_locks(failure);
	err = err ?: duties_prepare(failure);
	err = err ?: control_open(options->socket, failure);
	if (err)
		return err;
	status_started();
	err = startup_load(options->config, failure) ?: duties_start(failure);
	if (err)
		control_remove();
	return err;
}

static int run(const struct options *options)
{
	struct failure failure;
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGHUP);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	pthread_sigmask(SIG_BLOCK, &signals, NULL);
	if (start(options, &failure)) {
		log_say(LOG_ERR, "%s", failure.message);
		sd_notifyf(0, "STATUS=%s", failure.message);
		return EXIT_ERROR;
	}
	sd_notify(0, "READY=1");
	log_say(LOG_INFO, "version " BLOOMGATE_VERSION " is ready");
	for (int caught = 0; caught != SIGINT && caught != SIGTERM;)
		if (!sigwait(&signals, &caught) && caught == SIGHUP)
			task_start(startup_hangup, NULL);
	sd_notify(0, "STOPPING=1");
	control_remove();
	duties_finish();
	return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	struct options options = {
		.config = CONFIG_DEFAULT_PATH,
		.state = FILES_DEFAULT_STATE,
		.socket = PROTOCOL_DEFAULT_SOCKET,
	};

	parse_options(argc, argv, &options);
	prepare_process();
	files_use(options.state);
	if (options.export)
		return export_run(options.config) ? EXIT_ERROR : EXIT_SUCCESS;
	return run(&options);
}
