// SPDX-License-Identifier: GPL-2.0
/*
 * A model of the performance monitoring registers of NetBurst CPUs.
 *
 * It follows volume 3 of Intel's SDM, edition 325384-059US, whose tables and
 * sections the comments name. Nothing is taken from the driver's header, and
 * nothing was compared with a real CPU. Erratum O9 of the Xeon MP, by which a
 * counter that is stopped in the very cycle of a carry loses 2^32, is left out.
 * So are front-end and execution tagging, the upstream events of IOQ and BSQ,
 * and that some events count both threads: here every mask bit simply counts.
 * The SDM has the interrupt one event after the overflow; here only the quirks do.
 *
 * Hardware lets a thread write any register of its core. Here it is a fault to
 * write one that the sibling is counting with.
 */
#include <kunit/perf_event.h>
#include <linux/bitfield.h>
#include <linux/cpumask.h>
#include <linux/percpu.h>

#include "model.h"

#define CCCR_ENABLE		BIT(12)
#define CCCR_SELECT		GENMASK(15, 13)
#define CCCR_COMPARE		BIT(18)
#define CCCR_COMPLEMENT		BIT(19)
#define CCCR_THRESHOLD		GENMASK(23, 20)
#define CCCR_PMI(thread)	BIT(26 + (thread))
#define CCCR_OVF		BIT(31)
#define CCCR_VALID		(GENMASK(31, 30) | GENMASK(27, 12))

#define ESCR_MODE(thread, user)	BIT(3 - 2 * (thread) - (user))
#define ESCR_MASK		GENMASK(24, 9)
#define ESCR_EVENT		GENMASK(30, 25)
#define ESCR_VALID		GENMASK(30, 0)
#define NR_ESCRS		(MSR_P4_CRU_ESCR3 - MSR_P4_BSU_ESCR0 + 1)

#define PEBS_UOP_TAG		BIT(24)
#define COUNTER_MASK		GENMASK_ULL(P4_MODEL_WIDTH - 1, 0)

#define IOQ_ALLOCATION		P4_SOURCE(FSB_ESCR0, 0x03, 0)
#define IOQ_ACTIVE_ENTRIES	P4_SOURCE(FSB_ESCR0, 0x1a, 0)

/* Table 18-63: for each block of counters, the pair of ESCRs behind each ESCR select */
static const u16 escr_pairs[4][8] = {
	{ [0] = MSR_P4_BPU_ESCR0, [2] = MSR_P4_MOB_ESCR0, [3] = MSR_P4_ITLB_ESCR0,
	  [4] = MSR_P4_PMH_ESCR0, [6] = MSR_P4_FSB_ESCR0, [7] = MSR_P4_BSU_ESCR0 },
	{ [0] = MSR_P4_MS_ESCR0, [1] = MSR_P4_TC_ESCR0, [2] = MSR_P4_TBPU_ESCR0 },
	{ [1] = MSR_P4_FIRM_ESCR0, [2] = MSR_P4_SAAT_ESCR0, [5] = MSR_P4_DAC_ESCR0 },
	{ [1] = MSR_P4_ALF_ESCR0, [2] = MSR_P4_RAT_ESCR0, [4] = MSR_P4_CRU_ESCR0,
	  [5] = MSR_P4_CRU_ESCR2 },
};

struct counter {
	u64 value;
	u64 written;
	u32 cccr;
	bool wrapped;	/* and has not raised its interrupt yet */
};

struct core {
	struct counter counters[P4_MODEL_COUNTERS];
	u32 escrs[NR_ESCRS];
	u32 pebs_enable;
	u32 matrix_vert;
	bool pending[2];
};

static DEFINE_PER_CPU(struct core, p4_model_cores);

static struct {
	const struct p4_variant *variant;
	struct cpumask pair;
	bool booted;
} model;

void p4_model_reset(const struct p4_variant *variant)
{
	int cpu;

	memset(&model, 0, sizeof(model));
	model.variant = variant;

	for_each_possible_cpu(cpu) {
		memset(per_cpu_ptr(&p4_model_cores, cpu), 0, sizeof(struct core));
		if (variant->smt == P4_SIBLINGS && cpu_online(cpu) &&
		    cpumask_weight(&model.pair) < 2)
			cpumask_set_cpu(cpu, &model.pair);
	}
}

/* Until this call there are no quirks, which would fail the x86 core's probe. */
void p4_model_booted(void)
{
	model.booted = true;
}

unsigned int p4_model_threads(void)
{
	return model.variant->smt == P4_NO_SMT ? 1 : 2;
}

const struct cpumask *p4_model_siblings(int cpu)
{
	if (cpumask_test_cpu(cpu, &model.pair))
		return &model.pair;

	/* No CPU stands for the sibling. If that comes first, this one must not. */
	return model.variant->smt == P4_THREAD_1 ? cpu_none_mask : cpumask_of(cpu);
}

