// SPDX-License-Identifier: GPL-2.0
/*
 * Drives a model and the perf core in step: events occur, interrupts arrive and
 * contexts rotate when a case says so, and at no other time.
 */
#include <kunit/perf_contract.h>
#include <linux/hrtimer.h>
#include <linux/irqflags.h>
#include <linux/moduleparam.h>
#include <linux/ptrace.h>
#include <linux/workqueue.h>

#include <asm/irq_regs.h>

#include "../../../rcu/rcu.h"
#include "fixture.h"

/* A handler may serve one counter a call, and no PMU has more than this. */
#define MAX_HANDLER_CALLS	128

#undef MODULE_PARAM_PREFIX
#define MODULE_PARAM_PREFIX	"perf_contract."

static bool force_switch;
module_param(force_switch, bool, 0644);
MODULE_PARM_DESC(force_switch, "Switch tasks after each step that leaves interrupts on");

static void do_nothing(struct work_struct *work)
{
}

/* Where the task could be preempted, see that it is. A sleep may take a whole tick. */
void perf_contract_may_switch(void)
{
	static DECLARE_WORK(work, do_nothing);
	unsigned long switches = current->nvcsw + current->nivcsw;

	if (!force_switch || !in_task() || irqs_disabled())
		return;

	while (current->nvcsw + current->nivcsw == switches) {
		schedule_work(&work);
		flush_work(&work);
	}
	pr_info_once("perf_contract: forcing context switches\n");
}

static struct perf_cpu_pmu_context *cpu_context(struct perf_contract *c, int cpu)
{
	return *per_cpu_ptr(c->hw.pmu->cpu_pmu_context, cpu);
}

/* The core does not start a multiplexing timer that it takes to be running. */
static void hold_mux_timer(struct perf_cpu_pmu_context *cpc)
{
	guard(raw_spinlock_irqsave)(&cpc->hrtimer_lock);
	cpc->hrtimer_active = 1;
}

/* Whichever bits user_mode() tests, all clear is one mode. Find a byte that gives the other. */
static void init_regs(struct perf_contract *c)
{
	struct pt_regs *user = &c->regs[PERF_CONTRACT_USER];
	struct pt_regs *kernel = &c->regs[PERF_CONTRACT_KERNEL];
	struct pt_regs *other = user_mode(user) ? kernel : user;

	for (int byte = 0xff; byte && (!user_mode(user) || user_mode(kernel)); byte--)
		memset(other, byte, sizeof(*other));
	KUNIT_ASSERT_TRUE(c->test, user_mode(user));
	KUNIT_ASSERT_FALSE(c->test, user_mode(kernel));
}

void perf_contract_add_event(struct perf_contract *c, struct perf_contract_event event)
{
	KUNIT_ASSERT_LT(c->test, c->hw.nr_events, ARRAY_SIZE(c->events));
	c->events[c->hw.nr_events++] = event;
	c->hw.events = c->events;
}

static void invert_verdict(void *data)
{
	const char *fault = perf_kunit_take_fault();
	struct kunit *test = data;

	if (fault)
		KUNIT_FAIL(test, "%s", fault);

	if (test->status == KUNIT_FAILURE)
		WRITE_ONCE(test->status, KUNIT_SKIPPED);
	else if (test->status == KUNIT_SUCCESS)
		KUNIT_FAIL(test, "passes, but is declared a %s", test->status_comment);
}

void perf_contract_known_failure(struct perf_contract *c, const char *name, const char *reason)
{
	struct kunit *test = c->test;

	if (strcmp(name, test->name))
		return;

	scnprintf(test->status_comment, sizeof(test->status_comment), "known failure: %s", reason);
	KUNIT_ASSERT_EQ(test, kunit_add_action(test, invert_verdict, test), 0);
}

struct perf_contract *perf_contract_setup(struct kunit *test,
					  const struct perf_contract_model *model,
					  const void *variant)
{
	struct perf_contract *c = perf_kunit_alloc(test, sizeof(*c));

	c->test = test;
	c->model = model;
	c->variant = variant;
	INIT_LIST_HEAD(&c->counters);
	init_regs(c);

	perf_kunit_watch_faults(test);
	perf_contract_move(c, -1);
	model->setup(c);

	return c;
}

