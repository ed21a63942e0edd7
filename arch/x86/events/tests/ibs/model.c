// SPDX-License-Identifier: GPL-2.0
/*
 * A model of the AMD IBS registers, one set per CPU.
 *
 * Fields are reached through the unions of <asm/amd/ibs.h>, which transcribe
 * AMD's PPR 55898, and not through the masks that the driver programs with.
 * The CTL2 registers and the two errata are inferred from the driver.
 *
 * Nothing counts by itself, and the hardware filters are stored but not
 * applied: a test says what is tagged, and when.
 */
#include <kunit/perf_event.h>

#include "model.h"

#define FIRST_MSR	MSR_AMD64_IBSFETCHCTL
#define LAST_MSR	MSR_AMD64_IBSFETCHCTL2
#define CTL2_DIS	BIT_ULL(0)

static DEFINE_PER_CPU(u64 [LAST_MSR - FIRST_MSR + 1], ibs_regs);
static const struct ibs_variant *variant;
enum ibs_gen ibs_gen;

static const u32 ctl_msr[] = { MSR_AMD64_IBSFETCHCTL, MSR_AMD64_IBSOPCTL };
static const u32 ctl2_msr[] = { MSR_AMD64_IBSFETCHCTL2, MSR_AMD64_IBSOPCTL2 };

static u64 *cpu_reg(int cpu, u32 msr)
{
	return &per_cpu(ibs_regs, cpu)[msr - FIRST_MSR];
}

/* The cases are bound to a CPU. */
static u64 *reg(u32 msr)
{
	return cpu_reg(raw_smp_processor_id(), msr);
}

void ibs_model_reset(enum ibs_gen gen, const struct ibs_variant *new)
{
	int cpu;

	ibs_gen = gen;
	variant = new;

	for_each_possible_cpu(cpu) {
		memset(cpu_reg(cpu, FIRST_MSR), 0, sizeof(ibs_regs));
		/* Firmware has assigned a valid LVT offset. */
		*cpu_reg(cpu, MSR_AMD64_IBSCTL) = BIT(8) | 1;
	}
}

static void model_cpuid(u32 leaf, u32 subleaf, struct cpuid_regs *regs)
{
	u32 last = ibs_gen == IBS_FAM10H_EARLY ? 0x8000001a : 0x8000001b;

	perf_kunit_fault_if(leaf != 0x80000000 && (leaf != 0x8000001b || leaf > last),
			    "no CPUID leaf %#x", leaf);
	regs->eax = leaf == 0x80000000 ? last : variant->caps;
}

static bool msr_exists(u32 msr)
{
	switch (msr) {
	case FIRST_MSR ... MSR_AMD64_IBSCTL:
		return true;
	case MSR_AMD64_IBSBRTARGET:
		return ibs_gen >= IBS_FAM12H;
	case MSR_AMD64_ICIBSEXTDCTL:
		return ibs_gen >= IBS_CARRIZO;
	case MSR_AMD64_IBSOPDATA4:
		return ibs_gen == IBS_CARRIZO;
	case MSR_AMD64_IBSOPCTL2:
	case MSR_AMD64_IBSFETCHCTL2:
		return ibs_gen >= IBS_ZEN6;
	}
	return false;
}

static u64 since(enum ibs_gen gen, u64 bits)
{
	return ibs_gen >= gen ? bits : 0;
}

static u64 writable_bits(u32 msr)
{
	switch (msr) {
	case MSR_AMD64_IBSFETCHCTL:
		return GENMASK_ULL(58, 0) | since(IBS_ZEN4, GENMASK_ULL(61, 59));
	case MSR_AMD64_IBSOPCTL:
		return GENMASK_ULL(15, 0) | GENMASK_ULL(18, 17) |
		       since(IBS_FAM10H, BIT_ULL(19) | GENMASK_ULL(51, 32)) |
		       since(IBS_FAM12H, GENMASK_ULL(26, 20) | GENMASK_ULL(58, 52)) |
		       since(IBS_ZEN4, BIT_ULL(16)) |
		       since(IBS_ZEN5, GENMASK_ULL(63, 59));
	case MSR_AMD64_IBSFETCHCTL2:
		return GENMASK_ULL(6, 0);
	case MSR_AMD64_IBSOPCTL2:
		return GENMASK_ULL(3, 0);
	}
	return 0;
}

/* What a control register says, for either unit */
struct ctl {
	bool enabled;
	bool valid;
	u64 period;
};

static struct ctl decode(enum ibs_unit unit, u64 val)
{
	union ibs_fetch_ctl fetch = { .val = val };
	union ibs_op_ctl op = { .val = val };

	if (unit == IBS_FETCH)
		return (struct ctl){ fetch.fetch_en, fetch.fetch_val, fetch.fetch_maxcnt * 16 };
	return (struct ctl){ op.op_en, op.op_val, (op.opmaxcnt_ext << 16 | op.opmaxcnt) * 16 };
}

/* Returns what the register holds after a write of @val. */
static u64 write_ctl(enum ibs_unit unit, u64 val)
{
	union ibs_fetch_ctl old = { .val = ibs_model_ctl(unit) }, new = { .val = val };
	struct ctl was = decode(unit, old.val), is = decode(unit, val);

	perf_kunit_fault_if(variant->family == 0x10 && was.enabled && !is.enabled && was.period,
			    "erratum 420: disabled before MaxCnt was cleared");

	/* These families load the fetch count only as the unit is enabled. */
	if (unit == IBS_FETCH && variant->family >= 0x16 && variant->family <= 0x18 &&
	    (was.enabled || !is.enabled))
		new.fetch_cnt = old.fetch_cnt;

	return new.val;
}

