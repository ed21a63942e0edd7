// SPDX-License-Identifier: GPL-2.0
/*
 * The ARC driver at work, where the contract does not reach: its interrupt
 * handler, its timer, its call chains and the register accesses that it spends.
 */
#include <linux/delay.h>

#include "../board/cases.h"
#include "../contract/cost.h"
#include "variants.h"

static const struct arc_variant cores[] = {
	{ "interrupt",	ARC_HS(8, 48, arc_conds_few) },
	{ "timer",	ARC_HS_NO_IRQ(2, 32, arc_conds_few) },
	{ "arc700",	ARC_700(2, 32, arc_conds_few) },
};

static const struct arc_variant real_pollers[] = {
	{ "arc700", ARC_700(8, 32, arc_conds_few), .real_timers = true },
};

KUNIT_ARRAY_PARAM_DESC(real_poller, real_pollers, name);

static void cycles_pass(struct perf_contract *c, u64 n)
{
	perf_contract_run(c, c->hw.events->source, n, PERF_CONTRACT_USER);
}

/* The interrupt extends a counting event, without help from a timer or a read. */
static void irq_extends_count(struct kunit *test)
{
	struct perf_contract *c = test->priv;
	struct perf_contract_counter *counter = perf_contract_open(c, c->hw.events, NULL);

	cycles_pass(c, BIT_ULL(c->hw.width) + 5);
	KUNIT_EXPECT_EQ(test, perf_contract_read(counter), BIT_ULL(c->hw.width) + 5);
	KUNIT_EXPECT_EQ(test, counter->samples, 0);
	KUNIT_EXPECT_NULL(test, raw_cpu_ptr(&arc_timer)->timer);
}

/*
 * A flag for a counter that has no event is cleared, and the others are served.
 * Nor is it taken for an overflow of the event that had the counter before.
 */
static void irq_for_free_counter(struct kunit *test)
{
	struct perf_contract *c = test->priv;
	struct perf_contract_counter *first, *second, *moved;
	struct arc_pct *pct = arc_this_pct();
	u32 enabled, active;

	/* A task's events would be handed out anew at each context switch. */
	first = perf_contract_open(c, c->hw.events, SAMPLING, .cpu_wide = true);
	second = perf_contract_open(c, c->hw.events, SAMPLING, .cpu_wide = true);
	moved = perf_contract_open(c, c->hw.events, SAMPLING, .cpu_wide = true);
	perf_kunit_disable(test, moved->event);
	perf_contract_close(second);
	perf_kunit_enable(test, moved->event);
	perf_contract_close(first);
	KUNIT_ASSERT_EQ(test, moved->event->hw.idx, 1);

	scoped_guard(irqsave) {
		pct->int_act = 0xff & ~BIT(1);
		cycles_pass(c, PERIOD);
		enabled = pct->int_ctrl;
		active = pct->int_act;
	}

	KUNIT_EXPECT_EQ(test, active, 0);
	KUNIT_EXPECT_EQ(test, enabled, BIT(1));
	KUNIT_EXPECT_EQ(test, moved->samples, 1);
}

/* Two members overflow together, and the first to be served throttles both. */
static void irq_for_throttled_sibling(struct kunit *test)
{
	struct perf_contract *c = test->priv;
	struct perf_contract_counter *leader, *sibling;
	bool throttled;
	u32 enabled;

	leader = perf_contract_open(c, c->hw.events, SAMPLING);
	sibling = perf_contract_open(c, c->hw.events, SAMPLING, leader);

	scoped_guard(irqsave) {
		cycles_pass(c, PERIOD);
		/* As if the leader had used up its samples for this tick. */
		leader->event->hw.interrupts = INT_MAX;
		cycles_pass(c, PERIOD);

		throttled = perf_contract_throttled(leader) && perf_contract_throttled(sibling);
		enabled = arc_this_pct()->int_ctrl;
	}

	KUNIT_EXPECT_TRUE(test, throttled);
	KUNIT_EXPECT_EQ(test, enabled, 0);
	KUNIT_EXPECT_EQ(test, leader->samples, 2);
	KUNIT_EXPECT_EQ(test, sibling->samples, 1);
}

