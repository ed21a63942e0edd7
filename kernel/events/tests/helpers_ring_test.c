// SPDX-License-Identifier: GPL-2.0
/* The reader of the ring buffer must give back what the core was given. */
#include <kunit/perf_event.h>
#include <linux/ptrace.h>
#include <linux/string.h>

/* About seven samples fit in a ring of one page. */
#define RAW_SIZE	(PAGE_SIZE / 8 + sizeof(u32))

static const struct perf_event_attr sampler = {
	.type = PERF_TYPE_SOFTWARE,
	.config = PERF_COUNT_SW_DUMMY,
	.sample_period = 1,
	.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_CPU |
		       PERF_SAMPLE_PERIOD | PERF_SAMPLE_RAW,
};

static struct pt_regs regs;

static void put_sample(struct perf_event *event, u8 mark)
{
	static u8 bytes[RAW_SIZE];
	struct perf_raw_record raw = { .frag = { .data = bytes, .size = RAW_SIZE } };
	struct perf_sample_data data;

	memset(bytes, mark, RAW_SIZE);
	perf_sample_data_init(&data, 0, event->hw.sample_period);
	perf_sample_save_raw_data(&data, event, &raw);
	data.ip = 0x1000 * mark;
	data.sample_flags |= PERF_SAMPLE_IP;

	guard(irqsave)();
	perf_event_output(event, &data, &regs);
}

static void samples_survive_ring_wrap(struct kunit *test)
{
	struct perf_event *event = perf_kunit_must_open(test, &sampler, 0, -1, .pages = 1);
	int cpu = perf_kunit_pin(test, -1);
	struct pt_regs *from = &regs;
	struct perf_kunit_sample sample;

	for (int i = 1; i <= 20; i++) {
		KUNIT_ASSERT_EQ(test, perf_kunit_set_period(test, event, 100 + i), 0);
		put_sample(event, i);

		KUNIT_ASSERT_TRUE(test, perf_kunit_next_sample(test, event, &sample));
		KUNIT_EXPECT_EQ(test, sample.misc & PERF_RECORD_MISC_CPUMODE_MASK,
				user_mode(from) ? PERF_RECORD_MISC_USER : PERF_RECORD_MISC_KERNEL);
		KUNIT_EXPECT_EQ(test, sample.ip, 0x1000 * i);
		KUNIT_EXPECT_EQ(test, sample.tid, current->pid);
		KUNIT_EXPECT_EQ(test, sample.cpu, cpu);
		KUNIT_EXPECT_EQ(test, sample.period, 100 + i);
		KUNIT_ASSERT_EQ(test, sample.raw_size, RAW_SIZE);
		KUNIT_EXPECT_NULL(test, memchr_inv(sample.raw, i, RAW_SIZE));
		KUNIT_EXPECT_EQ(test, sample.nr_rest, 0);
		KUNIT_EXPECT_FALSE(test, perf_kunit_next_sample(test, event, &sample));
	}
}

static void lost_samples_are_tallied(struct kunit *test)
{
	struct perf_event *event = perf_kunit_must_open(test, &sampler, 0, -1);
	struct perf_kunit_ring *ring = perf_kunit_mmap(test, event, 1);
	struct perf_kunit_sample sample;
	unsigned int seen = 0;

	/* The core reports a loss along with the next record that fits. */
	for (int i = 1; i <= 13; i++) {
		put_sample(event, i);
		while (i >= 12 && perf_kunit_next_sample(test, event, &sample))
			seen++;
	}

	KUNIT_EXPECT_GT(test, ring->lost, 0);
	KUNIT_EXPECT_EQ(test, seen + ring->lost, 13);
}

PERF_KUNIT_SUITE(perf_helpers_ring, NULL,
		 KUNIT_CASE(samples_survive_ring_wrap),
		 KUNIT_CASE(lost_samples_are_tallied));
