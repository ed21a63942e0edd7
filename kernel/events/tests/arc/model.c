// SPDX-License-Identifier: GPL-2.0
/*
 * A model of the registers of one ARC core's performance counters (PCT).
 *
 * No manual was used. The sources are arch/arc/include/asm/perf_event.h and what
 * Synopsys engineers wrote in the driver's comments and changelogs. "Inferred"
 * marks what is only implied by the way that the driver uses a register; model.h
 * lists what is not known at all.
 */
#include <kunit/perf_event.h>
#include <linux/bitfield.h>
#include <linux/wordpart.h>

#include "model.h"

#define BUILD_VERSION		GENMASK_U32(7, 0)
#define PCT_BUILD_SIZE		GENMASK_U32(9, 8)
#define PCT_BUILD_INTERRUPT	BIT_U32(10)
#define PCT_BUILD_COUNTERS	GENMASK_U32(23, 16)
#define CC_BUILD_CONDS		GENMASK_U32(31, 16)
#define MODE_BITS		(ARC_REG_PCT_CONFIG_USER | ARC_REG_PCT_CONFIG_KERN)
#define CONTROL_RUN		BIT_U32(0)
#define CONTROL_KNOWN		(CONTROL_RUN | ARC_REG_PCT_CONTROL_CC | ARC_REG_PCT_CONTROL_SN)

DEFINE_PER_CPU(struct arc_pct, arc_pct);

/* A name as CC_NAME1:CC_NAME0 hold it: zero padded, first character lowest. */
u64 arc_pack_name(const char *name)
{
	u64 packed = 0;

	for (int i = 0; i < 8 && name[i]; i++)
		packed |= (u64)(u8)name[i] << (8 * i);

	return packed;
}

unsigned int arc_nr_conds(const struct arc_core *core)
{
	unsigned int n = 0;

	while (core->conds[n])
		n++;

	return n;
}

static bool assume(const struct arc_pct *pct, unsigned long unknown)
{
	return pct->core.unknowns & unknown;
}

static u64 count_mask(const struct arc_pct *pct)
{
	return GENMASK_ULL(min(pct->core.width, 64) - 1, 0);
}

void arc_pct_reset(struct arc_pct *pct, const struct arc_core *core)
{
	memset(pct, 0, sizeof(*pct));
	pct->core = *core;
	if (!assume(pct, ARC_PCT_DIRTY_RESET))
		return;

	pct->running = true;
	pct->control_rest = BIT_U32(31);
	pct->index = core->counters - 1;
	for (int i = 0; i < core->counters; i++) {
		pct->counter[i].config = 1 + i % (arc_nr_conds(core) - 1);
		pct->counter[i].count = 0x1234 + i;
		pct->counter[i].snapshot = 0x5678 + i;
		pct->counter[i].limit = 0x2000;
	}
	if (core->interrupt) {
		pct->int_ctrl = GENMASK_U32(core->counters - 1, 0);
		pct->int_act = pct->int_ctrl & 0x55555555;
	}
}

/* Inferred: PCT_INDEX selects the counter for COUNT, SNAP, CONFIG and INT_CNT. */
static struct arc_pct_counter *selected(struct arc_pct *pct)
{
	return &pct->counter[pct->index];
}

static bool begin_access(struct arc_pct *pct, u32 reg)
{
	bool present = true;

	pct->accesses++;

	if (!pct->core.counters)
		present = reg == ARC_REG_PCT_BUILD || reg == ARC_REG_CC_BUILD;
	else if (reg >= ARC_REG_PCT_INT_CNTL && reg <= ARC_REG_PCT_INT_ACT)
		present = pct->core.interrupt;

	perf_kunit_fault_if(!present, "access to absent register %#x", reg);

	return present;
}

static u32 pct_build(const struct arc_core *core)
{
	if (!core->counters)
		return 0;

	/* Inferred: the width is 32 + 16 * size. */
	return FIELD_PREP(BUILD_VERSION, 1) |
	       FIELD_PREP(PCT_BUILD_SIZE, (core->width - 32) / 16) |
	       FIELD_PREP(PCT_BUILD_INTERRUPT, core->interrupt) |
	       FIELD_PREP(PCT_BUILD_COUNTERS, core->counters);
}

u32 arc_pct_read(struct arc_pct *pct, u32 reg)
{
	const struct arc_core *core = &pct->core;

	if (!begin_access(pct, reg))
		return 0;

	switch (reg) {
	case ARC_REG_PCT_BUILD:
		return pct_build(core);
	case ARC_REG_CC_BUILD:
		return FIELD_PREP(BUILD_VERSION, 1) |
		       FIELD_PREP(CC_BUILD_CONDS, arc_nr_conds(core));
	case ARC_REG_CC_NAME0:
		return lower_32_bits(arc_pack_name(core->conds[pct->cc_index]));
	case ARC_REG_CC_NAME1:
		return upper_32_bits(arc_pack_name(core->conds[pct->cc_index]));
	case ARC_REG_PCT_SNAPL:
		return lower_32_bits(selected(pct)->snapshot);
	case ARC_REG_PCT_SNAPH:
		if (assume(pct, ARC_PCT_HIGH_BITS_SET))
			return upper_32_bits(selected(pct)->snapshot | ~count_mask(pct));
		return upper_32_bits(selected(pct)->snapshot);
	case ARC_REG_PCT_CONTROL:
		/* Inferred: the clear and snapshot bits read as zero. */
		return pct->running | pct->control_rest;
	case ARC_REG_PCT_INT_CTRL:
		return pct->int_ctrl;
	case ARC_REG_PCT_INT_ACT:
		return pct->int_act;
	default:
		/* Others may be readable, but nothing shows that they are. */
		perf_kunit_fault("read of register %#x", reg);
		return 0;
	}
}

