// SPDX-License-Identifier: GPL-2.0
/* What perf says when AMD IBS refuses an event. Runs on any x86 CPU. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/compiler.h>
#include <linux/stringify.h>
#include "arch-tests.h"
#include "tests/refused-open.h"
#include "util/debug.h"
#include "util/map_symbol.h"
#include "util/mem-events.h"
#include "util/pmu.h"
#include "util/pmus.h"
#include "util/util.h"
#include "../util/mem-events.h"

#define TYPE_IBS_OP	9990
#define TYPE_IBS_FETCH	9991

static const struct fake_pmu_file pmus[] = {
	{ "cpu/type", "4" },
	{ "cpu/format/event", "config:0-7" },
	{ "ibs_op/type", __stringify(TYPE_IBS_OP) },
	{ "ibs_op/format/cnt_ctl", "config:19" },
	{ "ibs_op/format/ldlat", "config1:0-11" },
	{ "ibs_op/format/swfilt", "config2:0" },
	{ "ibs_fetch/type", __stringify(TYPE_IBS_FETCH) },
	{ "ibs_fetch/format/fetchlat", "config1:0-10" },
	{ "ibs_fetch/format/swfilt", "config2:0" },
	{}
};

static const struct fake_pmu_file pmus_without_swfilt[] = {
	{ "ibs_op/type", __stringify(TYPE_IBS_OP) },
	{}
};

static bool on_ibs(const struct perf_event_attr *attr)
{
	return attr->type == TYPE_IBS_OP || attr->type == TYPE_IBS_FETCH || attr->precise_ip;
}

/* The rules of arch/x86/events/amd/ibs.c, on a CPU that filters by privilege level. */
static int zen6_open(const struct perf_event_attr *attr, const struct perf_event_attr *leader)
{
	bool fetch = attr->type == TYPE_IBS_FETCH;
	u64 latency = attr->config1, period = attr->sample_period;

	if (!on_ibs(attr))
		return leader && on_ibs(leader) ? -EINVAL : 0;

	if (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_RAW) {
		bool forwarded = attr->type == PERF_TYPE_RAW ?
				 attr->config == 0x76 || attr->config == 0xc1 :
				 attr->config == PERF_COUNT_HW_CPU_CYCLES;

		if (!forwarded || attr->precise_ip > 2)
			return -EOPNOTSUPP;
	} else if (attr->type == PERF_TYPE_HW_CACHE) {
		return -ENOENT;
	} else if (attr->config >> 63) {
		return -EINVAL;
	} else if (!period) {
		period = (attr->config & 0xffff) << 4;
	} else if (attr->config & 0xffff) {
		return -EINVAL;
	}

	if (leader || attr->exclude_idle || attr->exclude_host || attr->exclude_guest)
		return -EINVAL;
	if (!attr->freq && period < (fetch ? 16 : 144))
		return -EINVAL;

	return latency && (latency < 128 || latency > (fetch ? 1920 : 2048)) ? -EINVAL : 0;
}

static int zen5_open(const struct perf_event_attr *attr, const struct perf_event_attr *leader)
{
	bool filter = attr->exclude_user || attr->exclude_kernel || attr->exclude_hv;

	return zen6_open(attr, leader) ?: on_ibs(attr) && filter && !attr->config2 ? -EINVAL : 0;
}

static const struct fake_machine zen6 = { pmus, zen6_open };
static const struct fake_machine zen5 = { pmus, zen5_open };
static const struct fake_machine no_swfilt = { pmus_without_swfilt, zen5_open };

/* The event that perf advises is this one, and it opens. */
#define ADVISES(event, advice, ...)						\
	{ &zen5, RECORD(event), .says = "can: -e " advice "\n", __VA_ARGS__ },	\
	{ &zen5, RECORD(advice), .never = "Failure", __VA_ARGS__ }

static int test__filters(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct refused_open cases[] = {
		ADVISES("ibs_op//u", "ibs_op/swfilt=1/u"),
		ADVISES("ibs_fetch/swfilt=0/k", "ibs_fetch/swfilt=1/k"),
		ADVISES("ibs_op/cnt_ctl,ldlat=128/", "ibs_op/cnt_ctl,ldlat=128,swfilt=1/u",
			UNPRIVILEGED),
		{ &zen5, RECORD("ibs_op/ldlat=128,name=slow/u"), .says = "add the term swfilt=1" },
		{ &zen5, RECORD("ibs_op/swfilt=1/I"), .says = "idle task", .never = "privilege" },
		{ &no_swfilt, RECORD("ibs_op//u"), .says = "Remove the mod", .never = "swfilt" },
		{ &no_swfilt, RECORD("ibs_op//"), UNPRIVILEGED, .says = "CAP_PERFMON" },
		/* The filter is not the cause. */
		{ &zen6, RECORD("ibs_op/config=0x8000000000000000/u"), .never = "IBS" },
		{ &zen6, RECORD("ibs_op/r8000000000000000/"), UNPRIVILEGED, .says = "Invalid" },
		{}
	};

	return refused_open__check(cases);
}

