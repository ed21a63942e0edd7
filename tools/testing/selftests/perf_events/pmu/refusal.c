// SPDX-License-Identifier: GPL-2.0
/* What a PMU cannot do it has to refuse, with an errno that tools understand. */
#include "ring.h"

static struct event cache_event(u64 cache, u64 op, u64 result)
{
	struct event event = generic_event(cache | op << 8 | result << 16);

	event.name = "a cache event";
	event.attr.type = PERF_TYPE_HW_CACHE;

	return event;
}

static int errno_of(struct event event)
{
	int err = event_try(&event);

	if (!err)
		event_close(&event);

	return err;
}

/* What perf_event_open(2) allows for an event that the PMU does not have */
static bool is_lacking(int err)
{
	return err == ENOENT || err == EOPNOTSUPP || err == EINVAL;
}

static void refuse_missing(void)
{
	for (int id = 0; id < PERF_COUNT_HW_MAX; id++) {
		struct event event = generic_event(id);
		int err = errno_of(event);

		expect(!err || err == EACCES || is_lacking(err),
		       "opening %s: expected no error, ENOENT or EINVAL, got %s", event.name,
		       errno_name(err));
	}
}

static void expect_refused(struct event event)
{
	int err = errno_of(event);

	expect(is_lacking(err),
	       "opening type %u, config %#llx: expected ENOENT or EINVAL, got %s", event.attr.type,
	       (u64)event.attr.config, errno_name(err));
}

/* Far enough out that no later kernel will give them a meaning */
static void refuse_unknown(void)
{
	expect_refused(generic_event(0x7f));
	expect_refused(generic_event(0xffffffff));
	expect_refused(cache_event(0x7f, 0, 0));
	expect_refused(cache_event(0, 0x7f, 0));
	expect_refused(cache_event(0, 0, 0x7f));
}

/* The core leaves this to the driver, and would record empty stacks. */
static void refuse_branch_stack(void)
{
	u64 interval = calm_interval(), id = PERF_COUNT_HW_CPU_CYCLES;
	struct sampler sampler = sampler_for(id, events_in(id, interval));
	int err;

	/* Skip if the PMU cannot sample at all. */
	event_open(&sampler.event);
	event_close(&sampler.event);

	sampler.event.attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
	sampler.event.attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY;
	err = event_try(&sampler.event);
	if (err) {
		expect(is_lacking(err),
		       "a branch stack with %s: expected EOPNOTSUPP, got %s", sampler.event.label,
		       errno_name(err));
		return;
	}

	sampler_open(&sampler);
	event_enable(&sampler.event);
	sampler_spin(&sampler, 1, 20 * interval);
	event_count(&sampler.event);
	expect_range(sampler.tally.with_branches, 1, ~0ULL,
		     "%s accepts a branch stack; of %llu samples, those that have one",
		     sampler.event.label, sampler.tally.samples);
}

const struct test_case refusal_cases[] = {
	CASE(refuse_missing),
	CASE(refuse_unknown),
	CASE(refuse_branch_stack),
	{}
};