/* 18.16.4: the thread is a bit of the APIC ID, whichever CPUs are online. */
bool p4_model_primary(int cpu)
{
	if (cpumask_test_cpu(cpu, &model.pair))
		return cpu == cpumask_first(&model.pair);

	return model.variant->smt != P4_THREAD_1 && model.variant->smt != P4_THREAD_1_ALONE;
}

static int this_thread(void)
{
	return !p4_model_primary(raw_smp_processor_id());
}

static struct core *this_core(void)
{
	int cpu = raw_smp_processor_id();

	if (cpumask_test_cpu(cpu, &model.pair))
		cpu = cpumask_first(&model.pair);

	return per_cpu_ptr(&p4_model_cores, cpu);
}

/* The ESCR that a counter listens to: the second of a pair for the second half of a block */
static u32 escr_msr_of(const struct core *core, int counter)
{
	u32 select = FIELD_GET(CCCR_SELECT, core->counters[counter].cccr);
	u32 pair = escr_pairs[min(counter / 4, 3)][select];

	return pair ? pair + (counter < 16 ? counter / 2 : counter) % 2 : 0;
}

static u32 escr_at(const struct core *core, u32 msr)
{
	return msr ? core->escrs[msr - MSR_P4_BSU_ESCR0] : 0;
}

static bool is_escr(u32 msr)
{
	for (int block = 0; block < ARRAY_SIZE(escr_pairs); block++) {
		for (int select = 0; select < ARRAY_SIZE(escr_pairs[0]); select++) {
			if (escr_pairs[block][select] == (msr & ~1))
				return msr > 1;
		}
	}

	return false;
}

int p4_model_read(u32 msr, u64 *value)
{
	switch (msr) {
	case MSR_IA32_MISC_ENABLE:
		*value = MSR_IA32_MISC_ENABLE_EMON;
		return 0;
	case MSR_P4_BPU_PERFCTR0 ... MSR_P4_IQ_PERFCTR5:
		*value = p4_model_rdpmc(msr - MSR_P4_BPU_PERFCTR0);
		return 0;
	case MSR_P4_BPU_CCCR0 ... MSR_P4_IQ_CCCR5:
		*value = this_core()->counters[msr - MSR_P4_BPU_CCCR0].cccr;
		return 0;
	}

	return -EIO;
}

u64 p4_model_rdpmc(u32 counter)
{
	if (counter < P4_MODEL_COUNTERS)
		return this_core()->counters[counter].value;

	perf_kunit_fault("RDPMC of counter %u", counter);
	return 0;
}

static void check_write(u32 msr, u64 value, u64 valid)
{
	const struct core *core = this_core();
	u32 siblings = CCCR_ENABLE | CCCR_PMI(!this_thread());

	perf_kunit_fault_if(value & ~valid, "reserved bits in %#llx for MSR %#x", value, msr);

	for (int i = 0; i < P4_MODEL_COUNTERS; i++) {
		if ((core->counters[i].cccr & siblings) == siblings &&
		    (msr == MSR_P4_BPU_PERFCTR0 + i || msr == MSR_P4_BPU_CCCR0 + i ||
		     msr == escr_msr_of(core, i)))
			perf_kunit_fault("write to MSR %#x, which the sibling uses", msr);
	}
}

int p4_model_write(u32 msr, u64 value)
{
	struct core *core = this_core();
	struct counter *counter;
	int i;

	switch (msr) {
	case MSR_P4_BPU_PERFCTR0 ... MSR_P4_IQ_PERFCTR5:
		i = msr - MSR_P4_BPU_PERFCTR0;
		check_write(msr, value, COUNTER_MASK);
		counter = &core->counters[i];
		counter->value = value;
		counter->wrapped = false;
		if (model.booted && model.variant->quirks && value != counter->written) {
			counter->value = (value + BIT_ULL(32)) & COUNTER_MASK;
			counter->written = value;
		} else {
			counter->written = U64_MAX;
		}
		break;
	case MSR_P4_BPU_CCCR0 ... MSR_P4_IQ_CCCR5:
		i = msr - MSR_P4_BPU_CCCR0;
		check_write(msr, value, CCCR_VALID);
		perf_kunit_fault_if(i == 1 && (value & CCCR_ENABLE), "counter 1 is broken");
		core->counters[i].cccr = value;
		break;
	case MSR_IA32_PEBS_ENABLE:
		core->pebs_enable = value;
		break;
	case MSR_P4_PEBS_MATRIX_VERT:
		core->matrix_vert = value;
		break;
	default:
		if (!is_escr(msr)) {
			perf_kunit_fault("write to MSR %#x", msr);
			return -EIO;
		}
		check_write(msr, value, ESCR_VALID);
		core->escrs[msr - MSR_P4_BSU_ESCR0] = value;
	}

	return 0;
}

