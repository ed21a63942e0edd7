// SPDX-License-Identifier: GPL-2.0
/* Find out which of the rules of AMD IBS a refused event breaks. */
#include <errno.h>
#include <string.h>
#include <linux/kernel.h>
#include "util/event.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/evsel_refusal.h"
#include "util/pmu.h"
#include "util/pmus.h"
#include "amd-ibs.h"

#define IBS_FETCH_MIN_PERIOD	16
#define IBS_OP_MIN_PERIOD	144

/* The bits of config that can give the period, in place of sample_period. */
#define IBS_FETCH_PERIOD_BITS	0x0000ffffULL
#define IBS_OP_PERIOD_BITS	0x07f0ffffULL

/* The term swfilt, in config2. */
#define IBS_SW_FILTER		1

/* The raw core events that IBS can stand in for. */
#define CORE_CYCLES		0x76
#define CORE_MICRO_OPS		0xc1

static bool is_ibs_op(const struct perf_pmu *pmu)
{
	return !strcmp(pmu->name, "ibs_op");
}

/* The IBS PMU that the kernel gives the event to, if any. */
static struct perf_pmu *ibs_pmu(struct evsel *evsel)
{
	struct perf_pmu *pmu = evsel__find_pmu(evsel);

	if (!pmu)
		return NULL;

	/* If an event with 'P' failed, its last attempt was not precise. */
	if (pmu->is_core && evsel->core.attr.precise_ip &&
	    (evsel->supported || !evsel->precise_max))
		return perf_pmus__find("ibs_op");

	return is_ibs_op(pmu) || !strcmp(pmu->name, "ibs_fetch") ? pmu : NULL;
}

static bool is_raw(const struct perf_event_attr *attr, u64 config)
{
	return attr->type == PERF_TYPE_RAW && attr->config == config;
}

/* For a precise event of the core PMU. */
static int precise_strerror(struct evsel *evsel, char *msg, size_t size)
{
	struct perf_event_attr attr = evsel->core.attr;

	attr.precise_ip = 0;
	if (evsel__match(evsel, HARDWARE, HW_CPU_CYCLES) || is_raw(&attr, CORE_CYCLES) ||
	    is_raw(&attr, CORE_MICRO_OPS) || evsel__try_variant(evsel, &attr))
		return 0;

	return scnprintf(msg, size,
			 "On AMD, only cycles, r076 and r0C1 (micro-ops) can be precise. Remove the 'p' modifier.");
}

static int period_strerror(struct evsel *evsel, struct perf_pmu *ibs, char *msg, size_t size)
{
	const struct perf_event_attr *attr = &evsel->core.attr;
	unsigned int least = is_ibs_op(ibs) ? IBS_OP_MIN_PERIOD : IBS_FETCH_MIN_PERIOD;
	u64 bits = is_ibs_op(ibs) ? IBS_OP_PERIOD_BITS : IBS_FETCH_PERIOD_BITS;
	bool in_config = evsel->pmu == ibs && (attr->config & bits);
	/* The low 16 bits count in sixteens. */
	u64 period = in_config ? (attr->config & 0xffff) << 4 | (attr->config & bits & ~0xffffULL) :
				 attr->sample_period;

	if (!period)
		return scnprintf(msg, size,
				 "AMD IBS needs a sample period. Use 'perf record', or count another event.");

	if (attr->sample_period && in_config)
		return scnprintf(msg, size,
				 "The period of %s is also given in 'config'. Use -c or 'period=' alone.",
				 ibs->name);

	if (!attr->freq && period < least)
		return scnprintf(msg, size,
				 "The least sample period of %s is %u. Raise -c or 'period='.",
				 ibs->name, least);
	return 0;
}

