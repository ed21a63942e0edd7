/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Placement of NetBurst events on ESCRs and counters.
 */
#ifndef _X86_EVENTS_INTEL_P4_SCHED_H
#define _X86_EVENTS_INTEL_P4_SCHED_H

#include <linux/bitops.h>
#include <linux/types.h>

#include <asm/msr-index.h>

#define P4_SCHED_MAX_EVENTS	18

#define P4_ESCR_IDX(msr)	((msr) - MSR_P4_BSU_ESCR0)

/* The counters of each block. Counter 1 is left out: it has an erratum. */
#define P4_CNTRS_BPU		(BIT(0) | GENMASK(3, 2))
#define P4_CNTRS_MS		GENMASK(7, 4)
#define P4_CNTRS_FLAME		GENMASK(11, 8)
#define P4_CNTRS_IQ		GENMASK(17, 12)
#define P4_CNTRS_ALL		(P4_CNTRS_BPU | P4_CNTRS_MS | P4_CNTRS_FLAME | P4_CNTRS_IQ)

/*
 * ESCRs come in pairs, each wired to one half of a block. With SMT the first
 * half and its ESCRs are thread 0's, and the second are thread 1's.
 */
#define P4_ESCRS_FIRST		0x5555555555555555ULL
#define P4_ESCRS_SECOND		(P4_ESCRS_FIRST << 1)
#define P4_CNTRS_SECOND		(GENMASK(3, 2) | GENMASK(7, 6) | GENMASK(11, 10) | \
				 GENMASK(15, 14) | BIT(17))
#define P4_CNTRS_FIRST		(P4_CNTRS_ALL & ~P4_CNTRS_SECOND)

/**
 * struct p4_sched - the events that have been placed so far
 * @used_escrs: the ESCRs that they have, as a mask of P4_ESCR_IDX() bits
 * @free_cntrs: the mask of the counters that are left
 * @running: the mask of the events that were placed where they are running
 * @cntr: the counter of each event
 * @escr: its ESCR, which is wired to that counter
 * @escrs: the ESCRs that it may use
 */
struct p4_sched {
	u64 used_escrs;
	u32 free_cntrs;
	u32 running;
	int *cntr;
	u8 escr[P4_SCHED_MAX_EVENTS];
	u64 escrs[P4_SCHED_MAX_EVENTS];
};

extern const u32 p4_escr_cntrs[];

bool p4_sched_make_room(struct p4_sched *s, int new);

/* Start to fill @assign with counters from the mask @cntrs. */
static inline void p4_sched_init(struct p4_sched *s, int *assign, u32 cntrs)
{
	s->used_escrs = 0;
	s->free_cntrs = cntrs;
	s->running = 0;
	s->cntr = assign;
}

static inline void p4_sched_take(struct p4_sched *s, int i, unsigned int escr, unsigned int cntr)
{
	s->used_escrs |= BIT_ULL(escr);
	s->free_cntrs &= ~BIT(cntr);
	s->escr[i] = escr;
	s->cntr[i] = cntr;
}

/* Give event @i one of the counters in @cntrs, if that needs no other event to move. */
static __always_inline bool p4_sched_take_free(struct p4_sched *s, int i, u32 cntrs)
{
	for (u64 escrs = s->escrs[i] & ~s->used_escrs; escrs; escrs &= escrs - 1) {
		unsigned int escr = __ffs64(escrs);
		u32 free = p4_escr_cntrs[escr] & s->free_cntrs & cntrs;

		if (free) {
			p4_sched_take(s, i, escr, __ffs(free));
			return true;
		}
	}

	return false;
}

/**
 * p4_sched_add() - find an ESCR and a counter for one more event
 * @s: the events before it, of which those that are running came first
 * @i: their number, less than %P4_SCHED_MAX_EVENTS
 * @escrs: the ESCRs that it may use. Of those that are free, it gets the lowest.
 * @cntr: the counter on which it is running, or -1
 *
 * No running event is moved if there is an assignment that moves none.
 *
 * Context: Any.
 * Return: false if no assignment exists.
 */
static __always_inline bool p4_sched_add(struct p4_sched *s, int i, u64 escrs, int cntr)
{
	s->escrs[i] = escrs;

	if (cntr >= 0 && p4_sched_take_free(s, i, BIT(cntr))) {
		s->running |= BIT(i);
		return true;
	}

	return p4_sched_take_free(s, i, P4_CNTRS_ALL) || p4_sched_make_room(s, i);
}

#endif /* _X86_EVENTS_INTEL_P4_SCHED_H */
