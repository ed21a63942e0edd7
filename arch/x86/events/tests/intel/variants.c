// SPDX-License-Identifier: GPL-2.0
/*
 * Three generations, with leaf 0xa as in InstLatx64's dumps of CPUID. Each runs
 * under a hypervisor, so that the driver probes for LBRs and finds none.
 *
 * The event numbers are those of the SDM's table 18-1, of libpfm4 for Core 2,
 * and else of Intel's lists in tools/perf/pmu-events.
 */
#include <asm/cpu_device_id.h>
#include <asm/intel-family.h>

#include "variants.h"

#define ARCHITECTURAL					\
	EVTSEL_HW(CPU_CYCLES)		= 0x003c,	\
	EVTSEL_HW(INSTRUCTIONS)		= 0x00c0,	\
	EVTSEL_HW(BUS_CYCLES)		= 0x013c,	\
	EVTSEL_HW(CACHE_REFERENCES)	= 0x4f2e,	\
	EVTSEL_HW(CACHE_MISSES)		= 0x412e,	\
	EVTSEL_HW(BRANCH_INSTRUCTIONS)	= 0x00c4,	\
	EVTSEL_HW(BRANCH_MISSES)	= 0x00c5

static const struct evtsel_map core_2 = {
	ARCHITECTURAL,
	EVTSEL_HW(REF_CPU_CYCLES)	= 0x0300,
	EVTSEL_CACHE(L1D, READ)		= { 0x0f40, 0x0140 },
	EVTSEL_CACHE(L1D, WRITE)	= { 0x0f41, 0x0141 },
	EVTSEL_CACHE(L1D, PREFETCH)	= { 0x104e },
	EVTSEL_CACHE(L1I, READ)		= { 0x0080, 0x0081 },
	EVTSEL_CACHE(LL, READ)		= { 0x4f29, 0x4129 },
	EVTSEL_CACHE(LL, WRITE)		= { 0x4f2a, 0x412a },
	EVTSEL_CACHE(DTLB, READ)	= { 0x0f40, 0x0208 },
	EVTSEL_CACHE(DTLB, WRITE)	= { 0x0f41, 0x0808 },
	EVTSEL_CACHE(ITLB, READ)	= { 0x00c0, 0x1282 },
	EVTSEL_CACHE(BPU, READ)		= { 0x00c4, 0x00c5 },
};

static const struct evtsel_map skylake = {
	ARCHITECTURAL,
	EVTSEL_HW(REF_CPU_CYCLES)	= 0x0300,
	EVTSEL_CACHE(L1D, READ)		= { 0x81d0, 0x0151 },
	EVTSEL_CACHE(L1D, WRITE)	= { 0x82d0 },
	EVTSEL_CACHE(L1I, READ)		= { 0, 0x0283 },
	EVTSEL_CACHE(LL, READ)		= { 0x01b7, 0x01b7 },
	EVTSEL_CACHE(LL, WRITE)		= { 0x01b7, 0x01b7 },
	EVTSEL_CACHE(DTLB, READ)	= { 0x81d0, 0x0e08 },
	EVTSEL_CACHE(DTLB, WRITE)	= { 0x82d0, 0x0e49 },
	EVTSEL_CACHE(ITLB, READ)	= { 0x2085, 0x0e85 },
	EVTSEL_CACHE(BPU, READ)		= { 0x00c4, 0x00c5 },
	EVTSEL_CACHE(NODE, READ)	= { 0x01b7, 0x01b7 },
	EVTSEL_CACHE(NODE, WRITE)	= { 0x01b7, 0x01b7 },
};