static int latency_strerror(struct evsel *evsel, char *msg, size_t size)
{
	static const struct {
		const char *term;
		unsigned int least, most;
	} limits[] = {
		{ "ldlat", 128, 2048 },
		{ "fetchlat", 128, 1920 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(limits); i++) {
		u64 val;

		if (!evsel__config_exists(evsel, limits[i].term) ||
		    evsel__get_config_val(evsel, limits[i].term, &val))
			continue;

		if (val && (val < limits[i].least || val > limits[i].most))
			return scnprintf(msg, size,
					 "AMD IBS takes %s from %u to %u, or 0 for no threshold.",
					 limits[i].term, limits[i].least, limits[i].most);
	}
	return 0;
}

static bool is_hardware(struct evsel *evsel)
{
	const struct perf_pmu *pmu = evsel__find_pmu(evsel);

	return pmu && !perf_pmu__is_software(pmu);
}

/* A group has one hardware PMU, and IBS has room for one event. */
static int group_strerror(struct evsel *evsel, char *msg, size_t size)
{
	struct evsel *leader = evsel__leader(evsel), *pos;

	for_each_group_evsel(pos, leader) {
		struct evsel *ibs = ibs_pmu(evsel) ? evsel : pos;

		if (pos == evsel)
			break;
		if (!pos->supported || !is_hardware(pos) || !is_hardware(evsel) || !ibs_pmu(ibs))
			continue;

		return scnprintf(msg, size,
				 "%s uses AMD IBS, which cannot share a group with %s. Remove the braces.",
				 evsel__name(ibs), evsel__name(ibs == pos ? evsel : pos));
	}
	return 0;
}

/* Is this term of the user's still right in an IBS event that has swfilt=1? */
static bool keeps_term(struct evsel *evsel, struct perf_pmu *ibs, const char *term)
{
	char name[32];

	scnprintf(name, sizeof(name), "%.*s", (int)strcspn(term, "=,/"), term);
	if (!*name || !strcmp(name, "swfilt"))
		return false;

	/* Of a core event, leave out what selects it. */
	return evsel->pmu == ibs ||
	       (term[strlen(name)] == '=' && strcmp(name, "config") &&
		!perf_pmu__has_format(evsel->pmu, name));
}

/* Print the event as the user wrote it, but on IBS and with swfilt=1. */
static int print_with_swfilt(struct evsel *evsel, struct perf_pmu *ibs, char *msg, size_t size)
{
	const char *name = evsel__name(evsel);
	const char *pos = strchr(name, '/'), *end = strrchr(name, '/') ?: strchr(name, ':');
	int len = scnprintf(msg, size, "%s/", ibs->name);

	if (is_raw(&evsel->core.attr, CORE_MICRO_OPS))
		len += scnprintf(msg + len, size - len, "cnt_ctl=1,");

	while (pos && pos < end) {
		int n = strcspn(++pos, ",/");

		if (keeps_term(evsel, ibs, pos))
			len += scnprintf(msg + len, size - len, "%.*s,", n, pos);
		pos += n;
	}
	return len + scnprintf(msg + len, size - len, "swfilt=1/%s", end ? end + 1 : "");
}

static int filter_strerror(struct evsel *evsel, struct perf_pmu *ibs, char *msg, size_t size)
{
	struct perf_event_attr attr = evsel->core.attr;
	int len;

	if (attr.exclude_idle || attr.exclude_host || attr.exclude_guest)
		return scnprintf(msg, size,
				 "AMD IBS cannot exclude the idle task, the host or guests. Remove the 'I', 'G' or 'H' modifier.");

	/* sysfs does not tell whether the CPU filters by privilege level, so try. */
	if (!evsel__try_variant(evsel, &attr))
		return 0;

	len = scnprintf(msg, size, "AMD IBS cannot filter by privilege level on this CPU. ");

	attr.config2 |= IBS_SW_FILTER;
	if (perf_pmu__has_format(ibs, "swfilt") && !evsel__try_variant(evsel, &attr)) {
		/* With name=, the user's terms are lost. */
		if (evsel->pmu == ibs && !strchr(evsel__name(evsel), '/'))
			return len + scnprintf(msg + len, size - len,
					       "The kernel can: add the term swfilt=1.");

		len += scnprintf(msg + len, size - len, "The kernel can: -e ");
		return len + print_with_swfilt(evsel, ibs, msg + len, size - len);
	}

	attr = evsel->core.attr;
	attr.exclude_user = 0;
	attr.exclude_kernel = 0;
	attr.exclude_hv = 0;
	if (!evsel__try_variant(evsel, &attr))
		return len + scnprintf(msg + len, size - len,
				       "Remove the modifier or option that asks for it.");

	/* A kernel without swfilt is older than any support for the CPU's filter. */
	if (!perf_pmu__has_format(ibs, "swfilt") && !perf_event_paranoid_check(1))
		return len + scnprintf(msg + len, size - len,
				       "Set perf_event_paranoid to 1, or get CAP_PERFMON.");
	return 0;
}

int amd_ibs__open_strerror(struct evsel *evsel, int err, char *msg, size_t size)
{
	struct perf_pmu *ibs = ibs_pmu(evsel);

	if (ibs && ibs != evsel->pmu && (err == EOPNOTSUPP || err == ENOENT))
		return precise_strerror(evsel, msg, size);

	if (err != EINVAL)
		return 0;

	if (!ibs)
		return group_strerror(evsel, msg, size);

	return period_strerror(evsel, ibs, msg, size) ?:
	       latency_strerror(evsel, msg, size) ?:
	       group_strerror(evsel, msg, size) ?:
	       filter_strerror(evsel, ibs, msg, size);
}
