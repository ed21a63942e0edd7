// SPDX-License-Identifier: GPL-2.0
/* What a child task gets of its parent's events, and what a failed fork leaves. */
#include <linux/jiffies.h>
#include <linux/sched.h>

#include "fake_pmu.h"

#define INHERITED(pmu, ...)	ON_TASK(pmu, .inherit = 1, __VA_ARGS__)

static void run_child(struct kunit *test, void (*fn)(struct kunit *test, void *data), void *data)
{
	KUNIT_ASSERT_EQ(test, perf_kunit_run_child(test, fn, data), 0);
}

static struct perf_event *copy_of(struct kunit *test, struct perf_event *event)
{
	struct perf_event *copy = perf_kunit_inherited(event);

	KUNIT_ASSERT_NOT_NULL(test, copy);

	return copy;
}

static void count_both(struct kunit *test, void *data)
{
	fake_count(fakes.sw, 10);
	fake_count(fakes.hw, 100);
}

static void count_and_fork(struct kunit *test, void *data)
{
	count_both(test, NULL);
	run_child(test, count_both, NULL);
}

static void descendants_add_up(struct kunit *test)
{
	struct perf_event *on_sw = perf_kunit_must_open(test, INHERITED(fakes.sw));
	struct perf_event *on_hw = perf_kunit_must_open(test, INHERITED(fakes.hw));
	struct perf_event *own = perf_kunit_must_open(test, INHERITED(fakes.hw), .in_kernel = true);

	fake_count(fakes.hw, 1);
	run_child(test, count_and_fork, NULL);

	KUNIT_EXPECT_EQ(test, perf_kunit_count(on_sw), 20);
	KUNIT_EXPECT_EQ(test, perf_kunit_count(on_hw), 201);
	KUNIT_EXPECT_EQ(test, perf_kunit_count(own), 201);
	KUNIT_EXPECT_EQ(test, atomic_read(&fake(fakes.hw)->live), 2);
}

static void other_events_stay_behind(struct kunit *test)
{
	perf_kunit_must_open(test, ON_TASK(fakes.hw));
	perf_kunit_must_open(test, ON_CPU(fakes.hw, .inherit = 1));
	/* The child is a process, not a thread. */
	perf_kunit_must_open(test, INHERITED(fakes.hw, .inherit_thread = 1));
	run_child(test, count_both, NULL);

	KUNIT_EXPECT_EQ(test, fake(fakes.hw)->asked, 3);
}

/* It is the parent's present state that counts, not attr.disabled. */
static void child_follows_parent_state(struct kunit *test)
{
	struct perf_event *on = perf_kunit_must_open(test, INHERITED(fakes.hw, .disabled = 1));
	struct perf_event *off = perf_kunit_must_open(test, INHERITED(fakes.hw));

	perf_kunit_enable(test, on);
	perf_kunit_disable(test, off);
	run_child(test, count_both, NULL);

	KUNIT_EXPECT_EQ(test, perf_kunit_count(on), 100);
	KUNIT_EXPECT_EQ(test, perf_kunit_count(off), 0);
}

static void expect_rewritten_twice(struct kunit *test, void *event)
{
	KUNIT_EXPECT_EQ(test, copy_of(test, event)->attr.config1, 102);
}

/* A grandchild is built from the original too, not from the child. */
static void expect_that_and_fork(struct kunit *test, void *event)
{
	expect_rewritten_twice(test, event);
	run_child(test, expect_rewritten_twice, event);
}

static void child_gets_rewritten_attr(struct kunit *test)
{
	struct perf_event *event;

	fake(fakes.hw)->config_step = 1;
	event = perf_kunit_must_open(test, INHERITED(fakes.hw, .config1 = 100));
	KUNIT_EXPECT_EQ(test, event->attr.config1, 101);
	run_child(test, expect_that_and_fork, event);
}

