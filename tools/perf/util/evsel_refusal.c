// SPDX-License-Identifier: GPL-2.0
/*
 * EINVAL and EOPNOTSUPP stand for many things. Find out which one it is, by
 * asking the kernel for variants of the refused event.
 */
#include <errno.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <perf/cpumap.h>
#include <perf/threadmap.h>
#include "../perf-sys.h"
#include "event.h"
#include "evsel.h"
#include "evsel_refusal.h"
#include "pmu.h"
#include "pmus.h"

int evsel__try_variant(struct evsel *evsel, const struct perf_event_attr *variant)
{
	int cpu = perf_cpu_map__cpu(evsel->core.cpus, 0).cpu;
	struct perf_event_attr attr = *variant;
	int fd, err, old_errno = errno;
	pid_t pid = 0;

	if (cpu != -1 && (evsel->core.system_wide ||
			  perf_thread_map__pid(evsel->core.threads, 0) == -1))
		pid = -1;

	attr.disabled = 1;
	attr.enable_on_exec = 0;
	/* Allow for the fallbacks that the event itself would get. */
	if (evsel->precise_max)
		attr.precise_ip = 0;
	fd = sys_perf_event_open(&attr, pid, cpu, /*group_fd=*/-1, /*flags=*/0);
	if (fd < 0 && errno == EOPNOTSUPP && !attr.exclude_host) {
		attr.exclude_guest = 1;
		fd = sys_perf_event_open(&attr, pid, cpu, /*group_fd=*/-1, /*flags=*/0);
	}

	err = fd < 0 ? -errno : 0;
	if (fd >= 0)
		close(fd);
	errno = old_errno;
	return err;
}

int evsel__precise_strerror(struct evsel *evsel, char *msg, size_t size)
{
	struct perf_event_attr attr = evsel->core.attr;

	/* With 'P', every level has been tried. */
	if (!attr.precise_ip || evsel->precise_max || !evsel__try_variant(evsel, &attr))
		return 0;

	do {
		if (!attr.precise_ip)
			return 0;
		attr.precise_ip--;
	} while (evsel__try_variant(evsel, &attr));

	if (!attr.precise_ip)
		return scnprintf(msg, size, "%s: The event opens only without the 'p' modifier.",
				 evsel__name(evsel));

	return scnprintf(msg, size, "%s: The event is precise up to '%.*s'.",
			 evsel__name(evsel), (int)attr.precise_ip, "ppp");
}

enum {
	NO_USER		= 1 << 0,
	NO_KERNEL	= 1 << 1,
	NO_IDLE		= 1 << 2,
	NO_HOST		= 1 << 3,
	NO_GUEST	= 1 << 4,
	NO_HV		= 1 << 5,
};

static unsigned int get_filters(const struct perf_event_attr *attr)
{
	bool only_hv = attr->exclude_hv && !attr->exclude_user && !attr->exclude_kernel;

	return (attr->exclude_user ? NO_USER : 0) | (attr->exclude_kernel ? NO_KERNEL : 0) |
	       (attr->exclude_idle ? NO_IDLE : 0) | (attr->exclude_host ? NO_HOST : 0) |
	       (attr->exclude_guest ? NO_GUEST : 0) | (only_hv ? NO_HV : 0);
}

static int try_filters(struct evsel *evsel, struct perf_event_attr attr, unsigned int filters)
{
	attr.exclude_user = !!(filters & NO_USER);
	attr.exclude_kernel = !!(filters & NO_KERNEL);
	attr.exclude_idle = !!(filters & NO_IDLE);
	attr.exclude_host = !!(filters & NO_HOST);
	attr.exclude_guest = !!(filters & NO_GUEST);
	/* 'u' and 'k' bring this one along. */
	if (!attr.exclude_user && !attr.exclude_kernel)
		attr.exclude_hv = !!(filters & NO_HV);

	return evsel__try_variant(evsel, &attr);
}

/* Any core PMU can count cycles, so only @filters can make that fail. */
static int try_cycles(struct evsel *evsel, unsigned int filters)
{
	const struct perf_pmu *pmu = evsel__find_pmu(evsel);
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
	};

	if (!pmu || !pmu->is_core)
		return -ENOENT;
	if (perf_pmus__supports_extended_type())
		attr.config |= (__u64)pmu->type << PERF_PMU_TYPE_SHIFT;

	return try_filters(evsel, attr, filters);
}

/* The core gives EINVAL for PERF_PMU_CAP_NO_EXCLUDE, and drivers give either. */
static bool may_be_filter(int err)
{
	return err == -EINVAL || err == -EOPNOTSUPP;
}

int evsel__filter_strerror(struct evsel *evsel, char *msg, size_t size)
{
	static const struct {
		unsigned int filter;
		const char *what, *how;
	} names[] = {
		{ NO_IDLE,	"the idle task",	"the 'I' modifier" },
		{ NO_HOST,	"the host",		"the 'G' modifier" },
		{ NO_GUEST,	"guests",		"the 'H' modifier" },
		{ NO_HV,	"the hypervisor",	"the 'u' and 'k' modifiers" },
		{ NO_USER,	"user space",		"the 'k' modifier or --all-kernel" },
		{ NO_KERNEL,	"the kernel",		"the 'u' modifier or --all-user" },
	};
	struct perf_event_attr attr = evsel->core.attr;
	unsigned int filters = get_filters(&attr);
	unsigned int forced = perf_event_paranoid_check(1) ? 0 : filters & NO_KERNEL;
	int len = 0;

	if (!filters || !may_be_filter(evsel__try_variant(evsel, &attr)))
		return 0;

	if (!try_filters(evsel, attr, forced)) {
		for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
			bool by_h = attr.exclude_user && attr.exclude_kernel &&
				    (names[i].filter & (NO_USER | NO_KERNEL));

			if (!(filters & names[i].filter) ||
			    !try_filters(evsel, attr, forced | names[i].filter))
				continue;

			len += scnprintf(msg + len, size - len,
					 "%s%s: PMU Hardware cannot exclude %s. Remove %s.",
					 len ? "\n" : "", evsel__name(evsel),
					 names[i].what, by_h ? "the 'h' modifier" : names[i].how);
		}
		return len;
	}

	if (!forced || !may_be_filter(try_cycles(evsel, forced)))
		return 0;

	len = scnprintf(msg, size,
			"No hardware events: the PMU cannot exclude the kernel, as perf_event_paranoid=%d demands. ",
			perf_event_paranoid());

	/* This user cannot find out whether privilege would let the PMU sample. */
	return len + scnprintf(msg + len, size - len, "%s",
			       attr.sample_period ? "Use a timer: -e task-clock" :
						    "Set it to 1, or get CAP_PERFMON.");
}

/* Some drivers give EOPNOTSUPP, not ENOENT, for a generic event that they lack. */
int evsel__missing_strerror(struct evsel *evsel, char *msg, size_t size)
{
	const struct perf_event_attr *refused = &evsel->core.attr;
	unsigned int filters = get_filters(refused);
	struct perf_event_attr count = {
		.size = sizeof(count),
		.type = refused->type,
		.config = refused->config,
	};

	if (count.type != PERF_TYPE_HARDWARE && count.type != PERF_TYPE_HW_CACHE)
		return 0;

	if (try_cycles(evsel, filters) || try_filters(evsel, count, filters) != -EOPNOTSUPP)
		return 0;

	return scnprintf(msg, size, "The %s event is not supported.", evsel__name(evsel));
}
