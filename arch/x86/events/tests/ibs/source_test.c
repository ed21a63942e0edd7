// SPDX-License-Identifier: GPL-2.0
/*
 * What PERF_SAMPLE_DATA_SRC says of a tagged load or store. The meanings of the
 * values of DataSrc are those that "perf report -D" prints.
 */
#include "variants.h"

static union perf_mem_data_src decode(struct kunit *test, struct ibs_insn insn)
{
	const struct perf_event_attr *attr = IBS_ATTR(IBS_OP, .sample_type = PERF_SAMPLE_DATA_SRC);
	struct perf_kunit_sample sample;

	if (!test->priv)
		test->priv = perf_kunit_must_open(test, attr, -1, ibs_cpu, .pages = 1);

	ibs_interrupt(test, IBS_OP, &insn);
	KUNIT_ASSERT_TRUE(test, perf_kunit_next_sample(test, test->priv, &sample));
	KUNIT_ASSERT_EQ(test, sample.nr_rest, 1);
	return (union perf_mem_data_src){ .val = sample.rest[0] };
}

/* A load that hits the L1 cache and TLB, but for what the arguments say */
#define ACCESS(...) \
	decode(test, (struct ibs_insn){ .rip = IBS_USER_IP, .addr = IBS_USER_DATA, \
					.phys = IBS_PHYS, __VA_ARGS__ })

/* KUnit cannot take the type of a bit-field. */
#define EXPECT_FIELD(source, field, value) KUNIT_EXPECT_EQ(test, (u64)(source).field, value)

static void kind_of_access(struct kunit *test)
{
	EXPECT_FIELD(ACCESS(), mem_op, PERF_MEM_OP_LOAD);
	EXPECT_FIELD(ACCESS(.store = true), mem_op, PERF_MEM_OP_STORE);
	EXPECT_FIELD(decode(test, (struct ibs_insn){ .rip = IBS_USER_IP }), mem_op, PERF_MEM_OP_NA);

	EXPECT_FIELD(ACCESS(), mem_lock, PERF_MEM_LOCK_NA);
	EXPECT_FIELD(ACCESS(.data3.dc_locked_op = 1), mem_lock, PERF_MEM_LOCK_LOCKED);
}

static void tlb_level(struct kunit *test)
{
	EXPECT_FIELD(ACCESS(), mem_dtlb, PERF_MEM_TLB_L1 | PERF_MEM_TLB_HIT);
	EXPECT_FIELD(ACCESS(.data3.dc_l1tlb_miss = 1),
		     mem_dtlb, PERF_MEM_TLB_L2 | PERF_MEM_TLB_HIT);
	EXPECT_FIELD(ACCESS(.data3 = { .dc_l1tlb_miss = 1, .dc_l2tlb_miss = 1 }),
		     mem_dtlb, PERF_MEM_TLB_L2 | PERF_MEM_TLB_MISS);
}

static void within_the_core(struct kunit *test)
{
	EXPECT_FIELD(ACCESS(), mem_lvl_num, PERF_MEM_LVLNUM_L1);
	EXPECT_FIELD(ACCESS(.latency = 20), mem_lvl_num, PERF_MEM_LVLNUM_L2);
	EXPECT_FIELD(ACCESS(.data3.dc_uc_mem_acc = 1), mem_lvl_num, PERF_MEM_LVLNUM_UNC);

	/* The older ones have neither L2Miss nor SwPf. */
	if (ibs_gen < IBS_FAM16H)
		return;

	EXPECT_FIELD(ACCESS(.latency = 20, .data3 = { .l2_miss = 1, .dc_miss_no_mab_alloc = 1 }),
		     mem_lvl_num, PERF_MEM_LVLNUM_LFB);

	/* Erratum 1293: for a prefetch, Zen 3's L2Miss and DataSrc mean nothing. */
	EXPECT_FIELD(ACCESS(.latency = 20, .data2.data_src_lo = 3, .data3.sw_pf = 1), mem_lvl_num,
		     ibs_gen == IBS_ZEN3 ? PERF_MEM_LVLNUM_NA : PERF_MEM_LVLNUM_L2);
}

