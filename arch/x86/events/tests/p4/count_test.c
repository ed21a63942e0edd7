// SPDX-License-Identifier: GPL-2.0
/* Counts of the NetBurst driver, as the perf core adds, moves and rotates events. */
#include <linux/prandom.h>

#include "variants.h"

static const struct perf_event_attr disabled = { .disabled = 1 };
static const struct perf_event_attr user_only = { .exclude_kernel = 1 };

/* Let the source of each counter occur, each a different number of times. */
static void run_all(struct perf_contract *c, struct perf_contract_counter **counters, int n)
{
	for (int i = 0; i < n; i++)
		perf_contract_run(c, counters[i]->source, 1009 + 100 * i, PERF_CONTRACT_USER);
}

/* Let @source occur 1000 times in user mode and 500 times in kernel mode. */
static void run_both_modes(struct perf_contract *c, u64 source)
{
	perf_contract_run(c, source, 1000, PERF_CONTRACT_USER);
	perf_contract_run(c, source, 500, PERF_CONTRACT_KERNEL);
}

/* The event @name counts, in a group with @member unless that is NULL. */
static void expect_counts(struct perf_contract *c, const char *name, const char *member)
{
	struct perf_contract_counter *group[2];
	int n = 0;

	group[n++] = perf_contract_open(c, p4_event(name), NULL);
	if (member)
		group[n++] = perf_contract_open(c, p4_event(member), NULL, group[0]);

	run_all(c, group, n);
	perf_contract_expect_exact(group, n, name);
	while (n--)
		perf_contract_close(group[n]);
}

/* With the quirks, the count is right only if both writes have the new period. */
static void first_period(struct kunit *test)
{
	expect_counts(test->priv, "instructions", NULL);
}

static void thread_0_offline(struct kunit *test)
{
	expect_counts(test->priv, "instructions", NULL);
}

static void mispredicted_branch_types(struct kunit *test)
{
	expect_counts(test->priv, "retired_mispred_branch_type", NULL);
}

static void bus_events(struct kunit *test)
{
	for (int i = 0; i < P4_NR_RAW; i++) {
		if (p4_events[i].kind == P4_BUS)
			expect_counts(test->priv, p4_events[i].name, NULL);
	}
}

static void every_raw_event(struct kunit *test)
{
	for (int i = 0; i < P4_NR_RAW; i++)
		expect_counts(test->priv, p4_events[i].name, NULL);
}

/* Tables 19-28 and 19-33 have each of these pairs programmed together. */
static void event_pairs(struct kunit *test)
{
	expect_counts(test->priv, "IOQ_allocation", "IOQ_active_entries");
	expect_counts(test->priv, "BSQ_allocation", "BSQ_active_entries");
	expect_counts(test->priv, "load_port_replay", "split loads");
	expect_counts(test->priv, "split stores", "store_port_replay");
}

/* Each group counts the uops that its second event tags. Both use the same tag. */
static void expect_turns(struct perf_contract *c, const char *name, const char *tagger, u64 bits)
{
	struct perf_contract_event tags = *p4_event(tagger);
	struct perf_contract_counter *groups[2];

	tags.config |= bits;
	for (int i = 0; i < 2; i++) {
		groups[i] = perf_contract_open(c, p4_event(name), NULL);
		perf_contract_open(c, &tags, NULL, groups[i]);
	}

	KUNIT_EXPECT_NE_MSG(c->test, perf_contract_running(groups[0]),
			    perf_contract_running(groups[1]), "%s", name);
}

/* 18.15.6.2: a uop does not show which of the two ESCRs has tagged it. */
static void front_end_tags_take_turns(struct kunit *test)
{
	expect_turns(test->priv, "front_end_event", "uops_type", 0);
}

/* 18.15.6.3: ESCR bit 4 enables tagging, and bit 5 is the first tag. */
static void execution_tags_take_turns(struct kunit *test)
{
	expect_turns(test->priv, "execution_event", "x87_FP_uop", GENMASK_ULL(5, 4) << 32);
}

/* Mask bit i of the event @name occurs 10^i times. Returns the count. */
static u64 count_mask_bits(struct perf_contract *c, const char *name, int bits)
{
	struct perf_contract_counter *counter = perf_contract_open(c, p4_event(name), NULL);

	for (int bit = 0, n = 1; bit < bits; bit++, n *= 10)
		perf_contract_run(c, (counter->source & ~P4_SOURCE_MASK) | BIT(bit), n,
				  PERF_CONTRACT_USER);

	return perf_contract_read(counter);
}

