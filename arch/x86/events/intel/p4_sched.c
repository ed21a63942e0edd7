// SPDX-License-Identifier: GPL-2.0
/*
 * Placement of NetBurst events on ESCRs and counters.
 *
 * An event needs an ESCR to itself, out of at most four that can count it, and
 * a counter that is wired to that ESCR. Two ESCRs are wired either to the same
 * counters or to none in common, which makes this a flow problem:
 *
 *	event -> ESCR (room for one) -> half a block (room for one to three)
 *
 * Events are placed one at a time. For each, a breadth-first search finds the
 * shortest chain of events such that each can take over from the next, and the
 * last has a free ESCR and counter to go to. That is an augmenting path: if
 * there is none, no assignment of the events so far exists, in whatever order
 * they are taken. Nothing ever has to be undone.
 *
 * A search visits an event at most once, and there are at most two searches
 * for each event. For 18 events that is at most 2 * (1 + ... + 18) * 4 = 1368
 * ESCRs tried, each of them compared with at most 17 placed events.
 *
 * Nothing here touches an event, a register or any state but the caller's.
 */

#include <linux/array_size.h>
#include <linux/bitops.h>
#include <linux/build_bug.h>

#include "p4_sched.h"

#define P4_ESCR_PAIR(first, second, block)					\
	[P4_ESCR_IDX(MSR_P4_##first)]  = P4_CNTRS_##block & P4_CNTRS_FIRST,	\
	[P4_ESCR_IDX(MSR_P4_##second)] = P4_CNTRS_##block & P4_CNTRS_SECOND

/* The counters that each ESCR is wired to, for the ESCRs that have events */
const u32 p4_escr_cntrs[] = {
	P4_ESCR_PAIR(BPU_ESCR0,  BPU_ESCR1,  BPU),
	P4_ESCR_PAIR(BSU_ESCR0,  BSU_ESCR1,  BPU),
	P4_ESCR_PAIR(FSB_ESCR0,  FSB_ESCR1,  BPU),
	P4_ESCR_PAIR(ITLB_ESCR0, ITLB_ESCR1, BPU),
	P4_ESCR_PAIR(MOB_ESCR0,  MOB_ESCR1,  BPU),
	P4_ESCR_PAIR(PMH_ESCR0,  PMH_ESCR1,  BPU),
	P4_ESCR_PAIR(MS_ESCR0,   MS_ESCR1,   MS),
	P4_ESCR_PAIR(TBPU_ESCR0, TBPU_ESCR1, MS),
	P4_ESCR_PAIR(TC_ESCR0,   TC_ESCR1,   MS),
	P4_ESCR_PAIR(DAC_ESCR0,  DAC_ESCR1,  FLAME),
	P4_ESCR_PAIR(FIRM_ESCR0, FIRM_ESCR1, FLAME),
	P4_ESCR_PAIR(SAAT_ESCR0, SAAT_ESCR1, FLAME),
	P4_ESCR_PAIR(ALF_ESCR0,  ALF_ESCR1,  IQ),
	P4_ESCR_PAIR(CRU_ESCR0,  CRU_ESCR1,  IQ),
	P4_ESCR_PAIR(CRU_ESCR2,  CRU_ESCR3,  IQ),
	P4_ESCR_PAIR(RAT_ESCR0,  RAT_ESCR1,  IQ),
};

static_assert(ARRAY_SIZE(p4_escr_cntrs) <= 64);

/* Place event @new by moving some of the events in the mask @movable. */
static bool p4_sched_search(struct p4_sched *s, int new, u32 movable)
{
	/* If event i moves, event heir[i] gets its counter and ESCR wants[i]. */
	u8 heir[P4_SCHED_MAX_EVENTS], wants[P4_SCHED_MAX_EVENTS];
	u8 queue[P4_SCHED_MAX_EVENTS];
	unsigned int old_escr, old_cntr;
	int head = 0, tail = 0, i = new;

	do {
		for (u64 escrs = s->escrs[i]; escrs; escrs &= escrs - 1) {
			unsigned int escr = __ffs64(escrs);
			bool used = s->used_escrs & BIT_ULL(escr);

			/* In the way: the ESCR's user, or else any of its counters' */
			for (u32 left = movable; left; left &= left - 1) {
				int j = __ffs(left);

				if (used ? s->escr[j] != escr :
					   !(p4_escr_cntrs[escr] & BIT(s->cntr[j])))
					continue;

				movable &= ~BIT(j);
				heir[j] = i;
				wants[j] = escr;
				queue[tail++] = j;
			}
		}

		if (head == tail)
			return false;

		i = queue[head++];
		old_escr = s->escr[i];
		old_cntr = s->cntr[i];
	} while (!p4_sched_take_free(s, i, P4_CNTRS_ALL));

	/* Event i has moved. Hand each vacated counter down the chain. */
	while (i != new) {
		unsigned int escr = wants[i], cntr = old_cntr;

		s->used_escrs &= ~BIT_ULL(old_escr);

		i = heir[i];
		old_escr = s->escr[i];
		old_cntr = s->cntr[i];
		p4_sched_take(s, i, escr, cntr);
	}

	return true;
}

/* Place event @new, for which nothing is free. Running events are the last to move. */
bool p4_sched_make_room(struct p4_sched *s, int new)
{
	u32 placed = BIT(new) - 1, idle = placed & ~s->running;

	if (idle && p4_sched_search(s, new, idle))
		return true;

	return s->running && p4_sched_search(s, new, placed);
}
