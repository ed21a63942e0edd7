// SPDX-License-Identifier: GPL-2.0
/*
 * The events/ files that the drivers hold as text, some with one variant for
 * each type of core, or for SMT on and off. The encodings are those of Intel's
 * event lists, in tools/perf/pmu-events/arch/x86/.
 */
#include "model.h"

static void boot_hybrid(struct kunit *test, u32 vfm)
{
	sysfs_model_boot(test, &(struct sysfs_cpu){ { vfm }, .version = 5, .no_any = true });
}

/* Each read is as long as its text: no padding follows the PMU's own segment. */
static void hybrid_length(struct kunit *test)
{
	struct sysfs_pmu *pmu;

	boot_hybrid(test, INTEL_ARROWLAKE_H);
	KUNIT_ASSERT_EQ(test, sysfs_model.nr_pmus, 3);

	for_each_sysfs_pmu(pmu) {
		KUNIT_ASSERT_NOT_NULL(test, sysfs_model_event(pmu, "mem-loads"));

		for (struct attribute **event = pmu->events; *event; event++) {
			ssize_t len = sysfs_model_read(pmu, *event);

			KUNIT_EXPECT_EQ_MSG(test, len, (ssize_t)strlen(sysfs_model.text), "%s",
					    sysfs_model.path);
		}
	}
}

/* Each PMU reads its own segment, first, middle, last or only, as one line. */
static void hybrid_text(struct kunit *test)
{
	boot_hybrid(test, INTEL_ALDERLAKE);
	sysfs_model_expect(test, "cpu_atom", "mem-loads", "event=0xd0,umask=0x5,ldlat=3\n");
	sysfs_model_expect(test, "cpu_core", "mem-loads", "event=0xcd,umask=0x1,ldlat=3\n");
	sysfs_model_expect(test, "cpu_atom", "mem-stores", "event=0xd0,umask=0x6\n");
	sysfs_model_expect(test, "cpu_core", "mem-stores", "event=0xcd,umask=0x2\n");
	sysfs_model_expect(test, "cpu_atom", "topdown-fe-bound", "event=0x71,umask=0x0\n");
	sysfs_model_expect(test, "cpu_atom", "slots", NULL);
	/* Event 0 has pseudo-encodings for a fixed counter and the fields of PERF_METRICS. */
	sysfs_model_expect(test, "cpu_core", "slots", "event=0x00,umask=0x4\n");
	sysfs_model_expect(test, "cpu_core", "topdown-fe-bound", "event=0x00,umask=0x82\n");

	boot_hybrid(test, INTEL_LUNARLAKE_M);
	sysfs_model_expect(test, "cpu_atom", "topdown-be-bound", "event=0xa4,umask=0x02\n");
	sysfs_model_expect(test, "cpu_core", "topdown-be-bound", "event=0x00,umask=0x83\n");

	boot_hybrid(test, INTEL_ARROWLAKE_H);
	sysfs_model_expect(test, "cpu_atom", "topdown-be-bound", "event=0xa4,umask=0x02\n");
	sysfs_model_expect(test, "cpu_core", "topdown-be-bound", "event=0x00,umask=0x83\n");
	sysfs_model_expect(test, "cpu_lowpower", "topdown-be-bound", "event=0x74,umask=0x0\n");
	sysfs_model_expect(test, "cpu_atom", "mem-stores", "event=0xd0,umask=0x6\n");
	sysfs_model_expect(test, "cpu_core", "mem-stores", "event=0xcd,umask=0x2\n");
	sysfs_model_expect(test, "cpu_lowpower", "mem-stores", "event=0xd0,umask=0x6\n");
	sysfs_model_expect(test, "cpu_lowpower", "slots", NULL);
}