/* event->orig_type is what a SIGTRAP reports in si_perf_type. */
static void expect_faithful_copy(struct kunit *test, void *data)
{
	struct perf_event *event = data, *copy = copy_of(test, event), *sibling;

	KUNIT_EXPECT_PTR_EQ(test, copy->ctx->task, current);
	KUNIT_EXPECT_PTR_EQ(test, copy->pmu, event->pmu);
	KUNIT_EXPECT_PTR_EQ(test, placed_on(copy), placed_on(event));
	KUNIT_EXPECT_EQ(test, copy->orig_type, event->orig_type);

	list_for_each_entry(sibling, &event->sibling_list, sibling_list) {
		KUNIT_EXPECT_PTR_EQ(test, copy_of(test, sibling)->group_leader, copy);
		KUNIT_EXPECT_PTR_EQ(test, copy_of(test, sibling)->pmu_ctx, copy->pmu_ctx);
	}
	count_both(test, NULL);
}

static void parents_pmu_is_asked_first(struct kunit *test)
{
	const struct perf_event_attr attr = { .type = FAKE_UNKNOWN_TYPE, .inherit = 1 };
	struct perf_event *on_sw, *on_hw;

	fake(fakes.sw)->claims = FAKE_UNKNOWN_TYPE;
	on_sw = perf_kunit_must_open(test, &attr, 0, -1);
	swap(fake(fakes.sw)->claims, fake(fakes.hw)->claims);
	on_hw = perf_kunit_must_open(test, &attr, 0, -1);
	KUNIT_ASSERT_PTR_NE(test, on_sw->pmu, on_hw->pmu);

	/* A search would put both copies on one PMU. */
	fake(fakes.sw)->claims = FAKE_UNKNOWN_TYPE;
	run_child(test, expect_faithful_copy, on_sw);
	run_child(test, expect_faithful_copy, on_hw);
}

static void child_keeps_opened_type(struct kunit *test)
{
	fake(fakes.sw)->forward_to = fakes.hw;
	run_child(test, expect_faithful_copy, perf_kunit_must_open(test, INHERITED(fakes.sw)));

	/* The child goes straight to the PMU that the parent ended on. */
	KUNIT_EXPECT_EQ(test, fake(fakes.sw)->asked, 1);
	KUNIT_EXPECT_EQ(test, fake(fakes.hw)->asked, 2);
}

/* The core's own forwarded events */
static void clocks_keep_software_type(struct kunit *test)
{
	static const u64 clocks[] = { PERF_COUNT_SW_CPU_CLOCK, PERF_COUNT_SW_TASK_CLOCK };
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE, .inherit = 1 };

	for (int i = 0; i < ARRAY_SIZE(clocks); i++) {
		struct perf_event *event;

		attr.config = clocks[i];
		event = perf_kunit_must_open(test, &attr, 0, -1);
		KUNIT_EXPECT_NE(test, event->pmu->type, PERF_TYPE_SOFTWARE);
		KUNIT_EXPECT_EQ(test, event->orig_type, PERF_TYPE_SOFTWARE);
		run_child(test, expect_faithful_copy, event);
	}
}

static void child_keeps_the_placement(struct kunit *test)
{
	struct perf_event *leader = perf_kunit_must_open(test, INHERITED(fakes.sw));
	struct perf_event *sibling = perf_kunit_must_open(test, INHERITED(fakes.hw), leader);

	run_child(test, expect_faithful_copy, leader);

	/* A group that no longer fits is rolled back by the hardware PMU. */
	perf_kunit_must_open(test, INHERITED(fakes.hw), leader);
	fake(fakes.hw)->nr_counters = 1;
	run_child(test, expect_faithful_copy, leader);

	KUNIT_EXPECT_EQ(test, perf_kunit_count(leader), 10);
	KUNIT_EXPECT_EQ(test, perf_kunit_count(sibling), 100);
	KUNIT_EXPECT_GT(test, fake(fakes.hw)->rollbacks, 0);
	KUNIT_EXPECT_EQ(test, fake(fakes.sw)->rollbacks, 0);
}