static void write_half(struct arc_pct *pct, u64 *reg, bool high, u32 value)
{
	if (high)
		*reg = (u64)value << 32 | lower_32_bits(*reg);
	else
		*reg = (*reg & GENMASK_ULL(63, 32)) | value;

	*reg &= count_mask(pct);
}

static void write_config(struct arc_pct *pct, u32 value)
{
	u32 cond = pct->core.arcv2 ? value & ~MODE_BITS : value;

	if (cond < arc_nr_conds(&pct->core))
		selected(pct)->config = value;
	else
		perf_kunit_fault("PCT_CONFIG set to %#x", value);
}

static void write_control(struct arc_pct *pct, u32 value)
{
	if ((value ^ pct->control_rest) & ~CONTROL_KNOWN)
		perf_kunit_fault("PCT_CONTROL set to %#x", value);

	pct->running = value & CONTROL_RUN;

	for (int i = 0; i < pct->core.counters; i++) {
		struct arc_pct_counter *counter = &pct->counter[i];

		if (value & ARC_REG_PCT_CONTROL_SN &&
		    (i == pct->index || assume(pct, ARC_PCT_SNAPSHOT_ALL)))
			counter->snapshot = counter->count;
		if (value & ARC_REG_PCT_CONTROL_CC)
			counter->count = 0;
	}
}

/* Writing 1 clears a counter's flag, and its enable with it. */
static void write_int_act(struct arc_pct *pct, u32 value)
{
	if (assume(pct, ARC_PCT_IDLE_ACK_IGNORED))
		value &= pct->int_act;

	pct->int_act &= ~value;
	pct->int_ctrl &= ~value;
}

void arc_pct_write(struct arc_pct *pct, u32 reg, u32 value)
{
	if (!begin_access(pct, reg))
		return;

	switch (reg) {
	case ARC_REG_CC_INDEX:
		if (value < arc_nr_conds(&pct->core))
			pct->cc_index = value;
		else
			perf_kunit_fault("CC_INDEX set to %#x", value);
		break;
	case ARC_REG_PCT_INDEX:
		if (value < pct->core.counters)
			pct->index = value;
		else
			perf_kunit_fault("PCT_INDEX set to %#x", value);
		break;
	case ARC_REG_PCT_COUNTL:
	case ARC_REG_PCT_COUNTH:
		write_half(pct, &selected(pct)->count, reg == ARC_REG_PCT_COUNTH, value);
		break;
	case ARC_REG_PCT_INT_CNTL:
	case ARC_REG_PCT_INT_CNTH:
		write_half(pct, &selected(pct)->limit, reg == ARC_REG_PCT_INT_CNTH, value);
		break;
	case ARC_REG_PCT_CONFIG:
		write_config(pct, value);
		break;
	case ARC_REG_PCT_CONTROL:
		write_control(pct, value);
		break;
	case ARC_REG_PCT_INT_CTRL:
		pct->int_ctrl = value;
		break;
	case ARC_REG_PCT_INT_ACT:
		write_int_act(pct, value);
		break;
	default:
		perf_kunit_fault("write to register %#x", reg);
	}
}

static bool counts(const struct arc_pct *pct, u32 config, u64 name, bool user)
{
	u32 cond = config & ~MODE_BITS;

	/* Condition 0 never counts. */
	if (!cond || arc_pack_name(pct->core.conds[cond]) != name)
		return false;

	/* Inferred: with neither bit set, both modes count. */
	switch (config & MODE_BITS) {
	case ARC_REG_PCT_CONFIG_USER:
		return user;
	case ARC_REG_PCT_CONFIG_KERN:
		return !user;
	case MODE_BITS:
		return assume(pct, ARC_PCT_BOTH_MODES_COUNT);
	default:
		return true;
	}
}

/* Whether any of the next @n steps meets the limit. */
static bool meets_limit(const struct arc_pct *pct,
			const struct arc_pct_counter *counter, u64 n)
{
	u64 next = (counter->count + 1) & count_mask(pct);

	if (assume(pct, ARC_PCT_LIMIT_GE) && next >= counter->limit)
		return true;

	return ((counter->limit - next) & count_mask(pct)) < n;
}

/* Let the condition with the packed @name occur @n times. */
void arc_pct_count(struct arc_pct *pct, u64 name, u64 n, bool user)
{
	if (!pct->running || !n)
		return;

	for (int i = 0; i < pct->core.counters; i++) {
		struct arc_pct_counter *counter = &pct->counter[i];

		if (!counts(pct, counter->config, name, user))
			continue;

		if (pct->core.interrupt && meets_limit(pct, counter, n) &&
		    (pct->int_ctrl & BIT(i) || assume(pct, ARC_PCT_LATCH_DISABLED)))
			pct->int_act |= BIT(i);

		/* Counting goes on past the limit. Inferred: it wraps at the width. */
		counter->count = (counter->count + n) & count_mask(pct);
	}
}

bool arc_pct_pending(const struct arc_pct *pct)
{
	if (assume(pct, ARC_PCT_LATCH_DISABLED))
		return pct->int_act & pct->int_ctrl;

	return pct->int_act;
}

/* Return: The first PCT_CONFIG that is not zero, or zero if they all are. */
u32 arc_pct_programmed(const struct arc_pct *pct)
{
	for (int i = 0; i < pct->core.counters; i++) {
		if (pct->counter[i].config)
			return pct->counter[i].config;
	}

	return 0;
}