static int test__limits(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct refused_open cases[] = {
		{ &zen5, RECORD("ibs_op/period=143/u"), .says = "period of ibs_op is 144" },
		{ &zen5, RECORD("ibs_fetch/period=15/"), .says = "period of ibs_fetch is 16" },
		{ &zen5, STAT("ibs_op//"), .says = "needs a sample period" },
		{ &zen5, STAT("ibs_op/config=8/"), .says = "period of ibs_op is 144" },
		{ &zen5, RECORD("ibs_op/config=0x1000/"), .says = "also given in 'config'" },
		{ &zen5, RECORD("ibs_op/ldlat=127/"), .says = "ldlat from 128 to 2048" },
		{ &zen5, RECORD("ibs_op/ldlat=2049/"), .says = "ldlat from 128 to 2048" },
		{ &zen5, RECORD("ibs_fetch/fetchlat=1921/"), .says = "fetchlat from 128 to 1920" },
		{ &zen5, RECORD("{ibs_op//,ibs_op/cnt_ctl=1/}"), .says = "cannot share a group" },
		/* These keep each limit, which leaves the filter. */
		{ &zen5, RECORD("ibs_op/ldlat=128,period=144/u"), .says = "privilege level" },
		{ &zen5, RECORD("ibs_op/ldlat=2048,freq=100/u"), .says = "privilege level" },
		{ &zen5, RECORD("ibs_fetch/fetchlat=1920,period=16/u"), .says = "privilege level" },
		{ &zen5, STAT("ibs_op/config=0x1000/u"), .says = "privilege level" },
		{}
	};

	return refused_open__check(cases);
}

static int test__precise(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct refused_open cases[] = {
		ADVISES("cycles:pp", "ibs_op/swfilt=1/ppu", UNPRIVILEGED),
		ADVISES("cpu/event=0xc1,period=500/pk", "ibs_op/cnt_ctl=1,period=500,swfilt=1/pk"),
		{ &zen5, RECORD("cpu/event=0x76,period=100/p"), .says = "period of ibs_op is 144" },
		{ &zen5, RECORD("instructions:p"), .says = "only cycles, r076 and r0C1" },
		{ &zen5, RECORD("L1-dcache-loads:p"), .says = "only cycles, r076 and r0C1" },
		{ &zen5, RECORD("cycles:ppp"), .says = "precise up to 'pp'." },
		{
			&zen6, RECORD("{cycles:pp,instructions}"),
			.says = "cycles:pp uses AMD IBS, which cannot share a group with instr",
		},
		{ &zen6, RECORD("{instructions,cycles:pp}"), .says = "cycles:pp uses AMD IBS" },
		{ &zen6, RECORD("{cycles:P,instructions}"), .says = "cycles:P uses AMD IBS" },
		{ &zen6, RECORD("cycles:pp,instructions"), .never = "Failure" },
		{}
	};

	return refused_open__check(cases);
}

/* What perf mem prints when it is asked for one type, or NULL if it agrees. */
static char *mem_error(int type)
{
	FILE *saved = debug_file(), *log;
	char *text = NULL, *names = NULL;
	const char *argv[2];
	int argc = 0, err;
	size_t len;

	log = open_memstream(&text, &len);
	if (!log)
		return NULL;

	debug_set_file(log);
	perf_mem_record[type] = true;
	err = perf_mem_events__record_args(argv, &argc, &names);
	perf_mem_record[type] = false;
	debug_set_file(saved);
	fclose(log);
	free(names);

	if (err)
		return text;
	free(text);
	return NULL;
}

static int test__mem_type(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	char dir[] = "/tmp/perf-fake-pmus-XXXXXX";
	struct perf_pmu *ibs = NULL, *pmu = NULL;
	int dirfd, ret = TEST_OK;

	TEST_ASSERT_VAL("mkdtemp", mkdtemp(dir));
	perf_pmus__destroy();
	dirfd = open(dir, O_DIRECTORY);
	if (!fake_pmus__write(dir, pmus))
		ibs = perf_pmus__add_test_pmu(dirfd, "ibs_op");
	close(dirfd);
	rm_rf(dir);
	TEST_ASSERT_VAL("loading ibs_op", ibs);

	/* As on an AMD CPU, whatever this one is. */
	while ((pmu = perf_pmus__scan(pmu)))
		pmu->mem_events = pmu == ibs ? perf_mem_events_amd : NULL;

	for (int type = PERF_MEM_EVENTS__LOAD; type <= PERF_MEM_EVENTS__STORE; type++) {
		char *error = mem_error(type);

		if (!error || !strstr(error, "ibs_op samples loads and stores together")) {
			pr_debug("FAILED type %d: %s\n", type, error ?: "no error");
			ret = TEST_FAIL;
		}
		free(error);
	}
	perf_pmus__destroy();
	return ret;
}

static struct test_case tests__amd_ibs_errors[] = {
	OPEN_CASE("IBS filter errors", filters),
	OPEN_CASE("IBS period, latency and group errors", limits),
	OPEN_CASE("IBS errors of precise core events", precise),
	TEST_CASE("IBS error of perf mem for one type", mem_type),
	{ .name = NULL, }
};

struct test_suite suite__amd_ibs_errors = {
	.desc = "AMD IBS error messages",
	.test_cases = tests__amd_ibs_errors,
};
