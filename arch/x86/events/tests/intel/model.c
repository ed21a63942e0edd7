// SPDX-License-Identifier: GPL-2.0
/*
 * The registers are those of the SDM, volume 3 (2016), sections 18.2 and 10.5.1.
 * The writes that fault follow KVM (vmx/pmu_intel.c), but for AnyThread, and are
 * stricter for the fixed counters and GLOBAL_OVF_CTRL. The SDM of 2016 has no
 * version 5; variants.c says where its enumeration is from.
 *
 * Left out: PEBS, LBR, BTS, topdown metrics, the other thread's events, and which
 * general-purpose counters can count a model-specific event. The registers that
 * qualify an event hold their value and do nothing.
 */
#include "variants.h"

#define PMC0			0x0c1
#define PERFEVTSEL0		0x186
#define OFFCORE_RSP0		0x1a6
#define DEBUGCTL		0x1d9
#define FIXED_CTR0		0x309
#define PERF_CAPABILITIES	0x345
#define FIXED_CTR_CTRL		0x38d
#define GLOBAL_STATUS		0x38e
#define GLOBAL_CTRL		0x38f
#define GLOBAL_OVF_CTRL		0x390
#define PEBS_LD_LAT		0x3f6
#define A_PMC0			0x4c1

#define FW_WRITE		BIT_ULL(13)

/* One counter's field of FIXED_CTR_CTRL */
#define FIXED_OS		BIT(0)
#define FIXED_USR		BIT(1)
#define FIXED_ANY		BIT(2)
#define FIXED_PMI		BIT(3)

static u64 all_counters(void)
{
	return (BIT_ULL(evtsel->general) - 1) | (BIT_ULL(evtsel->fixed) - 1) << EVTSEL_FIXED;
}

static u64 *intel_decode(u32 msr, u64 *bits)
{
	struct evtsel_regs *r = evtsel_regs();

	*bits = GENMASK_ULL(evtsel->width - 1, 0);
	if (msr - PMC0 < evtsel->general)
		return &r->counter[msr - PMC0];
	if (msr - A_PMC0 < evtsel->general && evtsel->full_width)
		return &r->counter[msr - A_PMC0];
	if (msr - FIXED_CTR0 < evtsel->fixed)
		return &r->counter[msr - FIXED_CTR0 + EVTSEL_FIXED];

	*bits = evtsel->version < 3 ? U32_MAX & ~EVTSEL_INTEL_ANY : U32_MAX;
	if (msr - PERFEVTSEL0 < evtsel->general)
		return &r->select[msr - PERFEVTSEL0];

	*bits = U64_MAX;
	if (msr - OFFCORE_RSP0 < 2 && evtsel->offcore)
		return &r->offcore[msr - OFFCORE_RSP0];
	if (msr - PEBS_LD_LAT < 2 && evtsel->offcore)
		return &r->qualifier[msr - PEBS_LD_LAT];

	switch (msr) {
	case DEBUGCTL:
		return &r->debugctl;
	case FIXED_CTR_CTRL:
		*bits = (evtsel->version < 3 ? 0xbbbb : 0xffff) & GENMASK(4 * evtsel->fixed - 1, 0);
		return &r->fixed_ctrl;
	case GLOBAL_CTRL:
		*bits = all_counters();
		return &r->global_ctrl;
	case GLOBAL_STATUS:
		*bits = 0;
		return &r->global_status;
	case PERF_CAPABILITIES:
		*bits = 0;
		r->capabilities = evtsel->full_width ? FW_WRITE : 0;
		return &r->capabilities;
	}

	return NULL;
}

static u64 fixed_select(int i, u8 field)
{
	return evtsel->fixed_source[i] | (field ? EVTSEL_EN : 0) |
	       (field & FIXED_OS ? EVTSEL_OS : 0) | (field & FIXED_USR ? EVTSEL_USR : 0) |
	       (field & FIXED_ANY ? EVTSEL_INTEL_ANY : 0) | (field & FIXED_PMI ? EVTSEL_INT : 0);
}

static int intel_wrmsr(u32 msr, u64 val)
{
	if (msr == GLOBAL_OVF_CTRL && !(val & ~all_counters())) {
		evtsel_regs()->global_status &= ~val;
		return 0;
	}

	/* At its first address, a counter takes 32 bits and extends their sign. */
	if (msr - PMC0 < evtsel->general)
		val = sign_extend64(val, 31) & GENMASK_ULL(evtsel->width - 1, 0);

	for (int i = 0; msr == FIXED_CTR_CTRL && i < evtsel->fixed; i++)
		evtsel_regs()->select[EVTSEL_FIXED + i] = fixed_select(i, val >> 4 * i & 0xf);

	return evtsel_wrmsr(msr, val);
}

/* Every architectural event is there: seven, and with version 5 topdown slots. */
static void intel_cpuid(u32 leaf, u32 subleaf, struct cpuid_regs *regs)
{
	if (leaf != 0xa)
		return;

	regs->eax = evtsel->version | evtsel->general << 8 | evtsel->width << 16 | 7 << 24;
	regs->edx = evtsel->fixed | evtsel->width << 5;
	if (evtsel->version >= 5) {
		regs->eax += 1 << 24;
		regs->ecx = GENMASK(evtsel->fixed - 1, 0);
		regs->edx |= BIT(15);	/* AnyThread is deprecated */
	}
}

const struct evtsel_vendor intel_vendor = { intel_decode, intel_wrmsr, intel_cpuid };
