/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A model of the registers of one ARC core's performance counters (PCT).
 */
#ifndef _PERF_TESTS_ARC_MODEL_H
#define _PERF_TESTS_ARC_MODEL_H

#include <linux/bits.h>
#include <linux/perf_event.h>

/* The register numbers. The header's one hook into generic code is not wanted. */
#pragma push_macro("perf_arch_bpf_user_pt_regs")
#undef perf_arch_bpf_user_pt_regs
#include "../../../../arch/arc/include/asm/perf_event.h"
#pragma pop_macro("perf_arch_bpf_user_pt_regs")

/*
 * What the sources of model.c do not settle. The driver has to work either way.
 *
 * BOTH_MODES_COUNT:	with both mode bits set a counter counts in both modes,
 *			and not in neither.
 * LIMIT_GE:		every step at or above the limit raises the interrupt,
 *			and not only the step that reaches it.
 * LATCH_DISABLED:	INT_ACT is set even if the counter's interrupt is not
 *			enabled. INT_CTRL then gates the line.
 * IDLE_ACK_IGNORED:	acknowledging a bit that is not set in INT_ACT leaves
 *			its enable alone.
 * SNAPSHOT_ALL:	a snapshot takes every counter, not the selected one.
 * HIGH_BITS_SET:	bits beyond the counter's width read as ones, not zeros.
 * DIRTY_RESET:		the block comes up running, programmed and interrupting,
 *			and with a bit set in PCT_CONTROL that has to stay set.
 */
#define ARC_PCT_BOTH_MODES_COUNT	BIT(0)
#define ARC_PCT_LIMIT_GE		BIT(1)
#define ARC_PCT_LATCH_DISABLED		BIT(2)
#define ARC_PCT_IDLE_ACK_IGNORED	BIT(3)
#define ARC_PCT_SNAPSHOT_ALL		BIT(4)
#define ARC_PCT_HIGH_BITS_SET		BIT(5)
#define ARC_PCT_DIRTY_RESET		BIT(6)
#define ARC_PCT_ALL_UNKNOWNS		GENMASK(6, 0)

/**
 * struct arc_core - the options that a core was built with
 * @arcv2: ARCv2, which has the mode bits, and not ARC700
 * @counters: the number of counters; 0 for a core without a PCT
 * @width: their width: 32, 48, 64 or 80, of which the registers show 64
 * @interrupt: the core has the interrupt registers
 * @conds: the names of the conditions by index, and then NULL
 * @unknowns: the choices made for what is not known
 */
struct arc_core {
	bool arcv2;
	unsigned int counters;
	unsigned int width;
	bool interrupt;
	const char * const *conds;
	unsigned long unknowns;
};

/* The registers that PCT_INDEX selects */
struct arc_pct_counter {
	u64 count;
	u64 snapshot;
	u64 limit;
	u32 config;
};

/* One CPU's registers. @running is bit 0 of PCT_CONTROL, @control_rest its unknown bits. */
struct arc_pct {
	struct arc_core core;
	struct arc_pct_counter counter[ARC_PERF_MAX_COUNTERS];
	u32 index;
	u32 cc_index;
	u32 int_ctrl;
	u32 int_act;
	u32 control_rest;
	bool running;
	unsigned int accesses;
};

DECLARE_PER_CPU(struct arc_pct, arc_pct);

/* Only the probe and the cases call this with preemption on, and they are pinned. */
static inline struct arc_pct *arc_this_pct(void)
{
	return raw_cpu_ptr(&arc_pct);
}

u64 arc_pack_name(const char *name);
unsigned int arc_nr_conds(const struct arc_core *core);

void arc_pct_reset(struct arc_pct *pct, const struct arc_core *core);
u32 arc_pct_read(struct arc_pct *pct, u32 reg);
void arc_pct_write(struct arc_pct *pct, u32 reg, u32 value);
void arc_pct_count(struct arc_pct *pct, u64 name, u64 n, bool user);
bool arc_pct_pending(const struct arc_pct *pct);
u32 arc_pct_programmed(const struct arc_pct *pct);

#endif /* _PERF_TESTS_ARC_MODEL_H */