static const struct evtsel_map sapphire_rapids = {
	ARCHITECTURAL,
	EVTSEL_HW(REF_CPU_CYCLES)	= 0x013c,	/* REF_TSC_P */
	EVTSEL_CACHE(L1D, READ)		= { 0x81d0, 0xe124 },
	EVTSEL_CACHE(L1D, WRITE)	= { 0x82d0 },
	EVTSEL_CACHE(L1I, READ)		= { 0, 0xe424 },
	EVTSEL_CACHE(LL, READ)		= { 0x012a, 0x012a },
	EVTSEL_CACHE(LL, WRITE)		= { 0x012a, 0x012a },
	EVTSEL_CACHE(DTLB, READ)	= { 0x81d0, 0x0e12 },
	EVTSEL_CACHE(DTLB, WRITE)	= { 0x82d0, 0x0e13 },
	EVTSEL_CACHE(ITLB, READ)	= { EVTSEL_INVALID, 0x0e11 },
	EVTSEL_CACHE(BPU, READ)		= { EVTSEL_UNLISTED, EVTSEL_UNLISTED },
	EVTSEL_CACHE(NODE, READ)	= { 0x012a, 0x012a },
};

static void intel_describe(struct perf_contract *c)
{
	static const u16 fixed[] = {
		PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_REF_CPU_CYCLES,
	};
	static const u16 general[] = {
		PERF_COUNT_HW_BRANCH_INSTRUCTIONS, PERF_COUNT_HW_BRANCH_MISSES,
		PERF_COUNT_HW_CACHE_REFERENCES, PERF_COUNT_HW_CACHE_MISSES,
		0x20c4, 0x02c4, 0x08c4, 0x10c4, 0x40c4,		/* kinds of retired branches */
	};

	evtsel_add_events(c, fixed, ARRAY_SIZE(fixed));
	if (evtsel->fixed > INTEL_SLOTS)
		perf_contract_add_event(c, (struct perf_contract_event){
			PERF_TYPE_RAW, 0x0400, .source = evtsel->fixed_source[INTEL_SLOTS],
		});
	evtsel_add_events(c, general, ARRAY_SIZE(general));

	c->hw.raw.valid = 0x00c5;
	c->hw.raw.bits = EVTSEL_SOURCE | (evtsel->version >= 3 ? EVTSEL_INTEL_ANY : 0);
	c->hw.raw.ignored = ~(EVTSEL_SOURCE | EVTSEL_INTEL_ANY);
	/* It assumes 500 million cycles a second. */
	c->hw.first_period = DIV_ROUND_UP(500000000, PERF_CONTRACT_FREQ) - 1;
	for (int i = 0; evtsel->named[i].name; i++)
		c->hw.nr_sysfs_events++;
}

#define INTEL(model, ...)	&intel_vendor, intel_describe, { INTEL_##model, ##__VA_ARGS__, \
	.features = { X86_FEATURE_ARCH_PERFMON, X86_FEATURE_HYPERVISOR, X86_FEATURE_PDCM } }

const struct evtsel_variant intel_variants[] = {
	{
		"Core 2", INTEL(CORE2_PENRYN), &core_2,
		.version = 2, .general = 2, .fixed = 3, .width = 40,
		.fixed_source = { 0x00c0, 0x003c, 0x0300 },
	}, {
		"Skylake", INTEL(SKYLAKE, .smt = true), &skylake,
		.version = 4, .general = 4, .fixed = 3, .width = 48,
		.full_width = true, .offcore = true,
		.fixed_source = { 0x00c0, 0x003c, 0x0300 },
		.named = {
			{ "topdown-total-slots", 0x003c | EVTSEL_INTEL_ANY },
			{ "topdown-slots-issued", 0x010e },
			{ "topdown-slots-retired", 0x02c2 },
			{ "topdown-fetch-bubbles", 0x019c },
			/* The cycles in which at least one thread recovers */
			{ "topdown-recovery-bubbles", 0x0100010d | EVTSEL_INTEL_ANY },
		},
	}, {
		"Sapphire Rapids", INTEL(SAPPHIRERAPIDS_X, .smt = true), &sapphire_rapids,
		.version = 5, .general = 8, .fixed = 4, .width = 48,
		.full_width = true, .offcore = true,
		.fixed_source = { 0x00c0, 0x003c, 0x013c, 0x01a4 },
		/* A workaround, whose name is in no list but the driver's */
		.named = { { "mem-loads-aux", 0x8203 } },
	},
};
