// SPDX-License-Identifier: GPL-2.0
/*
 * The Xtensa driver at work, where the contract does not reach: which samples it
 * keeps, its call chains and the register accesses that it spends.
 */
#include "../board/cases.h"
#include "../contract/cost.h"
#include "variants.h"

#define USER	PERF_CONTRACT_USER
#define KERNEL	PERF_CONTRACT_KERNEL

static const struct perf_event_attr user_samples = { .sample_period = PERIOD, .exclude_kernel = 1 };
static const struct perf_event_attr busy_kernel = {
	.sample_period = PERIOD, .exclude_user = 1, .exclude_idle = 1,
};

/* Let a period pass in mode @from, and take its interrupt in @to. Returns the samples. */
static u64 overflow(struct perf_contract *c, struct perf_contract_counter *counter,
		    enum perf_contract_mode from, enum perf_contract_mode to)
{
	u64 before = counter->samples;

	guard(irqsave)();
	perf_contract_occur(c, counter->source, PERIOD, from);
	perf_contract_deliver(c, to);

	return counter->samples - before;
}

/* Pass for the idle task, for as long as the scheduler cannot notice. */
static u64 overflow_in_idle(struct perf_contract *c, struct perf_contract_counter *counter)
{
	u64 samples;

	guard(irqsave)();
	current->flags |= PF_IDLE;
	samples = overflow(c, counter, KERNEL, KERNEL);
	current->flags &= ~PF_IDLE;

	return samples;
}

/* No sample shows what its event excludes, and a dropped period is billed to nobody. */
static void filter_samples(struct kunit *test)
{
	struct perf_contract *c = test->priv;
	struct perf_contract_counter *counter = perf_contract_open(c, c->hw.events, &busy_kernel);

	KUNIT_EXPECT_EQ(test, overflow_in_idle(c, counter), 0);
	KUNIT_EXPECT_EQ(test, overflow(c, counter, USER, USER), 0);
	KUNIT_EXPECT_EQ(test, overflow(c, counter, KERNEL, KERNEL), 1);
	KUNIT_EXPECT_EQ(test, counter->periods, PERIOD);
	perf_contract_close(counter);

	counter = perf_contract_open(c, c->hw.events, &user_samples);
	KUNIT_EXPECT_EQ(test, overflow(c, counter, KERNEL, KERNEL), 0);
	perf_contract_close(counter);

	counter = perf_contract_open(c, c->hw.events, SAMPLING);
	KUNIT_EXPECT_EQ(test, overflow_in_idle(c, counter), 1);
}

/* Interrupts that yield no sample are throttled too, and no hook restarts the counter. */
static void dropped_samples_throttle(struct kunit *test)
{
	int periods = DIV_ROUND_UP(READ_ONCE(sysctl_perf_event_sample_rate), HZ) + 1;
	struct perf_contract *c = test->priv;
	struct perf_contract_counter *counter = perf_contract_open(c, c->hw.events, &busy_kernel);
	bool stopped;

	scoped_guard(irqsave) {
		while (periods--)
			overflow_in_idle(c, counter);
		overflow(c, counter, USER, USER);
		stopped = perf_contract_throttled(counter) && perf_contract_quiet(c);
		perf_contract_tick(c);
	}

	KUNIT_EXPECT_TRUE(test, stopped);
	KUNIT_EXPECT_EQ(test, counter->samples, 0);
	KUNIT_EXPECT_EQ(test, overflow(c, counter, KERNEL, KERNEL), 1);
}

static void count_if_placed(struct perf_event *event, struct perf_sample_data *data,
			    struct pt_regs *regs)
{
	struct perf_contract_counter *counter = event->overflow_handler_context;

	if (event->attr.exclude_kernel)
		counter->samples += user_mode(regs);
	else
		counter->samples += !user_mode(regs) && regs->ip == XTENSA_USER_EXCEPTION;
}

/* An overflow on the way into the kernel, or out of it, is a sample of its own mode. */
static void late_samples(struct kunit *test)
{
	struct perf_contract *c = test->priv;
	struct perf_contract_counter *user = perf_contract_open(c, c->hw.events, &user_samples);
	struct perf_contract_counter *kernel = perf_contract_open(c, c->hw.events, &busy_kernel);

	WRITE_ONCE(user->event->overflow_handler, count_if_placed);
	WRITE_ONCE(kernel->event->overflow_handler, count_if_placed);
	KUNIT_EXPECT_EQ(test, overflow(c, user, USER, KERNEL), 1);
	KUNIT_EXPECT_EQ(test, overflow(c, kernel, KERNEL, USER), 1);
}

static void count_if_chain_ends(struct perf_event *event, struct perf_sample_data *data,
				struct pt_regs *regs)
{
	struct perf_contract_counter *counter = event->overflow_handler_context;
	DEFINE_RAW_FLEX(struct perf_callchain_entry, entry, ip, 4);
	struct perf_callchain_entry_ctx ctx = { .entry = entry, .max_stack = 4 };

	xtensa_driver_8.callchain_kernel(&ctx, regs);
	counter->samples += entry->nr == 1 && entry->ip[0] == XTENSA_USER_EXCEPTION;
}

/* The kernel stack of such a sample is gone, so nothing may be unwound from it. */
static void late_callchain(struct kunit *test)
{
	struct perf_contract *c = test->priv;
	struct perf_contract_counter *kernel = perf_contract_open(c, c->hw.events, &busy_kernel);

	perf_board.stack_depth = 3;
	WRITE_ONCE(kernel->event->overflow_handler, count_if_chain_ends);
	KUNIT_EXPECT_EQ(test, overflow(c, kernel, KERNEL, USER), 1);
}