static const struct source {
	bool since_zen4;
	u8 data_src;
	bool rmt_node;
	u8 level;
	bool remote;
	bool has_state;
} sources[] = {
	{ false, 0, false, PERF_MEM_LVLNUM_NA },
	{ false, 2, false, PERF_MEM_LVLNUM_ANY_CACHE,	.has_state = true },
	{ false, 3, false, PERF_MEM_LVLNUM_RAM },
	{ false, 3, true,  PERF_MEM_LVLNUM_RAM,		.remote = true },
	{ false, 4, true,  PERF_MEM_LVLNUM_ANY_CACHE,	.remote = true },
	{ false, 7, false, PERF_MEM_LVLNUM_IO },

	{ true,  0, false, PERF_MEM_LVLNUM_NA },
	{ true,  1, false, PERF_MEM_LVLNUM_L3,		.has_state = true },
	{ true,  2, false, PERF_MEM_LVLNUM_ANY_CACHE,	.remote = true, .has_state = true },
	{ true,  3, false, PERF_MEM_LVLNUM_RAM },
	{ true,  3, true,  PERF_MEM_LVLNUM_RAM,		.remote = true },
	{ true,  5, true,  PERF_MEM_LVLNUM_ANY_CACHE,	.remote = true, .has_state = true },
	{ true,  6, false, PERF_MEM_LVLNUM_PMEM },
	{ true,  7, false, PERF_MEM_LVLNUM_IO },
	{ true,  8, false, PERF_MEM_LVLNUM_CXL },
	{ true,  8, true,  PERF_MEM_LVLNUM_CXL,		.remote = true },
};

static void check_source(struct kunit *test, const struct source *s)
{
	struct ibs_insn insn = ibs_user_load;
	union perf_mem_data_src got;

	insn.data2.data_src_lo = s->data_src & 7;
	insn.data2.data_src_hi = s->data_src >> 3;
	insn.data2.rmt_node = s->rmt_node;
	insn.data3.l2_miss = 1;

	got = decode(test, insn);
	KUNIT_EXPECT_EQ_MSG(test, (u64)got.mem_lvl_num, s->level, "DataSrc %u", s->data_src);
	KUNIT_EXPECT_EQ_MSG(test, (u64)got.mem_remote, s->remote, "DataSrc %u", s->data_src);

	/* CacheHitSt is 0 for a modified line, and not valid on Zen 3. */
	KUNIT_EXPECT_EQ_MSG(test, got.mem_snoop == PERF_MEM_SNOOP_HITM,
			    s->has_state && ibs_gen != IBS_ZEN3, "DataSrc %u", s->data_src);
	insn.data2.cache_hit_st = 1;
	EXPECT_FIELD(decode(test, insn), mem_snoop, PERF_MEM_SNOOP_NA);

	/* DataSrc is valid only for loads. */
	insn.store = true;
	EXPECT_FIELD(decode(test, insn), mem_lvl_num, PERF_MEM_LVLNUM_NA);
}

static void beyond_the_core(struct kunit *test)
{
	bool zen4 = ibs_gen >= IBS_ZEN4;

	for (int i = 0; i < ARRAY_SIZE(sources); i++) {
		if (sources[i].since_zen4 == zen4)
			check_source(test, &sources[i]);
	}
}

/* The older ones lack L2Miss, or CacheHitSt and RmtNode. */
static const void *since_carrizo(struct kunit *test, const void *prev, char *desc)
{
	return ibs_next_variant(test, prev ?: &ibs_variants[IBS_CARRIZO - 1], desc);
}

PERF_KUNIT_SUITE(perf_ibs_source, ibs_test_init,
		 IBS_CASE(kind_of_access),
		 IBS_CASE(tlb_level),
		 IBS_CASE(within_the_core),
		 KUNIT_CASE_PARAM(beyond_the_core, since_carrizo));