static int model_rdmsr(u32 msr, u64 *val)
{
	*val = ibs_model_read(msr);
	return msr_exists(msr) ? 0 : -EIO;
}

static int model_wrmsr(u32 msr, u64 val)
{
	guard(irqsave)();

	if (!msr_exists(msr) || !writable_bits(msr) || (val & ~writable_bits(msr)))
		return -EIO;

	for_each_ibs_unit(unit) {
		if (msr == ctl_msr[unit])
			val = write_ctl(unit, val);
	}
	*reg(msr) = val;
	return 0;
}

const struct x86_machine_model ibs_model = {
	.rdmsr	= model_rdmsr,
	.wrmsr	= model_wrmsr,
	.cpuid	= model_cpuid,
};

static bool unit_on(int cpu, enum ibs_unit unit)
{
	return decode(unit, *cpu_reg(cpu, ctl_msr[unit])).enabled &&
	       !(*cpu_reg(cpu, ctl2_msr[unit]) & CTL2_DIS);
}

bool ibs_model_idle(void)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		if (unit_on(cpu, IBS_FETCH) || unit_on(cpu, IBS_OP))
			return false;
	}
	return true;
}

u64 ibs_model_read(u32 msr)
{
	guard(irqsave)();

	return msr_exists(msr) ? *reg(msr) : 0;
}

u64 ibs_model_ctl(enum ibs_unit unit)
{
	return ibs_model_read(ctl_msr[unit]);
}

u64 ibs_model_ctl2(enum ibs_unit unit)
{
	return ibs_model_read(ctl2_msr[unit]);
}

bool ibs_model_armed(enum ibs_unit unit)
{
	guard(irqsave)();

	return unit_on(smp_processor_id(), unit) && !decode(unit, ibs_model_ctl(unit)).valid;
}

u64 ibs_model_period(enum ibs_unit unit)
{
	return decode(unit, ibs_model_ctl(unit)).period;
}

void ibs_model_run(enum ibs_unit unit, u32 count)
{
	guard(irqsave)();

	if (unit == IBS_FETCH)
		((union ibs_fetch_ctl *)reg(ctl_msr[unit]))->fetch_cnt += count / 16;
	else if (ibs_gen >= IBS_FAM10H)
		((union ibs_op_ctl *)reg(ctl_msr[unit]))->opcurcnt += count;
}

static void tag_fetch(const struct ibs_insn *insn)
{
	union ibs_fetch_ctl ctl = { .val = *reg(MSR_AMD64_IBSFETCHCTL) };

	ctl.fetch_cnt = ctl.fetch_maxcnt;
	ctl.fetch_lat = insn->latency;
	ctl.fetch_comp = 1;
	ctl.phy_addr_valid = !!insn->phys;
	ctl.fetch_val = 1;

	*reg(MSR_AMD64_IBSFETCHCTL) = ctl.val;
	*reg(MSR_AMD64_IBSFETCHLINAD) = insn->rip;
	*reg(MSR_AMD64_IBSFETCHPHYSAD) = insn->phys;
	*reg(MSR_AMD64_ICIBSEXTDCTL) = 42;	/* any ITLB refill latency */
}

static void tag_op(const struct ibs_insn *insn)
{
	union ibs_op_ctl ctl = { .val = *reg(MSR_AMD64_IBSOPCTL) };
	union ibs_op_data data = {
		.op_brn_ret = !!insn->target,
		.tag_to_ret_ctr = insn->latency + IBS_RETIRE_DELAY,
		.op_rip_invalid = insn->rip_invalid,
	};
	union ibs_op_data3 data3 = {
		.ld_op = insn->addr && !insn->store,
		.st_op = insn->addr && insn->store,
		.dc_miss = !!insn->latency,
		.dc_lin_addr_valid = !!insn->addr,
		.dc_phy_addr_valid = !!insn->phys,
		.dc_miss_lat = insn->latency,
	};

	/* The counter restarts from a random value, and runs until the op retires. */
	ctl.opcurcnt = since(IBS_FAM10H, 0x55);
	ctl.op_val = 1;

	*reg(MSR_AMD64_IBSOPCTL) = ctl.val;
	*reg(MSR_AMD64_IBSOPRIP) = insn->rip;
	*reg(MSR_AMD64_IBSOPDATA) = data.val;
	*reg(MSR_AMD64_IBSOPDATA2) = insn->data2.val;
	*reg(MSR_AMD64_IBSOPDATA3) = data3.val | insn->data3.val;
	*reg(MSR_AMD64_IBSDCLINAD) = insn->addr;
	*reg(MSR_AMD64_IBSDCPHYSAD) = insn->phys;
	*reg(MSR_AMD64_IBSBRTARGET) = insn->target;
	*reg(MSR_AMD64_IBSOPDATA4) = 1;		/* unlike any of the above */
}

void ibs_model_tag(enum ibs_unit unit, const struct ibs_insn *insn)
{
	guard(irqsave)();

	if (unit == IBS_FETCH)
		tag_fetch(insn);
	else
		tag_op(insn);
}