/* An overflow in the middle of a read is counted once, and sampled. */
static void nmi_during_read(struct kunit *test)
{
	struct perf_contract *c = test->priv;
	struct perf_contract_counter *counter = perf_contract_open(c, c->hw.events, SAMPLING);
	const struct xtensa_variant *variant = c->variant;

	scoped_guard(irqsave) {
		perf_contract_occur(c, counter->source, PERIOD + 10, KERNEL);
		xtensa_nmi_intrudes = variant->driver->nmi;
		c->hw.pmu->read(counter->event);
		xtensa_nmi_intrudes = false;
		perf_contract_deliver(c, KERNEL);
	}

	KUNIT_EXPECT_EQ(test, per_cpu(xtensa_ps, c->cpu), 0);
	KUNIT_EXPECT_EQ(test, counter->samples, 1);
	KUNIT_EXPECT_EQ(test, perf_contract_read(counter), PERIOD + 10);
}

/* An interrupt without an overflow is not claimed, and is not a sample's time. */
static void spurious_interrupt(struct kunit *test)
{
	struct perf_contract *c = test->priv;
	irqreturn_t ret = IRQ_HANDLED;

	perf_contract_open(c, c->hw.events, SAMPLING);
	scoped_guard(irqsave)
		ret = perf_board.handler(perf_board.irq, NULL);
	KUNIT_EXPECT_EQ(test, ret, IRQ_NONE);
	KUNIT_EXPECT_EQ(test, perf_board.handler_ns, 0);
}

/* Each hook unwinds its own stack. */
static void callchains(struct kunit *test)
{
	perf_board_expect_chains(test, PERF_BOARD_KERNEL_TEXT, xtensa_driver_8.callchain_kernel);
	perf_board_expect_chains(test, PERF_BOARD_USER_TEXT, xtensa_driver_8.callchain_user);
}

/* The dump for SysRq reads each register once, and ends with the core's last counter. */
static void register_dump(struct kunit *test)
{
	const struct xtensa_variant *variant = test->param_value;
	unsigned int last = variant->core.counters - 1;
	struct xtensa_pmm *pmm = xtensa_this_pmm();
	char want[sizeof(perf_board.log)];

	pmm->pm[last] = 0x12345678;
	pmm->pmctrl[last] = 0x100f1;
	pmm->pmstat[last] = 0x1;
	pmm->accesses = 0;
	variant->driver->print_debug();

	snprintf(want, sizeof(want),
		 "PM%u: 0x12345678, PMCTRL%u: 0x000100f1, PMSTAT%u: 0x00000001\n",
		 last, last, last);
	KUNIT_EXPECT_STREQ(test, &perf_board.log[0], &want[0]);
	KUNIT_EXPECT_EQ(test, pmm->accesses, 1 + 3 * variant->core.counters);
}

static unsigned int accesses_for_user_space(struct perf_contract *c)
{
	guard(irqsave)();
	xtensa_this_pmm()->accesses = 0;
	perf_contract_occur(c, XTENSA_CYCLES, 1, USER);

	return xtensa_this_pmm()->accesses;
}

/* Leaving the kernel and entering it again costs two writes for each filtered event. */
static void hook_accesses(struct kunit *test)
{
	const struct perf_contract_event above_level_0 = { PERF_TYPE_RAW, 0x10008 };
	struct perf_contract *c = test->priv;
	struct perf_contract_counter *counter;

	perf_contract_open(c, c->hw.events, NULL);
	counter = perf_contract_open(c, c->hw.events, &user_samples);
	/* This one is off in both modes. */
	perf_contract_open(c, &above_level_0, &user_samples);
	KUNIT_EXPECT_EQ(test, accesses_for_user_space(c), 2);

	perf_contract_close(counter);
	KUNIT_EXPECT_EQ(test, accesses_for_user_space(c), 0);
	KUNIT_EXPECT_TRUE(test, c->model->released(c));
}

static void register_accesses(struct kunit *test)
{
	struct perf_contract *c = test->priv;
	struct perf_cost counting = perf_cost_measure(c, "counting", 0);
	struct perf_cost sampling = perf_cost_measure(c, "sampling", PERIOD);

	KUNIT_EXPECT_LE(test, max(counting.per_switch, sampling.per_switch), 8);
	KUNIT_EXPECT_LE(test, max(counting.per_read, sampling.per_read), 1);
	KUNIT_EXPECT_LE(test, sampling.per_irq, 4);

	/* Another counter in use costs an interrupt just a look at its status. */
	perf_contract_open(c, &c->hw.events[1], NULL);
	KUNIT_EXPECT_LE(test, perf_cost_measure(c, "two events", PERIOD).per_irq, 5);
}

PERF_MODEL_SUITE(perf_xtensa_runtime, xtensa_model, xtensa_variants,
		 KUNIT_CASE(filter_samples),
		 KUNIT_CASE(dropped_samples_throttle),
		 PERF_MODEL_CASE(late_samples),
		 KUNIT_CASE(late_callchain),
		 PERF_MODEL_CASE(nmi_during_read),
		 KUNIT_CASE(spurious_interrupt),
		 KUNIT_CASE(callchains),
		 PERF_MODEL_CASE(register_dump),
		 KUNIT_CASE(hook_accesses),
		 KUNIT_CASE(register_accesses),
		 KUNIT_CASE(perf_board_time_accounted),
		 KUNIT_CASE(perf_board_start_twice),
		 KUNIT_CASE(perf_board_disable_stops),
		 KUNIT_CASE(perf_board_sample_place),
		 PERF_MODEL_CASE(perf_board_spare_siblings),
		 PERF_MODEL_CASE(perf_board_other_cpu));