/* Until an event is started, its counter holds what the last user left in it. */
static void read_before_start(struct kunit *test)
{
	struct perf_contract *c = test->priv;
	struct perf_event *event = perf_contract_open(c, c->hw.events, NULL)->event;

	scoped_guard(irqsave) {
		cycles_pass(c, 1000);
		c->hw.pmu->del(event, 0);
		arc_this_pct()->counter[event->hw.idx].count += 500;

		c->hw.pmu->add(event, 0);
		c->hw.pmu->read(event);
		c->hw.pmu->stop(event, PERF_EF_UPDATE);
		c->hw.pmu->start(event, PERF_EF_RELOAD);
		cycles_pass(c, 10);
	}

	KUNIT_EXPECT_EQ(test, perf_kunit_count(event), 1010);
}

/* The contract tries each unknown both ways; this tries them in every mix. */
static void every_mix_of_unknowns(struct kunit *test)
{
	struct perf_contract *c = test->priv;
	const u64 eighth = BIT_ULL(c->hw.width - 3), total = 10 * eighth + 7;
	const struct perf_event_attr attr = { .sample_period = 3 * eighth };

	/* The last of them has no effect after probe. */
	for (unsigned long mix = 0; mix < ARC_PCT_DIRTY_RESET; mix++) {
		struct perf_contract_counter *counting, *sampler;

		arc_this_pct()->core.unknowns = mix;
		counting = perf_contract_open(c, c->hw.events, NULL);
		sampler = perf_contract_open(c, c->hw.events, &attr);
		cycles_pass(c, total);

		KUNIT_EXPECT_EQ_MSG(test, perf_contract_read(counting), total, "mix %#lx", mix);
		KUNIT_EXPECT_EQ_MSG(test, perf_contract_read(sampler), total, "mix %#lx", mix);
		KUNIT_EXPECT_EQ_MSG(test, sampler->samples, 3, "mix %#lx", mix);

		perf_contract_close(sampler);
		perf_contract_close(counting);
		KUNIT_EXPECT_TRUE_MSG(test, perf_contract_quiet(c), "mix %#lx", mix);
	}
}

/* A real hrtimer collects the count, and sets itself again. */
static void poll_with_real_timer(struct kunit *test)
{
	struct perf_contract *c = test->priv;
	/* A task's event would be collected as soon as the task slept. */
	struct perf_event *event = perf_contract_open(c, c->hw.events, NULL,
						      .cpu_wide = true)->event;
	struct hrtimer *timer = raw_cpu_ptr(&arc_timer)->timer;

	KUNIT_ASSERT_NOT_NULL(test, timer);
	cycles_pass(c, 4321);
	for (int i = 0; i < 1000 && !local64_read(&event->count); i++)
		msleep(20);

	KUNIT_EXPECT_EQ(test, local64_read(&event->count), 4321);
	KUNIT_EXPECT_TRUE(test, hrtimer_active(timer));
}

/*
 * Events that come and go must not keep the timer from one that stays. Once it
 * has lapsed, the next event has to start it again.
 */
static void poll_is_kept_up(struct kunit *test)
{
	struct perf_contract_counter *resident, *visitor;
	struct perf_contract *c = test->priv;
	const u64 step = BIT_ULL(29);

	for (int round = 0; round < 2; round++) {
		resident = perf_contract_open(c, c->hw.events, NULL, .cpu_wide = true);
		visitor = perf_contract_open(c, c->hw.events, NULL);

		for (int i = 0; i < 20; i++) {
			cycles_pass(c, step);
			/* This switches the task's event out and in, and not the CPU's. */
			schedule_timeout_uninterruptible(1);
		}
		KUNIT_EXPECT_EQ(test, perf_contract_read(resident), 20 * step);
		KUNIT_EXPECT_EQ(test, perf_contract_read(visitor), 20 * step);

		perf_contract_close(visitor);
		perf_contract_close(resident);
		KUNIT_EXPECT_TRUE(test, perf_contract_quiet(c));
	}
}

