// SPDX-License-Identifier: GPL-2.0
/*
 * What the ARC driver makes of the core and the device that it is given.
 */
#include <kunit/platform_device.h>
#include <linux/kernfs.h>

#include "../board/cases.h"
#include "variants.h"

#define HS	ARC_HS(8, 32, arc_conds_few)

static struct perf_contract *begin(struct kunit *test)
{
	return perf_contract_begin(test, &arc_model, test->param_value ?: arc_variants);
}

/* The interrupt is unmasked everywhere, and each CPU has a cookie of its own. */
static void irq_is_per_cpu(struct kunit *test)
{
	int cpu;

	begin(test);
	KUNIT_EXPECT_TRUE(test, cpumask_equal(&perf_board.unmasked, cpu_online_mask));

	/* Without SMP, per-CPU variables are ordinary ones. */
	for_each_online_cpu(cpu) {
		unsigned long cookie = (unsigned long)per_cpu_ptr(perf_board.cookie, cpu);

		KUNIT_EXPECT_EQ(test, is_kernel_percpu_address(cookie), IS_ENABLED(CONFIG_SMP));
	}
}

static const struct arc_variant unusable_irqs[] = {
	{ "not described",		HS, .irq_error = -ENXIO },
	{ "cannot be requested",	HS, .refuse = PERF_BOARD_REQUEST_IRQ },
	{ "described but not built",	ARC_HS_NO_IRQ(8, 32, arc_conds_few) },
};

KUNIT_ARRAY_PARAM_DESC(unusable_irq, unusable_irqs, name);

/* Without an interrupt the PMU counts, refuses to sample, and logs no error. */
static void irq_unusable(struct kunit *test)
{
	struct perf_contract *c = begin(test);
	struct perf_contract_counter *counter = perf_contract_open(c, c->hw.events, NULL);

	KUNIT_EXPECT_TRUE_MSG(test, strstarts(perf_board.log, "ARC perf"), "%s", perf_board.log);
	perf_board_expect_encoding(c, c->hw.events, SAMPLING, -EOPNOTSUPP);

	perf_contract_run(c, counter->source, 123, PERF_CONTRACT_USER);
	KUNIT_EXPECT_EQ(test, perf_contract_read(counter), 123);
}

static const struct failure {
	struct arc_variant variant;
	int error;
} failures[] = {
	{ { "no counters", ARC_HS(0, 32, arc_conds_few) }, -ENODEV },
	{ { "interrupt deferred", HS, .irq_error = -EPROBE_DEFER }, -EPROBE_DEFER },
	{ { "registration", HS, .refuse = PERF_BOARD_REGISTER_PMU }, -ENOMEM },
	{ { "interrupt and registration", HS,
	    .refuse = PERF_BOARD_REQUEST_IRQ | PERF_BOARD_REGISTER_PMU }, -ENOMEM },
};

KUNIT_ARRAY_PARAM_DESC(failure, failures, variant.name);

/* The board checks that the driver gives back all that it got, and no more. */
static void failure_unwinds(struct kunit *test)
{
	const struct failure *failure = test->param_value;
	struct perf_contract *c = perf_contract_setup(test, &arc_model, &failure->variant);

	KUNIT_EXPECT_EQ(test, perf_contract_probe(c), failure->error);
}

static bool platform_bus_has(const char *path)
{
	struct kernfs_node *node;

	node = kernfs_walk_and_get(bus_get_kset(&platform_bus_type)->kobj.sd, path);
	kernfs_put(node);

	return node;
}

/* Nothing unregisters the PMU, so nothing may take its device away. */
static void cannot_be_unbound(struct kunit *test)
{
	struct platform_driver *driver = perf_kunit_alloc(test, sizeof(*driver));

	*driver = *arcv2_driver.platform;
	driver->driver.of_match_table = NULL;
	KUNIT_ASSERT_EQ(test, kunit_platform_driver_register(test, driver), 0);

	KUNIT_ASSERT_TRUE(test, platform_bus_has("drivers/arc-pct/uevent"));
	KUNIT_EXPECT_FALSE(test, platform_bus_has("drivers/arc-pct/unbind"));
}

/* Lockdep would notice a missing key too, but it is not always configured. */
static void attributes_have_keys(struct kunit *test)
{
	struct perf_contract *c = begin(test);

	KUNIT_EXPECT_EQ(test, arc_attrs_initialized, c->hw.nr_sysfs_events);
}

static void expect_file(struct perf_contract *c, const char *name, const char *want)
{
	const char *text = perf_kunit_sysfs_read(c->test, c->hw.pmu, "%s", name);

	KUNIT_EXPECT_STREQ_MSG(c->test, IS_ERR(text) ? "absent" : text, want, "%s", name);
}

/*
 * The perf tool takes "cpus" to mean a core PMU, and "cpumask" an uncore one. It
 * parses "cpu/cycles/" only if a PMU has that name or that alias.
 */
static void cpus_file(struct kunit *test)
{
	struct perf_contract *c = begin(test);
	char online[128];

	snprintf(online, sizeof(online), "%*pbl\n", cpumask_pr_args(cpu_online_mask));
	expect_file(c, "cpus", online);
	expect_file(c, "cpumask", "absent");
	expect_file(c, "alias", "cpu\n");
}

static const char * const odd_conds[] = {
	"never", "crun", "", "iall", "crun", "a/b", ".", "..", "a b", "a\n", "\xe9",
	"ijmp", "dclm", NULL
};

static const struct arc_variant odd_names = { .core = ARC_HS(8, 32, odd_conds) };