static void expect_retiring(struct kunit *test, u32 vfm, const char *name, u64 config)
{
	struct perf_event_attr attr = {};
	struct sysfs_pmu *pmu;

	boot_hybrid(test, vfm);
	pmu = sysfs_model_pmu(test, name);
	KUNIT_ASSERT_GT(test, sysfs_model_read(pmu, sysfs_model_event(pmu, "topdown-retiring")), 0);

	/* Only the encoding is judged here, and not how the text ends. */
	*strchrnul(sysfs_model.text, '\n') = '\n';
	KUNIT_EXPECT_EQ(test, perf_kunit_parse_file(test, &pmu->dev, pmu->formats,
						    sysfs_model.text, &attr), 0);
	KUNIT_EXPECT_EQ_MSG(test, attr.config, config, "%s", sysfs_model.path);
}

/* TOPDOWN_RETIRING.ALL is 0xc2 on Gracemont and 0x72 on Crestmont. Skymont's .ALL_P is 0x02c2. */
static void meteor_lake_retiring(struct kunit *test)
{
	expect_retiring(test, INTEL_ALDERLAKE, "cpu_atom", 0xc2);
	expect_retiring(test, INTEL_METEORLAKE, "cpu_atom", 0x72);
	expect_retiring(test, INTEL_METEORLAKE_L, "cpu_atom", 0x72);
	expect_retiring(test, INTEL_ARROWLAKE_U, "cpu_atom", 0x72);
	expect_retiring(test, INTEL_METEORLAKE, "cpu_core", 0x8000);
}

static void arrow_lake_retiring(struct kunit *test)
{
	expect_retiring(test, INTEL_ARROWLAKE_H, "cpu_lowpower", 0x72);
	expect_retiring(test, INTEL_ARROWLAKE_H, "cpu_atom", 0x2c2);
	expect_retiring(test, INTEL_ARROWLAKE_H, "cpu_core", 0x8000);
}

static void expect_segment(struct kunit *test, const char *pmu, struct attribute *event,
			   const char *text)
{
	KUNIT_EXPECT_EQ_MSG(test, sysfs_model_read(sysfs_model_pmu(test, pmu), event),
			    (ssize_t)strlen(text), "%s", pmu);
	KUNIT_EXPECT_STREQ_MSG(test, sysfs_model.text, text, "%s", pmu);
}

/* A type of PMU that is not in the attribute's mask has no segment. */
static void hybrid_mask_with_gap(struct kunit *test)
{
	struct attribute *event;

	boot_hybrid(test, INTEL_ARROWLAKE_H);
	event = sysfs_driver_hybrid_event("event=0x1;event=0x3", false);

	expect_segment(test, "cpu_atom", event, "event=0x1\n");
	expect_segment(test, "cpu_core", event, "");
	expect_segment(test, "cpu_lowpower", event, "event=0x3\n");
}

/* A type that is in the mask has a segment even if the machine has no such PMU. */
static void hybrid_absent_pmu(struct kunit *test)
{
	struct attribute *event;

	boot_hybrid(test, INTEL_ALDERLAKE);
	event = sysfs_driver_hybrid_event("event=0x1;event=0x22;event=0x3", true);

	expect_segment(test, "cpu_atom", event, "event=0x1\n");
	expect_segment(test, "cpu_core", event, "event=0x22\n");
	sysfs_driver_drop_big_cores();
	expect_segment(test, "cpu_core", event, "event=0x3\n");
}

/* A string with fewer segments than its mask has types is a driver bug, and is reported. */
static void hybrid_missing_segment(struct kunit *test)
{
	static const char * const pmus[] = { "cpu_core", "cpu_lowpower" };
	struct attribute *event;

	boot_hybrid(test, INTEL_ARROWLAKE_H);
	event = sysfs_driver_hybrid_event("event=0x1", true);
	expect_segment(test, "cpu_atom", event, "event=0x1\n");

	for (int i = 0; i < ARRAY_SIZE(pmus); i++) {
		struct sysfs_pmu *pmu = sysfs_model_pmu(test, pmus[i]);

		kunit_warning_suppress(test) {
			KUNIT_EXPECT_EQ(test, sysfs_model_read(pmu, event), -EINVAL);
			KUNIT_EXPECT_SUPPRESSED_WARNING_COUNT(test, 1);
		}
	}
}