/* Take charge of what the driver has registered, if its probe gave no error. */
int perf_contract_probed(struct perf_contract *c, int err)
{
	struct pmu *pmu = c->hw.pmu;
	int cpu;

	/* A failed registration frees both, and the next would trust them. */
	if (err && pmu) {
		pmu->dev = NULL;
		pmu->cpu_pmu_context = NULL;
	}
	if (err || c->live)
		return err;

	KUNIT_ASSERT_NOT_NULL(c->test, pmu);
	perf_kunit_adopt_pmu(c->test, pmu);
	if (c->hw.second_pmu)
		perf_kunit_adopt_pmu(c->test, c->hw.second_pmu);

	for_each_possible_cpu(cpu)
		hold_mux_timer(cpu_context(c, cpu));

	return 0;
}

int perf_contract_probe(struct perf_contract *c)
{
	return perf_contract_probed(c, c->model->probe(c));
}

static void unexpedite(void *unused)
{
	rcu_unexpedite_gp();
}

struct perf_contract *perf_contract_begin(struct kunit *test,
					  const struct perf_contract_model *model,
					  const void *variant)
{
	struct perf_contract *c;

	/* Or waiting for grace periods would take longer than a case runs. */
	rcu_expedite_gp();
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, unexpedite, NULL), 0);

	c = perf_contract_setup(test, model, variant);
	KUNIT_ASSERT_EQ(test, perf_contract_probe(c), 0);
	KUNIT_ASSERT_GE(test, c->hw.nr_events, 2);
	KUNIT_ASSERT_GE(test, c->hw.nr_fit, 1);
	KUNIT_ASSERT_GE(test, c->hw.width, 24);
	KUNIT_ASSERT_LT(test, c->hw.skid, FINE_STEP);

	return c;
}

void perf_contract_move(struct perf_contract *c, int cpu)
{
	c->cpu = perf_kunit_pin(c->test, cpu);
}

static void record_sample(struct perf_event *event, struct perf_sample_data *data,
			  struct pt_regs *regs)
{
	struct perf_contract_counter *counter = event->overflow_handler_context;

	counter->samples++;
	counter->period = data->period;
	counter->periods += data->period;

	/*
	 * In frequency mode the core also adjusts the period by the time between
	 * two close samples, which here is just the speed of the machine. Make
	 * them look far apart, so that only ticks adjust it.
	 */
	event->hw.freq_time_stamp = 0;

	if (READ_ONCE(event->rb))
		perf_event_output(event, data, regs);
}

struct perf_event_attr *perf_contract_attr(struct perf_contract *c,
					   const struct perf_contract_event *what,
					   struct perf_event_attr *attr)
{
	attr->type = what->type == PERF_TYPE_RAW ? c->hw.pmu->type : what->type;
	attr->config = what->config;
	attr->config1 = what->config1;
	attr->config2 |= what->config2;
	if (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE)
		attr->config |= (u64)c->hw.pmu->type << PERF_PMU_TYPE_SHIFT;

	return attr;
}

struct perf_contract_counter *
__perf_contract_open(struct perf_contract *c, const struct perf_contract_event *what,
		     const struct perf_event_attr *attr, struct perf_contract_how how)
{
	struct perf_event_attr copy = attr ? *attr : (struct perf_event_attr){};
	/* Allocated first, so that it outlives the event. */
	struct perf_contract_counter *counter = perf_kunit_alloc(c->test, sizeof(*counter));
	struct perf_event *event;

	event = perf_kunit_open(c->test, perf_contract_attr(c, what, &copy), how.cpu_wide ? -1 : 0,
				how.cpu_wide ? c->cpu : -1, how.leader ? how.leader->event : NULL);
	if (IS_ERR(event) && how.may_fail)
		return ERR_CAST(event);
	KUNIT_ASSERT_NOT_ERR_OR_NULL_MSG(c->test, event, "type %u, config %#llx",
					 what->type, what->config);

	counter->event = event;
	counter->source = what->source;
	counter->contract = c;

	/* It cannot have overflowed yet: nothing has occurred in the model. */
	event->overflow_handler_context = counter;
	WRITE_ONCE(event->overflow_handler, record_sample);
	list_add_tail(&counter->entry, &c->counters);
	perf_contract_may_switch();

	return counter;
}