/* Table 19-29: bits 0 and 1 are retired instructions, and 2 and 3 cancelled ones. */
static void instructions_are_retired(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, count_mask_bits(test->priv, "instructions", 4), 11);
}

/* Table 19-34 has five types of branch. */
static void branches_of_every_type(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, count_mask_bits(test->priv, "branches", 5), 11111);
}

/* It counts alone, and counts or waits when another event has FSB_ESCR0. */
static void ioq_allocation_by_stepping(struct kunit *test)
{
	struct perf_contract *c = test->priv;
	struct perf_contract_counter *counter;

	expect_counts(c, "IOQ_allocation", NULL);

	perf_contract_open(c, p4_event("bus-cycles"), NULL, .cpu_wide = true);
	counter = perf_contract_open(c, p4_event("IOQ_allocation"), NULL);
	run_all(c, &counter, 1);
	KUNIT_EXPECT_EQ(test, perf_contract_read(counter), counter->expected);
}

/* With either mode excluded, the event @name, with @bits on top, filters or is refused. */
static void expect_filter(struct perf_contract *c, const char *name, u64 bits, bool works)
{
	struct perf_contract_event event = *p4_event(name);

	event.config |= bits;
	for (int user = 0; user < 2; user++) {
		struct perf_event_attr attr = { .exclude_user = !user, .exclude_kernel = user };
		struct perf_contract_counter *counter;

		counter = perf_contract_open(c, &event, &attr, .may_fail = true);
		KUNIT_EXPECT_EQ_MSG(c->test, PTR_ERR_OR_ZERO(counter), works ? 0 : -EOPNOTSUPP,
				    "%s, %#llx", name, bits);
		if (IS_ERR(counter))
			continue;

		run_both_modes(c, event.source);
		KUNIT_EXPECT_EQ(c->test, perf_contract_read(counter), user ? 1000 : 500);
		perf_contract_close(counter);
	}
}

static void filter_works_or_is_refused(struct kunit *test)
{
	const struct p4_variant *variant = test->param_value;

	expect_filter(test->priv, "IOQ_active_entries", 0, false);
	expect_filter(test->priv, "IOQ_allocation", 0, variant->signature >= 0xf27);

	/* Compare; then also complement, with a threshold of 15; then also a replay metric */
	expect_filter(test->priv, "global_power_events", BIT(18), true);
	expect_filter(test->priv, "global_power_events", GENMASK(23, 18), false);
	expect_filter(test->priv, "global_power_events", GENMASK(23, 18) | 1, false);
}

/* Open cycles with @attr next to the watchdog, and let 1000 + 500 cycles pass. */
static struct perf_contract_counter *
run_next_to_watchdog(struct perf_contract *c, const struct perf_event_attr *attr)
{
	struct perf_contract_counter *watchdog, *cycles;

	watchdog = perf_contract_open(c, p4_event("cycles"), &p4_watchdog, .cpu_wide = true);
	cycles = perf_contract_open(c, p4_event("cycles"), attr, .cpu_wide = true);
	run_both_modes(c, P4_CYCLES);
	KUNIT_EXPECT_EQ(c->test, perf_contract_read(watchdog), 1500);

	return cycles;
}

static void cycles_next_to_watchdog(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, perf_contract_read(run_next_to_watchdog(test->priv, NULL)), 1500);
}

/* For as long as the core takes it to be running, it counts user mode alone. */
static void user_cycles_are_filtered(struct kunit *test)
{
	struct perf_contract_counter *cycles = run_next_to_watchdog(test->priv, &user_only);

	KUNIT_EXPECT_EQ(test, perf_contract_read(cycles), cycles->expected);
}

static void kernel_cycles_are_filtered(struct kunit *test)
{
	static const struct perf_event_attr kernel_only = { .exclude_user = 1 };
	struct perf_contract_counter *cycles = run_next_to_watchdog(test->priv, &kernel_only);

	KUNIT_EXPECT_EQ(test, perf_contract_read(cycles), cycles->expected);
}

static void user_cycles_next_to_watchdog(struct kunit *test)
{
	struct perf_contract_counter *cycles = run_next_to_watchdog(test->priv, &user_only);

	KUNIT_EXPECT_EQ(test, perf_contract_read(cycles), 1000);
}

