/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ARC machines that the suites run on, and what they can count.
 */
#ifndef _PERF_TESTS_ARC_VARIANTS_H
#define _PERF_TESTS_ARC_VARIANTS_H

#include "driver.h"

extern const char * const arc_conds_hs[];
extern const char * const arc_conds_hs_reordered[];
extern const char * const arc_conds_700[];
extern const char * const arc_conds_few[];

int arc_named_event(const struct arc_core *core, const char *name);
int arc_generic_event(const struct arc_core *core, u32 type, u64 config);

/* A struct arc_core: the number of counters, their width, the conditions, any more */
#define ARC_700(n, bits, names, ...) \
	{ .counters = (n), .width = (bits), .conds = (names), __VA_ARGS__ }
#define ARC_HS_NO_IRQ(n, bits, names, ...) \
	ARC_700(n, bits, names, .arcv2 = true, __VA_ARGS__)
#define ARC_HS(n, bits, names, ...) \
	ARC_HS_NO_IRQ(n, bits, names, .interrupt = true, __VA_ARGS__)

/* The first is like the AXS103. */
extern const struct arc_variant arc_variants[8];
/* A source is the packed name of a condition. The first event is cycles. */
extern const struct perf_contract_model arc_model;

static inline const struct arc_core *arc_core_of(const struct perf_contract *c)
{
	return &((const struct arc_variant *)c->variant)->core;
}

#endif /* _PERF_TESTS_ARC_VARIANTS_H */