/* Whether the ESCR at @msr selects @source */
static bool selects(const struct core *core, u32 msr, u64 source)
{
	u32 escr = escr_at(core, msr);

	return (msr & ~1) == FIELD_GET(P4_SOURCE_ESCR, source) &&
	       FIELD_GET(ESCR_EVENT, escr) == FIELD_GET(P4_SOURCE_SELECT, source) &&
	       (FIELD_GET(ESCR_MASK, escr) & FIELD_GET(P4_SOURCE_MASK, source));
}

/* Table 19-33 */
static bool is_tagged(const struct core *core, u64 source)
{
	if (source == P4_SPLIT_LOAD &&
	    !selects(core, MSR_P4_SAAT_ESCR1, P4_SOURCE(SAAT_ESCR0, 0x04, 0x2)))
		return false;
	if (source == P4_SPLIT_STORE &&
	    !selects(core, MSR_P4_SAAT_ESCR0, P4_SOURCE(SAAT_ESCR0, 0x05, 0x2)))
		return false;

	return (core->pebs_enable & PEBS_UOP_TAG) &&
	       (core->pebs_enable & FIELD_GET(P4_SOURCE_ENABLE, source)) &&
	       (core->matrix_vert & FIELD_GET(P4_SOURCE_VERT, source));
}

/* Occurrences come one at a time, so each is also a rising edge above zero. */
static bool counts(const struct core *core, int counter, u64 source, bool user)
{
	const u32 at_most_15 = CCCR_COMPARE | CCCR_COMPLEMENT | CCCR_THRESHOLD;
	u32 msr = escr_msr_of(core, counter);
	u32 escr = escr_at(core, msr);
	u32 modes = ESCR_MODE(this_thread(), user);
	u64 event = source & ~P4_SOURCE_MASK;
	bool early_ioq = event == IOQ_ALLOCATION && model.variant->signature < 0xf27;

	/* 18.15.5.9, read strictly: it is the selected ESCR that needs an event. */
	if (!(escr & ESCR_EVENT))
		return false;

	/* 18.17.2: this holds in every cycle, also when the ESCR filters. */
	if ((core->counters[counter].cccr & at_most_15) == at_most_15)
		return source == P4_CYCLES;

	/* The notes to these two events in Table 19-28 */
	if (early_ioq && msr != MSR_P4_FSB_ESCR0)
		return false;
	if (early_ioq || event == IOQ_ACTIVE_ENTRIES)
		modes |= ESCR_MODE(this_thread(), !user);

	return selects(core, msr, source) && (escr & modes) &&
	       (!(source & P4_SOURCE_ENABLE) || is_tagged(core, source));
}

static void step(struct core *core, struct counter *counter, u64 n)
{
	bool quirks = model.variant->quirks;

	counter->value += n;
	if (counter->value > COUNTER_MASK) {
		counter->value &= COUNTER_MASK;
		counter->wrapped = true;
		if (!quirks)
			counter->cccr |= CCCR_OVF;
	}

	if (counter->wrapped && (!quirks || counter->value)) {
		counter->wrapped = false;
		for (int thread = 0; thread < 2; thread++)
			core->pending[thread] |= !!(counter->cccr & CCCR_PMI(thread));
	}
}

void p4_model_count(u64 source, u64 n, bool user)
{
	struct core *core = this_core();

	for (int i = 0; i < P4_MODEL_COUNTERS; i++) {
		if ((core->counters[i].cccr & CCCR_ENABLE) && counts(core, i, source, user))
			step(core, &core->counters[i], n);
	}
}

bool p4_model_take_interrupt(void)
{
	bool *pending = &this_core()->pending[this_thread()];
	bool was = *pending;

	*pending = false;
	return was;
}

/* The enabled counter's ESCR << 32 | its CCCR, whose free low bits have the ESCR's address */
u64 p4_model_programmed(struct perf_contract *c)
{
	const struct core *core = this_core();
	u64 bits = 0;

	for (int i = 0; i < P4_MODEL_COUNTERS; i++) {
		u32 cccr = core->counters[i].cccr & ~CCCR_OVF, msr = escr_msr_of(core, i);

		if (cccr & CCCR_ENABLE)
			bits |= (u64)escr_at(core, msr) << 32 | cccr | msr;
	}

	return bits;
}

/* PEBS_ENABLE << 32 | PEBS_MATRIX_VERT */
u64 p4_model_tagging(void)
{
	return (u64)this_core()->pebs_enable << 32 | this_core()->matrix_vert;
}

bool p4_model_quiet(struct perf_contract *c)
{
	return !p4_model_programmed(c) && !this_core()->pending[0] && !this_core()->pending[1];
}