/* It gives way to each generic event, and loses neither a cycle nor a sample. */
static void watchdog_makes_room(struct kunit *test)
{
	const u64 step = div_u64(p4_watchdog.sample_period, 3);
	struct perf_contract_counter *watchdog, *counter;
	struct perf_contract *c = test->priv;

	watchdog = perf_contract_open(c, p4_event("cycles"), &p4_watchdog, .cpu_wide = true);
	for (int i = P4_NR_RAW + 1; i < P4_NR_RAW + P4_NR_GENERIC; i++) {
		counter = perf_contract_open(c, &p4_events[i].what, NULL, .cpu_wide = true);
		run_all(c, &counter, 1);
		perf_contract_run(c, P4_CYCLES, step, PERF_CONTRACT_USER);
		perf_contract_expect_exact(&counter, 1, p4_events[i].name);
		perf_contract_close(counter);
	}

	KUNIT_EXPECT_EQ(test, perf_contract_read(watchdog), (P4_NR_GENERIC - 1) * step);
	KUNIT_EXPECT_EQ(test, watchdog->samples, 3);
}

/* 1000 rotations of perf stat's default events, and as many with the watchdog */
static void rotations(struct kunit *test)
{
	static const char * const names[] = {
		"cycles", "instructions", "branches", "branch-misses",
	};
	struct perf_contract_counter *counters[ARRAY_SIZE(names) + 1];
	struct perf_contract *c = test->priv;
	int n, rotated = 0;

	for (n = 0; n < ARRAY_SIZE(names); n++)
		counters[n] = perf_contract_open(c, p4_event(names[n]), NULL);

	for (int round = 0; round < 2000; round++) {
		if (round == 1000)
			counters[n++] = perf_contract_open(c, p4_event("cycles"), &p4_watchdog,
							   .cpu_wide = true);
		run_all(c, counters, ARRAY_SIZE(names));
		rotated += perf_contract_rotate(c);
	}

	/* A thread has one ESCR for both instructions and branch-misses. */
	if (p4_smt_of(c) != P4_NO_SMT)
		KUNIT_EXPECT_EQ(test, rotated, 2000);

	perf_contract_expect_exact(counters, n, "while multiplexed");
	KUNIT_EXPECT_EQ(test, perf_contract_read(counters[n - 1]), 1000 * 1009);
}

/* Each event of @set runs and counts exactly, and all the time if the set fits. */
static void check_set(struct perf_contract *c, struct perf_contract_counter **all,
		      const struct p4_need *all_needs, unsigned long set, bool watchdog)
{
	const struct p4_need *needs[5] = { [4] = &all_needs[0] };
	struct perf_contract_counter *counters[4];
	int i, n = 0, rounds = 0;
	u64 before[4];

	for_each_clear_bit(i, &set, P4_NR_GENERIC)
		perf_event_disable(all[i]->event);

	for_each_set_bit(i, &set, P4_NR_GENERIC) {
		perf_event_enable(all[i]->event);
		counters[n] = all[i];
		before[n] = all[i]->expected;
		needs[n++] = &all_needs[i];
	}

	if (p4_oracle_fits(needs, n + watchdog, NULL, 0)) {
		/* The core retries what the set before kept out at its next rotation. */
		perf_contract_rotate(c);
		for (i = 0; i < n; i++)
			KUNIT_ASSERT_TRUE_MSG(c->test, perf_contract_running(counters[i]),
					      "set %#lx", set);
	}

	do {
		run_all(c, counters, n);
	} while (perf_contract_rotate(c) && ++rounds < n);

	for (i = 0; i < n; i++) {
		KUNIT_ASSERT_GT_MSG(c->test, counters[i]->expected, before[i], "set %#lx", set);
		KUNIT_ASSERT_EQ_MSG(c->test, perf_contract_read(counters[i]), counters[i]->expected,
				    "set %#lx", set);
	}
}

