// SPDX-License-Identifier: GPL-2.0
/*
 * Three generations: the legacy counters, the extended ones, and PerfMonV2. The
 * event numbers are libpfm4's for family 10h, and for Zen those of AMD's lists
 * in tools/perf/pmu-events.
 */
#include <asm/cpu_device_id.h>

#include "variants.h"

#define EVERY_FAMILY							\
	EVTSEL_HW(CPU_CYCLES)		= 0x76,				\
	EVTSEL_HW(INSTRUCTIONS)		= 0xc0,				\
	EVTSEL_HW(BRANCH_INSTRUCTIONS)	= 0xc2,				\
	EVTSEL_HW(BRANCH_MISSES)	= 0xc3,				\
	EVTSEL_CACHE(BPU, READ)		= { 0xc2, 0xc3 },		\
	EVTSEL_CACHE(NODE, WRITE)	= { EVTSEL_INVALID, EVTSEL_INVALID }, \
	EVTSEL_CACHE(NODE, PREFETCH)	= { EVTSEL_INVALID, EVTSEL_INVALID }

static const struct evtsel_map family_10h = {
	EVERY_FAMILY,
	EVTSEL_HW(CACHE_REFERENCES)	= 0x077d,	/* REQUESTS_TO_L2 */
	EVTSEL_HW(CACHE_MISSES)		= 0x077e,	/* L2_CACHE_MISS */
	EVTSEL_HW(STALLED_CYCLES_FRONTEND) = 0xd0,	/* DECODER_EMPTY */
	EVTSEL_HW(STALLED_CYCLES_BACKEND) = 0xd1,	/* DISPATCH_STALLS */
	EVTSEL_CACHE(L1D, READ)		= { 0x40, EVTSEL_UNLISTED },
	EVTSEL_CACHE(L1D, PREFETCH)	= { 0x0267, 0x0167 },
	EVTSEL_CACHE(L1I, READ)		= { 0x80, 0x81 },
	EVTSEL_CACHE(L1I, PREFETCH)	= { 0x014b },
	EVTSEL_CACHE(LL, READ)		= { 0x037d, 0x037e },
	EVTSEL_CACHE(LL, WRITE)		= { 0x017f },
	EVTSEL_CACHE(DTLB, READ)	= { 0x40, 0x0746 },
	EVTSEL_CACHE(ITLB, READ)	= { 0x80, 0x0385 },
	EVTSEL_CACHE(NODE, READ)	= { 0xb8e9, 0x98e9 },
};

#define EVERY_ZEN							\
	EVERY_FAMILY,							\
	EVTSEL_HW(CACHE_REFERENCES)	= 0xff60, /* l2_request_g1 */	\
	EVTSEL_HW(CACHE_MISSES)		= 0x0964, /* ic_dc_miss_in_l2 */ \
	EVTSEL_HW(STALLED_CYCLES_FRONTEND) = 0xa9, /* op queue empty */	\
	EVTSEL_CACHE(L1D, PREFETCH)	= { EVTSEL_UNLISTED },		\
	EVTSEL_CACHE(DTLB, READ)	= { 0xff45, 0xf045 }

static const struct evtsel_map zen_2 = {
	EVERY_ZEN,
	EVTSEL_CACHE(L1D, READ)		= { 0x40, 0xc860 },
	EVTSEL_CACHE(L1I, READ)		= { 0x80, 0x81 },
	EVTSEL_CACHE(ITLB, READ)	= { 0x84, 0xff85 },
};

static const struct evtsel_map zen_4 = {
	EVERY_ZEN,
	EVTSEL_HW(REF_CPU_CYCLES)	= 0x100000120,	/* p0_freq_cyc */
	EVTSEL_CACHE(L1D, READ)		= { EVTSEL_UNLISTED, 0xc860 },
	EVTSEL_CACHE(L1I, READ)		= { EVTSEL_UNLISTED, EVTSEL_UNLISTED },
	EVTSEL_CACHE(ITLB, READ)	= { 0x84, EVTSEL_UNLISTED },
};

static void amd_describe(struct perf_contract *c)
{
	static const u16 events[] = {
		PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS,
		PERF_COUNT_HW_BRANCH_INSTRUCTIONS, PERF_COUNT_HW_BRANCH_MISSES,
		0xc1, 0xc4, 0xc8,	/* retired ops, taken branches and near returns */
	};
	const u64 bits = EVTSEL_SOURCE | EVTSEL_AMD_EVENT;

	evtsel_add_events(c, events, ARRAY_SIZE(events));
	c->hw.raw = (struct perf_contract_raw){ .valid = 0xc1, .bits = bits, .ignored = ~bits };
	c->hw.samples_at_close = true;
}

#define AMD(family, model, ...)	&amd_vendor, amd_describe, \
	{ VFM_MAKE(X86_VENDOR_AMD, family, model), .features = { __VA_ARGS__ } }

const struct evtsel_variant amd_variants[] = {
	[AMD_ZEN_4] = {
		"Zen 4", AMD(0x19, 0x61, X86_FEATURE_PERFCTR_CORE, X86_FEATURE_ZEN4,
			     X86_FEATURE_PERFMON_V2),
		&zen_4, .general = 6, .width = 48, .version = 2,
	},
	[AMD_ZEN_2] = {
		"Zen 2", AMD(0x17, 0x71, X86_FEATURE_PERFCTR_CORE, X86_FEATURE_ZEN2),
		&zen_2, .general = 6, .width = 48,
	},
	[AMD_FAMILY_10H] = {
		"family 10h", AMD(0x10, 0x04), &family_10h, .general = 4, .width = 48,
	},
};
