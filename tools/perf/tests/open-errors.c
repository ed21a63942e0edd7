// SPDX-License-Identifier: GPL-2.0
/* What perf says when a PMU refuses an event with EINVAL or EOPNOTSUPP. */
#include <errno.h>
#include <linux/compiler.h>
#include <linux/stringify.h>
#include "refused-open.h"
#include "tests.h"

#define TYPE_MSR	9990

static const struct fake_pmu_file core_pmu[] = {
	{ "cpu/type", "4" },
	{}
};

static const struct fake_pmu_file core_and_msr[] = {
	{ "cpu/type", "4" },
	{ "msr/type", __stringify(TYPE_MSR) },
	{}
};

static bool is_generic(const struct perf_event_attr *attr, enum perf_hw_id id)
{
	return attr->type == PERF_TYPE_HARDWARE && attr->config == id;
}

/*
 * Each machine refuses what the driver that it is named after does. For ARC700
 * that is with "ARC: perf: Refuse exclude_user and exclude_kernel on ARC700".
 */
static int arc700_open(const struct perf_event_attr *attr,
		       const struct perf_event_attr *leader __maybe_unused)
{
	if (is_generic(attr, PERF_COUNT_HW_BUS_CYCLES))
		return -ENOENT;

	if (attr->exclude_user || attr->exclude_kernel)
		return -EOPNOTSUPP;

	return attr->sample_period ? -EOPNOTSUPP : 0;
}

/* What the core does for a PMU with PERF_PMU_CAP_NO_EXCLUDE. */
static int no_exclude(const struct perf_event_attr *attr)
{
	return attr->exclude_user || attr->exclude_kernel || attr->exclude_hv ||
	       attr->exclude_idle || attr->exclude_host || attr->exclude_guest ? -EINVAL : 0;
}

static int cortex_a9_open(const struct perf_event_attr *attr,
			  const struct perf_event_attr *leader __maybe_unused)
{
	return is_generic(attr, PERF_COUNT_HW_BUS_CYCLES) ? -ENOENT : no_exclude(attr);
}

/* Without Sscofpmf */
static int riscv_open(const struct perf_event_attr *attr,
		      const struct perf_event_attr *leader __maybe_unused)
{
	return no_exclude(attr) ?: attr->sample_period ? -EOPNOTSUPP : 0;
}

static int arm64_open(const struct perf_event_attr *attr,
		      const struct perf_event_attr *leader __maybe_unused)
{
	return attr->exclude_idle ? -EOPNOTSUPP : 0;
}

/* When the kernel does not run at EL2 */
static int apple_m1_open(const struct perf_event_attr *attr,
			 const struct perf_event_attr *leader __maybe_unused)
{
	return attr->exclude_guest ? 0 : -EOPNOTSUPP;
}

static int power_open(const struct perf_event_attr *attr,
		      const struct perf_event_attr *leader __maybe_unused)
{
	return is_generic(attr, PERF_COUNT_HW_REF_CPU_CYCLES) ? -EOPNOTSUPP : 0;
}

static int x86_pebs_open(const struct perf_event_attr *attr,
			 const struct perf_event_attr *leader __maybe_unused)
{
	if (attr->type == TYPE_MSR)
		return no_exclude(attr);
	/* The cache events that a model's table marks as meaningless. */
	if (attr->type == PERF_TYPE_HW_CACHE && (attr->config & 0xff) == PERF_COUNT_HW_CACHE_NODE)
		return -EINVAL;

	return attr->precise_ip > 2 ? -EOPNOTSUPP : 0;
}

static int x86_guest_open(const struct perf_event_attr *attr,
			  const struct perf_event_attr *leader __maybe_unused)
{
	return attr->precise_ip ? -EOPNOTSUPP : 0;
}

static const struct fake_machine arc700 = { core_pmu, arc700_open };
static const struct fake_machine cortex_a9 = { core_pmu, cortex_a9_open };
static const struct fake_machine riscv = { core_pmu, riscv_open };
static const struct fake_machine arm64 = { core_pmu, arm64_open };
static const struct fake_machine apple_m1 = { core_pmu, apple_m1_open };
static const struct fake_machine power = { core_pmu, power_open };
static const struct fake_machine x86_pebs = { core_and_msr, x86_pebs_open };
static const struct fake_machine x86_guest = { core_pmu, x86_guest_open };

static int test__name_is_kept(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct refused_open cases[] = {
		{ &arc700, RECORD("cycles"), .says = "event 'cycles' on" },
		{ &arc700, RECORD("cycles:u"), .says = "event 'cycles:u' on" },
		{ &arc700, RECORD("cpu/config=1/"), .says = "event 'cpu/config=1/' on" },
		{ &riscv, RECORD("cycles"), .says = "support sampling", .never = "cycles:H" },
		/* An H of the user's own stays, and so does one that helps. */
		{ &arc700, RECORD("cycles:H"), .says = "event 'cycles:H' on" },
		{ &arc700, RECORD("cpu/name=FLUSH/"), .says = "event 'FLUSH' on" },
		{ &apple_m1, STAT("cycles"), .says = "cycles:H", .never = "supported" },
		{}
	};

	return refused_open__check(cases);
}