/* With SMT a slot is shared: both threads are counted, and each gets half of the four. */
static void smt_text(struct kunit *test)
{
	struct sysfs_cpu cpu = { { INTEL_HASWELL }, .version = 3 };

	sysfs_model_boot(test, &cpu);
	sysfs_model_expect(test, "cpu", "topdown-total-slots", "event=0x3c,umask=0x0\n");
	sysfs_model_expect(test, "cpu", "topdown-total-slots.scale", "4\n");

	if (!IS_ENABLED(CONFIG_SMP))
		return;

	cpu.id.smt = true;
	sysfs_model_boot(test, &cpu);
	sysfs_model_expect(test, "cpu", "topdown-total-slots", "event=0x3c,umask=0x0,any=1\n");
	sysfs_model_expect(test, "cpu", "topdown-total-slots.scale", "2\n");
}

/* branch-brs is one line, for retired taken branches, and needs the feature. */
static void amd_brs_text(struct kunit *test)
{
	struct sysfs_cpu cpu = {
		.id.vfm		= VFM_MAKE(X86_VENDOR_AMD, 0x19, 1),
		.id.features	= { X86_FEATURE_PERFCTR_CORE },
	};

	if (!IS_ENABLED(CONFIG_PERF_EVENTS_AMD_BRS))
		kunit_skip(test, "needs CONFIG_PERF_EVENTS_AMD_BRS");

	sysfs_model_boot(test, &cpu);
	sysfs_model_expect(test, "cpu", "branch-brs", NULL);

	cpu.id.features[1] = X86_FEATURE_BRS;
	sysfs_model_boot(test, &cpu);
	sysfs_model_expect(test, "cpu", "branch-brs", "event=0xc4\n");
}

static void expect_well_formed(struct kunit *test)
{
	const char *path = sysfs_model.path, *text = sysfs_model.text;
	struct sysfs_pmu *pmu;

	for_each_sysfs_pmu(pmu) {
		KUNIT_ASSERT_NOT_NULL(test, pmu->events[0]);

		for (struct attribute **event = pmu->events; *event; event++) {
			ssize_t len = sysfs_model_read(pmu, *event);
			struct perf_event_attr attr = {};

			/* The first newline or NUL is a newline, and the last byte. */
			KUNIT_ASSERT_GT_MSG(test, len, 1, "%s", path);
			KUNIT_ASSERT_PTR_EQ_MSG(test, strchr(text, '\n'), text + len - 1,
						"%s", path);

			/* A scale or a unit has no terms. */
			if (!strchr((*event)->name, '.') &&
			    perf_kunit_parse_file(test, &pmu->dev, pmu->formats, text, &attr))
				KUNIT_FAIL(test, "%s does not parse: %s", path, text);
		}
	}
}

/* Every file of every Intel model is one line, made of terms that its own PMU offers. */
static void intel_models_well_formed(struct kunit *test)
{
	sysfs_model_each_intel(test, expect_well_formed);
}

PERF_KUNIT_SUITE(perf_sysfs_named, NULL,
		 KUNIT_CASE(hybrid_length),
		 KUNIT_CASE(hybrid_text),
		 KUNIT_CASE(meteor_lake_retiring),
		 KUNIT_CASE(arrow_lake_retiring),
		 KUNIT_CASE(hybrid_mask_with_gap),
		 KUNIT_CASE(hybrid_absent_pmu),
		 KUNIT_CASE(hybrid_missing_segment),
		 KUNIT_CASE(smt_text),
		 KUNIT_CASE(amd_brs_text),
		 KUNIT_CASE(intel_models_well_formed));