/* All 715 sets of four generic events, without the watchdog and with it */
static void generic_sets(struct kunit *test)
{
	struct perf_contract_counter *all[P4_NR_GENERIC], *watchdog = NULL;
	struct p4_need needs[P4_NR_GENERIC];
	struct perf_contract *c = test->priv;

	for (int i = 0; i < P4_NR_GENERIC; i++) {
		all[i] = perf_contract_open(c, &p4_events[P4_NR_RAW + i].what, &disabled);
		needs[i] = p4_oracle_need(p4_smt_of(c), P4_NR_RAW + i);
	}

	for (int pass = 0; pass < 2; pass++) {
		if (pass)
			watchdog = perf_contract_open(c, p4_event("cycles"), &p4_watchdog,
						      .cpu_wide = true);
		for (unsigned long set = 0; set < BIT(P4_NR_GENERIC); set++) {
			if (hweight_long(set) == 4)
				check_set(c, all, needs, set, pass);
		}
	}

	KUNIT_EXPECT_TRUE(test, perf_contract_running(watchdog));
	perf_contract_expect_exact(&watchdog, 1, "as the watchdog");
}

/*
 * CPU-wide events of every kind come and go at random, under a task's events.
 * Adding one of those leaves the CPU's events running, so they have to be moved.
 */
static void raw_events_come_and_go(struct kunit *test)
{
	struct perf_contract_counter *all[P4_NR_RAW], *on[10] = {};
	struct perf_contract *c = test->priv;
	struct rnd_state seed;

	for (int i = 0; i < P4_NR_RAW; i++)
		all[i] = perf_contract_open(c, &p4_events[i].what, &disabled, .cpu_wide = !(i % 2));

	prandom_seed_state(&seed, 3);
	for (int round = 0; round < 500; round++) {
		int place = round % ARRAY_SIZE(on);

		if (on[place])
			perf_event_disable(on[place]->event);
		on[place] = all[prandom_u32_state(&seed) % P4_NR_RAW];
		perf_event_enable(on[place]->event);

		run_all(c, on, min_t(int, round + 1, ARRAY_SIZE(on)));
		perf_contract_rotate(c);
	}

	for (int i = 0; i < P4_NR_RAW; i++)
		KUNIT_EXPECT_EQ_MSG(test, perf_contract_read(all[i]), all[i]->expected,
				    "%s", p4_events[i].name);
}

static void group_opens_preemptibly(struct kunit *test)
{
	expect_counts(test->priv, "instructions", "branches");
	KUNIT_EXPECT_FALSE(test, p4_driver_was_preemptible);
}

static const struct p4_variant alone[] = { { "thread 1", P4_THREAD_1_ALONE, P4_PRESCOTT } };

static const struct p4_variant steppings[] = {
	{ "F0A", P4_NO_SMT, 0xf0a },
	{ "F11, thread 1", P4_THREAD_1, 0xf11 },
	{ "F25", P4_NO_SMT, 0xf25 },
	{ "F25, thread 1", P4_THREAD_1, 0xf25 },
	{ "F27, thread 1", P4_THREAD_1, 0xf27 },
	{ "F33", P4_NO_SMT, 0xf33 },
};

KUNIT_ARRAY_PARAM_DESC(alone, alone, name);
KUNIT_ARRAY_PARAM_DESC(stepping, steppings, name);

PERF_MODEL_SUITE(perf_p4_count, p4_contract_model, p4_variants,
		 PERF_MODEL_CASE(first_period),
		 KUNIT_CASE_PARAM(thread_0_offline, alone_gen_params),
		 PERF_MODEL_CASE(mispredicted_branch_types),
		 PERF_MODEL_CASE(bus_events),
		 PERF_MODEL_CASE(every_raw_event),
		 PERF_MODEL_CASE(event_pairs),
		 PERF_MODEL_CASE(front_end_tags_take_turns),
		 PERF_MODEL_CASE(execution_tags_take_turns),
		 KUNIT_CASE(instructions_are_retired),
		 KUNIT_CASE(branches_of_every_type),
		 KUNIT_CASE_PARAM(ioq_allocation_by_stepping, stepping_gen_params),
		 KUNIT_CASE_PARAM(filter_works_or_is_refused, stepping_gen_params),
		 PERF_MODEL_CASE(cycles_next_to_watchdog),
		 PERF_MODEL_CASE(user_cycles_are_filtered),
		 PERF_MODEL_CASE(kernel_cycles_are_filtered),
		 PERF_MODEL_CASE(user_cycles_next_to_watchdog),
		 PERF_MODEL_CASE(watchdog_makes_room),
		 PERF_MODEL_CASE(rotations),
		 PERF_MODEL_CASE(generic_sets),
		 PERF_MODEL_CASE(raw_events_come_and_go),
		 PERF_MODEL_CASE(group_opens_preemptibly));