s64 perf_contract_encode(struct perf_contract *c, const struct perf_contract_event *what,
			 const struct perf_event_attr *attr)
{
	struct perf_contract_counter *counter = perf_contract_open(c, what, attr, .may_fail = true);
	s64 programmed;

	if (IS_ERR(counter))
		return PTR_ERR(counter);

	programmed = perf_contract_programmed(c);
	KUNIT_EXPECT_GE(c->test, programmed, 0);
	KUNIT_EXPECT_EQ_MSG(c->test, perf_contract_running(counter), !(attr && attr->disabled),
			    "type %u, config %#llx", what->type, what->config);
	perf_contract_close(counter);

	return programmed;
}

void perf_contract_close(struct perf_contract_counter *counter)
{
	list_del(&counter->entry);
	perf_kunit_close(counter->contract->test, counter->event);
	counter->event = NULL;
}

void perf_contract_expect_exact(struct perf_contract_counter **counters, unsigned int n,
				const char *when)
{
	for (unsigned int i = 0; i < n; i++) {
		struct kunit *test = counters[i]->contract->test;

		KUNIT_EXPECT_GT_MSG(test, counters[i]->expected, 0,
				    "event %u never ran %s", i, when);
		KUNIT_EXPECT_EQ_MSG(test, perf_contract_read(counters[i]), counters[i]->expected,
				    "event %u %s", i, when);
	}
}

static bool should_count(const struct perf_contract_counter *counter, u64 source,
			 enum perf_contract_mode mode)
{
	struct perf_event *event = counter->event;

	if (counter->source != source || is_software_event(event))
		return false;

	return event->oncpu == smp_processor_id() && !perf_contract_throttled(counter) &&
	       !perf_contract_excluded(counter->contract, &event->attr, mode);
}

void perf_contract_occur(struct perf_contract *c, u64 source, u64 n,
			 enum perf_contract_mode mode)
{
	struct perf_contract_counter *counter;

	scoped_guard(irqsave) {
		list_for_each_entry(counter, &c->counters, entry) {
			if (should_count(counter, source, mode))
				counter->expected += n;
		}
		c->model->count(c, source, n, mode);
	}
	perf_contract_may_switch();
}

void perf_contract_interrupt(struct perf_contract *c, struct pt_regs *regs)
{
	scoped_guard(irqsave) {
		struct pt_regs *old_regs = set_irq_regs(regs);
		int calls = 0;

		while (calls < MAX_HANDLER_CALLS && c->model->interrupt(c, regs))
			calls++;
		set_irq_regs(old_regs);
		perf_kunit_fault_if(calls == MAX_HANDLER_CALLS,
				    "the handler leaves its interrupt pending");
	}
	perf_contract_may_switch();
}

/*
 * A context switch drops a sample whose period has ended but whose interrupt is
 * still to come. With a skid that can be so after any step, and then only the end
 * of the run, which the case has chosen, is open to a switch.
 */
void perf_contract_run_steps(struct perf_contract *c, u64 source, u64 n, u64 step,
			     enum perf_contract_mode mode)
{
	step = min(step, counter_range(c) / 8);

	while (n) {
		scoped_guard(irqsave) {
			do {
				perf_contract_occur(c, source, min(n, step), mode);
				perf_contract_deliver(c, mode);
				n -= min(n, step);
			} while (n && c->hw.skid);
		}
		perf_contract_may_switch();
	}
}

void perf_contract_tick(struct perf_contract *c)
{
	scoped_guard(irqsave)
		perf_event_task_tick();
	perf_contract_may_switch();
}

bool perf_contract_rotate(struct perf_contract *c)
{
	struct perf_cpu_pmu_context *cpc = cpu_context(c, c->cpu);
	enum hrtimer_restart restart;

	scoped_guard(irqsave) {
		restart = ACCESS_PRIVATE(&cpc->hrtimer, function)(&cpc->hrtimer);
		hold_mux_timer(cpc);
	}
	perf_contract_may_switch();

	return restart == HRTIMER_RESTART;
}

bool perf_contract_throttle(struct perf_contract_counter *counter)
{
	const struct perf_event_attr *attr = &counter->event->attr;
	u64 samples = counter->samples;

	lockdep_assert_irqs_disabled();

	for (int i = 0; i < 8 && !perf_contract_throttled(counter); i++) {
		/* It has sampled in this tick. Skip the many more that it is allowed. */
		if (counter->samples != samples)
			counter->event->hw.interrupts = periods_to_throttle();
		perf_contract_run(counter->contract, counter->source, attr->sample_period / 2,
				  attr->exclude_user ? PERF_CONTRACT_KERNEL : PERF_CONTRACT_USER);
	}

	return perf_contract_throttled(counter);
}