static void expect_same_placement(struct kunit *test, void *event)
{
	KUNIT_EXPECT_PTR_EQ(test, placed_on(copy_of(test, event)), placed_on(event));
}

/* In a group of software events, each member is placed on its own PMU. */
static void software_sibling_keeps_its_pmu(struct kunit *test)
{
	struct pmu *sw = fake_pmu_create(test, perf_sw_context);
	struct perf_event *leader = perf_kunit_must_open(test, INHERITED(fakes.sw));

	run_child(test, expect_same_placement, perf_kunit_must_open(test, INHERITED(sw), leader));
}

static const struct failure {
	const char *name;
	bool pinned, in_leader;
	int err;
} failures[] = {
	{ "flexible leader", false, true, -EBUSY },
	{ "flexible sibling", false, false, -ENOSPC },
	{ "pinned leader", true, true, -ENOENT },
	{ "pinned sibling", true, false, -EINVAL },
};

KUNIT_ARRAY_PARAM_DESC(failure, failures, name);

static void any_error_fails_the_fork(struct kunit *test)
{
	const struct failure *param = test->param_value;
	struct fake_pmu *failing = fake(param->in_leader ? fakes.sw : fakes.hw);
	struct perf_event *leader, *sibling;

	leader = perf_kunit_must_open(test, INHERITED(fakes.sw, .pinned = param->pinned));
	sibling = perf_kunit_must_open(test, INHERITED(fakes.hw), leader);

	failing->child_error = param->err;
	KUNIT_EXPECT_EQ(test, perf_kunit_run_child(test, count_both, NULL), param->err);
	KUNIT_EXPECT_EQ(test, atomic_read(&fake(fakes.sw)->live), 1);
	KUNIT_EXPECT_EQ(test, atomic_read(&fake(fakes.hw)->live), 1);

	failing->child_error = 0;
	run_child(test, count_both, NULL);
	KUNIT_EXPECT_EQ(test, perf_kunit_count(leader), 10);
	KUNIT_EXPECT_EQ(test, perf_kunit_count(sibling), 100);
}

/*
 * Does @event get the counter, or lose it? Only a running task's events rotate.
 * The limit is in ticks seen, since a virtual CPU can lose any amount of time.
 */
static bool rotates(struct perf_event *event)
{
	enum perf_event_state state;
	unsigned long seen;

	guard(preempt)();
	state = READ_ONCE(event->state);

	for (int ticks = 0; ticks < HZ; ticks++) {
		for (seen = jiffies; !time_after(jiffies, seen);) {
			if (READ_ONCE(event->state) != state)
				return true;
			cpu_relax();
		}
	}

	return false;
}

static void rotation_survives_failed_fork(struct kunit *test)
{
	struct perf_event *event = perf_kunit_must_open(test, INHERITED(fakes.hw));

	fake(fakes.hw)->nr_counters = 1;
	perf_kunit_must_open(test, INHERITED(fakes.hw));
	KUNIT_ASSERT_TRUE(test, rotates(event));

	fake(fakes.hw)->child_error = -EBUSY;
	KUNIT_ASSERT_EQ(test, perf_kunit_run_child(test, count_both, NULL), -EBUSY);
	KUNIT_EXPECT_TRUE(test, rotates(event));
}

PERF_KUNIT_SUITE(perf_context_inherit, fakes_init,
		 KUNIT_CASE(descendants_add_up),
		 KUNIT_CASE(other_events_stay_behind),
		 KUNIT_CASE(child_follows_parent_state),
		 KUNIT_CASE(child_gets_rewritten_attr),
		 KUNIT_CASE(parents_pmu_is_asked_first),
		 KUNIT_CASE(child_keeps_opened_type),
		 KUNIT_CASE(clocks_keep_software_type),
		 KUNIT_CASE(child_keeps_the_placement),
		 KUNIT_CASE(software_sibling_keeps_its_pmu),
		 KUNIT_CASE_PARAM(any_error_fails_the_fork, failure_gen_params),
		 KUNIT_CASE(rotation_survives_failed_fork));