static int test__filter(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct refused_open cases[] = {
		{ &arc700, STAT("cycles:u"), .says = "cannot exclude the kernel. Remove the 'u'" },
		{ &arc700, STAT("cycles:k"), .says = "cannot exclude user space. Remove the 'k'" },
		{ &arc700, STAT("cycles"), .says = "Performance counter", .never = "supported" },
		{ &cortex_a9, RECORD("cycles:u"), .says = "the kernel. Remove the 'u'" },
		{ &x86_pebs, STAT("msr/config=0/u"), .says = "Remove the 'u'", .never = "'-a'" },
		{ &x86_pebs, STAT("msr/config=0/H"), .says = "Remove the 'H'", .never = "'-a'" },
		{ &x86_pebs, STAT("msr/config=0/uk"), .says = "the hypervisor", .never = "'-a'" },
		{ &x86_pebs, STAT("msr/config=0/h"), .says = "space. Remove the 'h'" },
		/* Nobody typed the 'u' of these. */
		{ &cortex_a9, "record -B -o data true", UNPRIVILEGED, .says = "-e task-clock" },
		{
			&arc700, STAT("cycles"), UNPRIVILEGED, .never = "modifier",
			.says = "perf_event_paranoid=2 demands. Set it to 1, or get CAP_PERFMON.",
		},
		{
			&arc700, "record -B -o data true", UNPRIVILEGED, .never = "perf stat",
			.says = "Use a timer: -e task-clock",
		},
		{ &arc700, RECORD("task-clock"), UNPRIVILEGED, .never = "Failure" },
		/* Only the filter that is refused is blamed. */
		{
			&arm64, RECORD("cycles:I"), UNPRIVILEGED, .never = "the kernel",
			.says = "cannot exclude the idle task. Remove the 'I'",
		},
		{ &arm64, STAT("cycles:uI"), .says = "the idle task", .never = "the kernel" },
		{
			&apple_m1, STAT("cycles:G"), UNPRIVILEGED, .never = "the kernel",
			.says = "cannot exclude the host. Remove the 'G'",
		},
		/* Without the filter these fail as well. */
		{ &x86_pebs, RECORD("node-loads"), UNPRIVILEGED, .never = "exclude" },
		{ &arc700, RECORD("cycles:u"), .says = "support sampling", .never = "exclude" },
		{ &power, STAT("ref-cycles"), UNPRIVILEGED, .never = "exclude" },
		{}
	};

	return refused_open__check(cases);
}

static int test__stat_says_why(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct refused_open cases[] = {
		{ &arc700, "stat true", UNPRIVILEGED, .says = "Set it to 1" },
		{ &cortex_a9, "stat true", UNPRIVILEGED, .says = "Set it to 1" },
		{ &arc700, "stat -r 2 true", UNPRIVILEGED, .says = "Set it to 1" },
		{ &arc700, STAT("{cycles,instructions}"), UNPRIVILEGED, .says = "Set it to 1" },
		{ &arc700, STAT("task-clock,cycles:u"), .says = "Remove the 'u'" },
		{ &arc700, "stat -x, -o counts true", UNPRIVILEGED, .says = "Set it to 1" },
		{ &arc700, "stat -x, true", UNPRIVILEGED, .says = "task-clock", .never = "PMU" },
		{ &arc700, STAT("task-clock,bus-cycles"), UNPRIVILEGED, .never = "PMU" },
		{ &power, STAT("task-clock,ref-cycles"), UNPRIVILEGED, .never = "PMU" },
		{}
	};

	return refused_open__check(cases);
}

static int test__no_nan(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct refused_open cases[] = {
		{ &arc700, "stat true", UNPRIVILEGED, .says = "n/a GHz", .never = "nan" },
		{ &arc700, "stat --metric-only true", UNPRIVILEGED, .says = "GHz", .never = "nan" },
		{}
	};

	return refused_open__check(cases);
}

static int test__list(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct refused_open cases[] = {
		{ &arc700, "list hw", UNPRIVILEGED, .says = "branch-misses", .never = "bus-cyc" },
		{ &arc700, "list cache", UNPRIVILEGED, .says = "dcache-load-misses" },
		{ &cortex_a9, "list hw", UNPRIVILEGED, .says = "branch-misses", .never = "bus-" },
		{ &x86_pebs, "list cache", UNPRIVILEGED, .says = "dtlb-loads", .never = "node-" },
		{ &power, "list hw", UNPRIVILEGED, .says = "branch-misses", .never = "ref-cycles" },
		{}
	};

	return refused_open__check(cases);
}

static int test__precise(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct refused_open cases[] = {
		{ &x86_guest, RECORD("cycles:pp"), .says = "without the 'p'", .never = "sampling" },
		{ &x86_pebs, RECORD("cycles:ppp"), UNPRIVILEGED, .says = "precise up to 'pp'." },
		/* No level helps. */
		{ &arc700, RECORD("cycles:p"), .says = "support sampling", .never = "'p'" },
		{ &arc700, RECORD("cycles:P"), .says = "support sampling", .never = "'p'" },
		{}
	};

	return refused_open__check(cases);
}

static int test__missing(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct refused_open cases[] = {
		{ &power, STAT("ref-cycles"), .says = "event is not supported" },
		{ &power, RECORD("ref-cycles"), UNPRIVILEGED, .says = "event is not supported" },
		{ &arc700, RECORD("instructions"), .says = "support sampling" },
		{}
	};

	return refused_open__check(cases);
}

static struct test_case tests__open_errors[] = {
	OPEN_CASE("A refused event keeps its name", name_is_kept),
	OPEN_CASE("A refused filter is named", filter),
	OPEN_CASE("perf stat says why it left events out", stat_says_why),
	OPEN_CASE("A metric without a value is not nan", no_nan),
	OPEN_CASE("perf list has the events that need privilege", list),
	OPEN_CASE("A refused precise level is named", precise),
	OPEN_CASE("An event that the PMU lacks is called so", missing),
	{ .name = NULL, }
};

struct test_suite suite__open_errors = {
	.desc = "Event open errors",
	.test_cases = tests__open_errors,
};