/* Bad names cost their own files and nothing else. Of two equal ones the first wins. */
static void unusable_names(struct kunit *test)
{
	static const char * const files[] = { "crun", "dclm", "iall", "ijmp", "never" };
	struct perf_contract *c = perf_contract_begin(test, &arc_model, &odd_names);
	const char * const *list = perf_kunit_sysfs_list(test, c->hw.pmu, "events");
	struct perf_contract_event raw = { .type = PERF_TYPE_RAW };

	for (int i = 0; i < ARRAY_SIZE(files); i++)
		KUNIT_ASSERT_STREQ(test, list[i], files[i]);
	KUNIT_EXPECT_NULL(test, list[ARRAY_SIZE(files)]);
	/* The list would not show a file called "." or "..". */
	KUNIT_EXPECT_EQ(test, arc_attrs_initialized, ARRAY_SIZE(files));

	expect_file(c, "events/dclm", "event=0x000c\n");
	expect_file(c, "events/crun", "event=0x0001\n");
	perf_board_expect_encoding(c, c->hw.events, NULL, 1);

	for (raw.config = 1; odd_conds[raw.config]; raw.config++)
		perf_board_expect_encoding(c, &raw, NULL, raw.config);
}

/* A name needs no file in order to be looked up. */
static void unusable_names_by_name(struct kunit *test)
{
	struct perf_contract *c = perf_contract_begin(test, &arc_model, &odd_names);
	struct perf_contract_event raw = { PERF_TYPE_RAW, .config1 = arc_pack_name("crun") };

	perf_board_expect_encoding(c, &raw, NULL, 1);
	raw.config1 = arc_pack_name("a/b");
	perf_board_expect_encoding(c, &raw, NULL, 5);
}

static const struct arc_variant dirty_cores[] = {
	{ "hs",		ARC_HS(32, 32, arc_conds_few, .unknowns = ARC_PCT_ALL_UNKNOWNS) },
	{ "not wired",	ARC_HS(8, 48, arc_conds_few, .unknowns = ARC_PCT_DIRTY_RESET), -ENXIO },
	{ "arc700",	ARC_700(8, 32, arc_conds_few, .unknowns = ARC_PCT_DIRTY_RESET) },
	{ "clean",	ARC_HS(8, 32, arc_conds_few, .unknowns = ARC_PCT_IDLE_ACK_IGNORED) },
};

KUNIT_ARRAY_PARAM_DESC(dirty_core, dirty_cores, name);

/* Whatever the registers hold at reset, no CPU is left counting or interrupting. */
static void leftovers_are_reset(struct kunit *test)
{
	int cpu;

	begin(test);
	for_each_online_cpu(cpu) {
		const struct arc_pct *pct = per_cpu_ptr(&arc_pct, cpu);

		KUNIT_EXPECT_FALSE(test, pct->running);
		KUNIT_EXPECT_EQ(test, arc_pct_programmed(pct), 0);
		KUNIT_EXPECT_EQ(test, pct->int_ctrl | pct->int_act, 0);
	}
}

/* Should the command bits read back as set, no later write may repeat the commands. */
static void leftover_commands(struct kunit *test)
{
	struct perf_contract *c = perf_contract_setup(test, &arc_model, arc_variants);
	struct perf_contract_counter *counter;

	arc_this_pct()->control_rest = ARC_REG_PCT_CONTROL_CC | ARC_REG_PCT_CONTROL_SN;
	KUNIT_ASSERT_EQ(test, perf_contract_probe(c), 0);
	counter = perf_contract_open(c, c->hw.events, SAMPLING);
	perf_contract_run(c, counter->source, 1500, PERF_CONTRACT_USER);
	KUNIT_EXPECT_EQ(test, perf_contract_read(counter), 1500);
	KUNIT_EXPECT_EQ(test, counter->samples, 1);
}

static const struct arc_variant widths[] = {
	{ "32", ARC_HS(8, 32, arc_conds_few) },
	{ "48", ARC_HS(8, 48, arc_conds_few) },
	{ "64", ARC_HS(8, 64, arc_conds_few) },
	{ "80", ARC_HS(8, 80, arc_conds_few) },
};

KUNIT_ARRAY_PARAM_DESC(width, widths, name);

/* The interrupt comes half way up the range, which leaves the rest for latency. */
static void counter_width(struct kunit *test)
{
	struct perf_contract *c = begin(test);
	struct perf_contract_counter *counter = perf_contract_open(c, c->hw.events, SAMPLING);

	KUNIT_EXPECT_EQ(test, arc_this_pct()->counter[counter->event->hw.idx].limit,
			BIT_ULL(c->hw.width - 1) - 1);

	perf_contract_run(c, counter->source, 1500, PERF_CONTRACT_USER);
	KUNIT_EXPECT_EQ(test, counter->samples, 1);
	KUNIT_EXPECT_EQ(test, perf_contract_read(counter), 1500);
}

PERF_KUNIT_SUITE(perf_arc_probe, NULL,
		 KUNIT_CASE(irq_is_per_cpu),
		 KUNIT_CASE_PARAM(irq_unusable, unusable_irq_gen_params),
		 KUNIT_CASE_PARAM(failure_unwinds, failure_gen_params),
		 KUNIT_CASE(cannot_be_unbound),
		 KUNIT_CASE(attributes_have_keys),
		 KUNIT_CASE(cpus_file),
		 KUNIT_CASE(unusable_names),
		 KUNIT_CASE(unusable_names_by_name),
		 KUNIT_CASE_PARAM(leftovers_are_reset, dirty_core_gen_params),
		 KUNIT_CASE(leftover_commands),
		 KUNIT_CASE_PARAM(counter_width, width_gen_params));
