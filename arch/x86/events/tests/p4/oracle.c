// SPDX-License-Identifier: GPL-2.0
/*
 * Which sets of events a NetBurst CPU can count, found by trying everything.
 * It shares neither its wiring table nor its method with the driver or the model.
 */
#include <linux/string.h>

#include "events.h"

#define BROKEN_COUNTER	1

#define ESCR(name)	(MSR_P4_##name - MSR_P4_BSU_ESCR0)

/* The counters of each ESCR, as Tables 19-28 and 19-29 give them for its events */
static const u32 wiring[] = {
	[ESCR(BSU_ESCR0)]  = BIT(0) | BIT(1),		BIT(2) | BIT(3),
	[ESCR(FSB_ESCR0)]  = BIT(0) | BIT(1),		BIT(2) | BIT(3),
	[ESCR(FIRM_ESCR0)] = BIT(8) | BIT(9),		BIT(10) | BIT(11),
	[ESCR(DAC_ESCR0)]  = BIT(8) | BIT(9),		BIT(10) | BIT(11),
	[ESCR(MOB_ESCR0)]  = BIT(0) | BIT(1),		BIT(2) | BIT(3),
	[ESCR(PMH_ESCR0)]  = BIT(0) | BIT(1),		BIT(2) | BIT(3),
	[ESCR(SAAT_ESCR0)] = BIT(8) | BIT(9),		BIT(10) | BIT(11),
	[ESCR(BPU_ESCR0)]  = BIT(0) | BIT(1),		BIT(2) | BIT(3),
	[ESCR(ITLB_ESCR0)] = BIT(0) | BIT(1),		BIT(2) | BIT(3),
	[ESCR(CRU_ESCR0)]  = BIT(12) | BIT(13) | BIT(16), BIT(14) | BIT(15) | BIT(17),
	[ESCR(RAT_ESCR0)]  = BIT(12) | BIT(13) | BIT(16), BIT(14) | BIT(15) | BIT(17),
	[ESCR(MS_ESCR0)]   = BIT(4) | BIT(5),		BIT(6) | BIT(7),
	[ESCR(TBPU_ESCR0)] = BIT(4) | BIT(5),		BIT(6) | BIT(7),
	[ESCR(TC_ESCR0)]   = BIT(4) | BIT(5),		BIT(6) | BIT(7),
	[ESCR(ALF_ESCR0)]  = BIT(12) | BIT(13) | BIT(16), BIT(14) | BIT(15) | BIT(17),
	[ESCR(CRU_ESCR2)]  = BIT(12) | BIT(13) | BIT(16), BIT(14) | BIT(15) | BIT(17),
};

/* Tables 19-28 and 19-33 */
static const struct {
	const char *event, *upstream;
	int escr;
} upstreams[] = {
	{ "IOQ_active_entries", "IOQ_allocation", ESCR(FSB_ESCR0) },
	{ "split loads", "load_port_replay", ESCR(SAAT_ESCR1) },
	{ "split stores", "store_port_replay", ESCR(SAAT_ESCR0) },
};

/* What p4_events[@index] needs */
struct p4_need p4_oracle_need(enum p4_smt smt, int index)
{
	const struct p4_event *event = &p4_events[index];
	struct p4_need need = {
		.tagging = event->what.source & (P4_SOURCE_ENABLE | P4_SOURCE_VERT),
	};

	for (int side = 0; side < 2; side++) {
		if (smt == P4_NO_SMT || smt == P4_THREAD_0 + side)
			need.escrs |= BIT_ULL(p4_event_escr(event, side) - MSR_P4_BSU_ESCR0);
	}

	/* 18.15.6.2: there is one front-end tag, so one ESCR may set it. */
	if (smt == P4_NO_SMT && !strcmp(event->name, "uops_type"))
		need.escrs = BIT_ULL(ESCR(RAT_ESCR0));

	if (!strcmp(event->name, "cycles"))
		need.escrs |= p4_oracle_need(smt, p4_event_index("execution_event")).escrs;

	for (int i = 0; i < ARRAY_SIZE(upstreams); i++) {
		if (!strcmp(event->name, upstreams[i].event))
			need.needs = BIT_ULL(upstreams[i].escr);
		if (!strcmp(event->name, upstreams[i].upstream))
			need.serves = BIT_ULL(upstreams[i].escr);
	}

	return need;
}

static bool search(const struct p4_need **set, int n, const int *fixed, int n_fixed,
		   u64 needed, u64 escrs, u32 counters)
{
	if (!n)
		return true;

	for (u64 left = (set[0]->serves & needed ?: set[0]->escrs) & ~escrs; left;
	     left &= left - 1) {
		int escr = __ffs64(left);
		u32 free = wiring[escr] & ~counters;

		if (n_fixed > 0)
			free &= BIT(fixed[0]);

		/* No row of the wiring tells one of these counters from another. */
		if (free && search(set + 1, n - 1, n_fixed > 0 ? fixed + 1 : NULL, n_fixed - 1,
				   needed, escrs | BIT_ULL(escr), counters | BIT(__ffs(free))))
			return true;
	}

	return false;
}

/* Whether @set can run with its first @n_fixed events on the given @counters */
bool p4_oracle_fits(const struct p4_need **set, int n, const int *counters, int n_fixed)
{
	u64 tagging = 0, needed = 0;

	for (int i = 0; i < n; i++) {
		if (i < n_fixed && (counters[i] < 0 || counters[i] >= P4_MODEL_COUNTERS))
			return false;
		if (tagging && set[i]->tagging && set[i]->tagging != tagging)
			return false;
		tagging = tagging ?: set[i]->tagging;
		needed |= set[i]->needs;
	}

	return search(set, n, counters, n_fixed, needed, 0, BIT(BROKEN_COUNTER));
}
