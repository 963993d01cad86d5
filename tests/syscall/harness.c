// SPDX-License-Identifier: GPL-2.0
#include "harness.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>

#include "device.h"
#include "netlink.h"

#define PAGE 4096

void give_up(const char *file, int line, const char *condition)
{
	fprintf(stderr, "%s:%d: not true: %s (errno: %m)\n", file, line,
		condition);
	_exit(1);
}

void module_load_with(const char *parameters)
{
	const char *path = getenv("MODULE");
	int fd;

	require(getenv("IN_VM") && path);
	fd = open(path, O_RDONLY);
	require(!syscall(SYS_finit_module, fd, parameters, 0));
	close(fd);
	device_open();
}

void module_load(void)
{
	module_load_with("");
}

void module_unload(void)
{
	close(device);
	clients_close();
	require(!syscall(SYS_delete_module, "bloomgate", O_NONBLOCK));
}

int case_setup(void **state)
{
	module_load();
	*state = client_open();
	return 0;
}

int case_teardown(void **state)
{
	(void)state;
	module_unload();
	return 0;
}

void write_file(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY);

	require(write(fd, text, strlen(text)) == (ssize_t)strlen(text));
	close(fd);
}

long read_figure(const char *path, const char *label)
{
	FILE *file = fopen(path, "r");
	char line[256];

	require(file);
	do
		require(fgets(line, sizeof(line), file));
	while (strncmp(line, label, strlen(label)));
	fclose(file);
	return strtol(line + strlen(label), NULL, 10);
}

long env_number(const char *name, long fallback)
{
	const char *text = getenv(name);

	return text && *text ? strtol(text, NULL, 10) : fallback;
}

long kernel_memory(void)
{
	return read_figure("/proc/meminfo", "SUnreclaim:") +
	       read_figure("/proc/meminfo", "VmallocUsed:") +
	       read_figure("/proc/meminfo", "Percpu:");
}

double seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_BOOTTIME, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

void sleep_ms(long milliseconds)
{
	usleep(milliseconds * 1000);
}

bool all_zero(const void *data, size_t size)
{
	const char *bytes = data;

	return !size || (!bytes[0] && !memcmp(bytes, bytes + 1, size - 1));
}

void *zeroed(size_t count, size_t size)
{
	void *memory = calloc(count, size);

	require(memory);
	return memory;
}

void *before_hole(size_t size)
{
	char *pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	require(size <= PAGE && !mprotect(pages + PAGE, PAGE, PROT_NONE));
	return pages + PAGE - size;
}

/* Knuth's 64-bit congruence, of which the high half is good. */
uint32_t random_below(uint64_t *state, uint32_t limit)
{
	*state = *state * 6364136223846793005 + 1442695040888963407;
	return (*state >> 32) * limit >> 32;
}

bool in_child(void (*body)(void))
{
	pid_t child = fork();
	int status;

	if (!child) {
		body();
		_exit(0);
	}
	require(waitpid(child, &status, 0) == child);
	return status == 0;
}

struct worker {
	pthread_t thread;
	void (*body)(unsigned int index);
	unsigned int index;
};

static void *work(void *argument)
{
	const struct worker *worker = argument;

	worker->body(worker->index);
	return NULL;
}

void in_threads(unsigned int count, void (*body)(unsigned int))
{
	struct worker *workers = zeroed(count, sizeof(*workers));

	for (unsigned int i = 0; i < count; i++) {
		workers[i] = (struct worker){ .body = body, .index = i };
		require(!pthread_create(&workers[i].thread, NULL, work,
					&workers[i]));
	}
	for (unsigned int i = 0; i < count; i++)
		pthread_join(workers[i].thread, NULL);
	free(workers);
}
