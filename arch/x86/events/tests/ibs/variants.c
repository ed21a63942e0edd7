// SPDX-License-Identifier: GPL-2.0
#include <asm/cpu_device_id.h>

#include "variants.h"

/*
 * From family 16h to Zen 5, the capabilities are those of InstLatx64's CPUID
 * dumps; the older ones are from public boot logs. Zen 6's are the sum of the
 * flags that the driver knows, less IbsOpData4.
 */
const struct ibs_variant ibs_variants[] = {
	[IBS_FAM10H_EARLY]	= { "fam10h_early",	0x10, 0x02, 0x00007 },
	[IBS_FAM10H]		= { "fam10h",		0x10, 0x04, 0x0001f },
	[IBS_FAM12H]		= { "fam12h",		0x12, 0x01, 0x000ff },
	[IBS_FAM16H]		= { "fam16h",		0x16, 0x30, 0x000ff },
	[IBS_CARRIZO]		= { "carrizo",		0x15, 0x60, 0x007ff },
	[IBS_ZEN1]		= { "zen1",		0x17, 0x01, 0x003ff },
	[IBS_ZEN3]		= { "zen3",		0x19, 0x01, 0x003ff },
	[IBS_ZEN4]		= { "zen4",		0x19, 0x11, 0x00bff },
	[IBS_ZEN5]		= { "zen5",		0x1a, 0x02, 0x81bff },
	[IBS_ZEN6]		= { "zen6",		0x1a, 0x50, 0x9fbff },
};

const struct ibs_insn ibs_user_load = {
	.rip		= IBS_USER_IP,
	.addr		= IBS_USER_DATA,
	.phys		= IBS_PHYS,
	.latency	= 300,
	.data2		= { .data_src_lo = IBS_DATA_SRC_DRAM },
};

int ibs_cpu;

KUNIT_ARRAY_PARAM_DESC(ibs, ibs_variants, name);

const void *ibs_next_variant(struct kunit *test, const void *prev, char *desc)
{
	return ibs_gen_params(test, prev, desc);
}

static void expect_idle(void *unused)
{
	perf_kunit_fault_if(!ibs_model_idle(), "a unit is still on");
}

void ibs_setup(struct kunit *test, const struct ibs_variant *variant)
{
	enum ibs_gen gen = variant - ibs_variants;
	struct x86_machine_cpu cpu = {
		.vfm		= VFM_MAKE(X86_VENDOR_AMD, variant->family, variant->model),
		.features	= { X86_FEATURE_IBS, gen == IBS_ZEN5 ? X86_FEATURE_ZEN5 : 0 },
	};

	ibs_model_reset(gen, variant);
	x86_machine_setup(test, &ibs_model, &cpu);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, ibs_driver_remove, NULL), 0);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, expect_idle, NULL), 0);
}

int ibs_test_init(struct kunit *test)
{
	ibs_cpu = perf_kunit_pin(test, -1);
	perf_kunit_watch_faults(test);
	ibs_setup(test, test->param_value);

	KUNIT_ASSERT_EQ(test, ibs_driver_probe(), 0);
	for_each_ibs_unit(unit)
		perf_kunit_adopt_pmu(test, ibs_driver_pmu(unit));

	return 0;
}

int ibs_nmi(void)
{
	return x86_machine_nmi(&(struct pt_regs){ .ip = IBS_NMI_IP, .cs = __KERNEL_CS });
}

void ibs_interrupt(struct kunit *test, enum ibs_unit unit, const struct ibs_insn *insn)
{
	unsigned long deadline = jiffies + 2 * HZ;
	int handled = -1;

	/* A throttled event is started again by the next tick. */
	do {
		cond_resched();
		scoped_guard(irqsave) {
			if (ibs_model_armed(unit)) {
				ibs_model_tag(unit, insn);
				handled = ibs_nmi();
			}
		}
	} while (handled < 0 && time_before(jiffies, deadline));

	KUNIT_ASSERT_GE_MSG(test, handled, 0, "the unit is not counting");
	/* The other unit claims the NMI too, if it was stopped since the last. */
	KUNIT_ASSERT_GE_MSG(test, handled, 1, "the NMI was not claimed");
}