/* At 2^32 events a second, a counter of 32 bits is half way round in half a second. */
static void poll_interval(struct kunit *test)
{
	struct perf_contract *c = test->priv;

	perf_contract_open(c, c->hw.events, NULL);
	KUNIT_EXPECT_EQ(test, raw_cpu_ptr(&arc_timer)->left,
			c->hw.interrupt ? 0 : 500 * NSEC_PER_MSEC);
}

/* A user stack cannot be unwound, so a user chain has the program counter alone. */
static void callchains(struct kunit *test)
{
	struct perf_callchain_entry_ctx ctx = { .max_stack = 8 };
	struct pt_regs regs = {};

	perf_board_expect_chains(test, PERF_BOARD_KERNEL_TEXT, arcv2_driver.callchain_kernel);

	ctx.entry = perf_kunit_alloc(test, struct_size(ctx.entry, ip, 8));
	instruction_pointer_set(&regs, PERF_BOARD_USER_TEXT);
	arcv2_driver.callchain_user(&ctx, &regs);
	KUNIT_EXPECT_EQ(test, ctx.entry->nr, 1);
	KUNIT_EXPECT_EQ(test, ctx.entry->ip[0], PERF_BOARD_USER_TEXT);
}

static void expect_at_most(struct perf_contract *c, const char *name, u64 period,
			   struct perf_cost most)
{
	struct perf_cost cost = perf_cost_measure(c, name, period);

	KUNIT_EXPECT_LE(c->test, cost.per_switch, most.per_switch);
	KUNIT_EXPECT_LE(c->test, cost.per_read, most.per_read);
	KUNIT_EXPECT_LE(c->test, cost.per_irq, most.per_irq);
}

static void expect_accesses(struct perf_contract *c, struct perf_cost most)
{
	expect_at_most(c, c->hw.interrupt ? "counting" : "counting, no interrupt", 0, most);
	if (c->hw.interrupt)
		expect_at_most(c, "sampling", PERIOD, most);
}

/* The limits are what the driver of Linux 7.3 takes; for a switch, 3/4 of its worst. */
static void register_accesses(struct kunit *test)
{
	expect_accesses(test->priv, (struct perf_cost){ 31 * 3 / 4, 5, 16 });
}

/* No control register is read back, and a block without an event is left stopped. */
static void state_is_remembered(struct kunit *test)
{
	struct perf_contract *c = test->priv;

	expect_accesses(c, (struct perf_cost){ c->hw.interrupt ? 16 : 13, 4, 12 });
	KUNIT_EXPECT_FALSE(test, arc_this_pct()->running);
}

PERF_MODEL_SUITE(perf_arc_runtime, arc_model, cores,
		 KUNIT_CASE(irq_extends_count),
		 KUNIT_CASE(irq_for_throttled_sibling),
		 /* On just the core of the AXS103, where no other fault can hide this one. */
		 KUNIT_CASE(perf_contract_case_count_throttled_group),
		 KUNIT_CASE(read_before_start),
		 KUNIT_CASE(every_mix_of_unknowns),
		 KUNIT_CASE_PARAM(poll_with_real_timer, real_poller_gen_params),
		 PERF_MODEL_CASE(poll_is_kept_up),
		 PERF_MODEL_CASE(poll_interval),
		 KUNIT_CASE(callchains),
		 PERF_MODEL_CASE(register_accesses),
		 PERF_MODEL_CASE(state_is_remembered),
		 KUNIT_CASE(perf_board_time_accounted),
		 KUNIT_CASE(perf_board_start_twice),
		 KUNIT_CASE(perf_board_disable_stops),
		 KUNIT_CASE(perf_board_sample_place),
		 KUNIT_CASE(perf_board_spare_siblings),
		 PERF_MODEL_CASE(perf_board_other_cpu),
		 KUNIT_CASE(irq_for_free_counter));
