// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel stops the group of an event that samples too often until the next
 * tick. These cases run last on each PMU, because the kernel may lower
 * kernel.perf_event_max_sample_rate if it finds the interrupts slow.
 */
#include "machine.h"
#include "ring.h"

/* Much less, and a slow CPU would never get out of the handler. */
#define MIN_PERIOD	2500
/* Ten ticks at HZ=100 */
#define RUN_NS		(100 * MSEC)

static struct sampler hasty_sampler(void)
{
	long limit = kernel_setting("perf_event_max_sample_rate", 100000);
	u64 id = PERF_COUNT_HW_CPU_CYCLES, per_second = events_in(id, 100 * MSEC) * 10;

	if (per_second / limit / 3 < MIN_PERIOD)
		skip("this CPU is too slow; lower kernel.perf_event_max_sample_rate to %llu",
		     per_second / MIN_PERIOD / 4);

	return sampler_for(id, per_second / limit / 3);
}

static void join(struct event *sibling, struct event *leader)
{
	sibling->leader = leader;
	sibling->attr.disabled = 0;
	event_open_or_skip(sibling, "the PMU cannot count it twice at once");
}

/* Runs the group for a while. The samples are then those of a second while. */
static void provoke(struct sampler *group, int n)
{
	struct tally *tally = &group->tally;
	u64 throttles = 0;

	event_enable(&group->event);
	sampler_spin(group, n, RUN_NS);
	event_count(&group->event);

	/* Only the leader logs it, or before Linux 6.16 the event that was too fast. */
	for (int i = 0; i < n; i++)
		throttles += group[i].tally.throttles;
	if (!tally->samples)
		fail("samples of %s: expected some, got 0", group->event.label);
	if (!throttles)
		skip("nothing was throttled; lower kernel.perf_event_max_sample_rate");

	for (int i = 0; i < n; i++)
		group[i].tally.samples = 0;
	sampler_spin(group, n, RUN_NS);
	event_disable(&group->event);

	/* It may be throttled just now. */
	expect_range(tally->unthrottles, tally->throttles - !!tally->throttles, tally->throttles,
		     "times that %s was let go, after %llu throttles", group->event.label,
		     tally->throttles);
}

static void throttle_ends(void)
{
	struct sampler sampler = hasty_sampler();

	sampler_open(&sampler);
	provoke(&sampler, 1);

	/* At least one in each tick, of which half may have gone to other tasks */
	expect_range(sampler.tally.samples, 5, ~0ULL,
		     "samples of %s in %llu ms, once it was throttled", sampler.event.label,
		     RUN_NS / MSEC);
}

/*
 * Both count the same. The sibling may have more: older kernels do not stop it,
 * and some drivers stop the leader while they serve its interrupt.
 */
static void throttle_sibling_counts(void)
{
	struct sampler leader = hasty_sampler();
	struct event sibling = GENERIC(CPU_CYCLES);
	u64 count;

	sampler_open(&leader);
	join(&sibling, &leader.event);
	provoke(&leader, 1);

	count = event_count(&leader.event);
	expect_range(event_count(&sibling), count - count / 10, ~0ULL,
		     "%s under a throttled %s that counted %llu", sibling.label,
		     leader.event.label, count);
}

/*
 * Both overflow at once, so one is stopped with its overflow not yet served.
 * It may lose that sample, but not the ones after it.
 */
static void throttle_sibling_samples(void)
{
	struct sampler group[2];
	u64 most;

	/* With one or two samples in a tick, a member could lose them all. */
	if (kernel_setting("perf_event_max_sample_rate", 100000) < 4000)
		skip("kernel.perf_event_max_sample_rate is too low; raise it to 4000 or more");

	group[0] = hasty_sampler();
	group[1] = group[0];
	sampler_open(&group[0]);
	join(&group[1].event, &group[0].event);
	sampler_open(&group[1]);
	provoke(group, 2);

	most = group[group[1].tally.samples > group[0].tally.samples].tally.samples;
	for (int i = 0; i < 2; i++)
		expect_range(group[i].tally.samples, most / 4 + 1, ~0ULL,
			     "samples of member %d of a throttled pair of %s, where the most is %llu",
			     i + 1, group[i].event.label, most);
}

const struct test_case throttle_cases[] = {
	CASE(throttle_ends),
	CASE(throttle_sibling_counts),
	CASE(throttle_sibling_samples),
	{}
};
