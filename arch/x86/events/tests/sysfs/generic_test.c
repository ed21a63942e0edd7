// SPDX-License-Identifier: GPL-2.0
/*
 * The events/ files of the generic hardware events. cpu/instructions/ must
 * program what PERF_COUNT_HW_INSTRUCTIONS programs, and so on for each of them.
 */
#include "model.h"

KUNIT_ARRAY_PARAM_DESC(generic, sysfs_variants, name);

/* In the order of enum perf_hw_id */
static const char * const names[PERF_COUNT_HW_MAX] = {
	"cpu-cycles", "instructions", "cache-references", "cache-misses",
	"branch-instructions", "branch-misses", "bus-cycles",
	"stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles",
};

static void expect_round_trip(struct kunit *test, struct sysfs_pmu *pmu, int id)
{
	ssize_t len = sysfs_model_read(pmu, sysfs_model_event(pmu, names[id]));
	const char *path = sysfs_model.path, *text = sysfs_model.text;
	struct perf_event_attr attr = {};

	KUNIT_ASSERT_EQ_MSG(test, len, (ssize_t)strlen(text), "%s (%s)", path, names[id]);
	KUNIT_EXPECT_EQ_MSG(test, perf_kunit_parse_file(test, &pmu->dev, pmu->formats, text, &attr),
			    0, "%s: %s", path, text);
	KUNIT_EXPECT_EQ_MSG(test, attr.config, sysfs_driver_config(id), "%s: %s", path, text);
	KUNIT_EXPECT_EQ_MSG(test, attr.config1 | attr.config2, 0, "%s: %s", path, text);
}

static void expect_table(struct kunit *test)
{
	struct sysfs_pmu *pmu;

	KUNIT_ASSERT_NE(test, sysfs_driver_config(PERF_COUNT_HW_CPU_CYCLES), 0);

	for_each_sysfs_pmu(pmu) {
		for (int id = 0; id < PERF_COUNT_HW_MAX; id++) {
			if (sysfs_driver_config(id))
				expect_round_trip(test, pmu, id);
			else
				sysfs_model_expect(test, pmu->name, names[id], NULL);
		}
	}
}

/* An event has a file if and only if the PMU has it, and the file parses back to its config. */
static void round_trip(struct kunit *test)
{
	const struct sysfs_variant *variant = test->param_value;

	sysfs_model_boot(test, &variant->cpu);
	expect_table(test);
	sysfs_model_expect(test, "cpu", variant->event, variant->text);
}

/* The same for whatever each Intel model makes of the table, on each of its PMUs. */
static void round_trip_intel_models(struct kunit *test)
{
	sysfs_model_each_intel(test, expect_table);
}

static void check_planted(struct kunit *test, u64 config)
{
	const struct sysfs_variant *variant = test->param_value;
	struct sysfs_pmu *pmu = sysfs_model_pmu(test, "cpu");

	sysfs_driver_plant(config);
	if (!(config & ~variant->bits)) {
		expect_round_trip(test, pmu, PERF_COUNT_HW_CPU_CYCLES);
		return;
	}

	kunit_warning_suppress(test) {
		ssize_t len = sysfs_model_read(pmu, sysfs_model_event(pmu, "cpu-cycles"));

		KUNIT_EXPECT_EQ_MSG(test, len, -EINVAL, "%#llx: %s", config, sysfs_model.text);
		KUNIT_EXPECT_SUPPRESSED_WARNING_COUNT(test, 1);
	}
}

/* Whichever bit a table entry has, its string either keeps it or is refused with a warning. */
static void no_bit_is_cut(struct kunit *test)
{
	const struct sysfs_variant *variant = test->param_value;

	sysfs_model_boot(test, &variant->cpu);

	for (int bit = 0; bit < 64 && test->status != KUNIT_FAILURE; bit++)
		check_planted(test, BIT_ULL(bit));
	check_planted(test, variant->bits);
	check_planted(test, U64_MAX);
}

PERF_KUNIT_SUITE(perf_sysfs_generic, NULL,
		 KUNIT_CASE_PARAM(round_trip, generic_gen_params),
		 KUNIT_CASE(round_trip_intel_models),
		 KUNIT_CASE_PARAM(no_bit_is_cut, generic_gen_params));
