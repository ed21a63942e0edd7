/* SPDX-License-Identifier: GPL-2.0 */
/*
 * As much of the kernel as the P4 driver needs to compile in user space.
 * What its hw_config() and its scheduler use works. The rest is only declared,
 * and goes away with the functions that use it.
 */
#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/types.h>

typedef unsigned char u8, __u8;
typedef signed char s8;
typedef unsigned short u16, __u16;
typedef unsigned int u32, __u32;
typedef int __s32;
typedef unsigned long long u64, __u64, __aligned_u64;
typedef long long s64, __s64;

#define __LITTLE_ENDIAN_BITFIELD
#include <uapi/linux/perf_event.h>
#include <asm/msr-index.h>

#define CONFIG_SMP
#define jiffies			0
#define EINVAL			22
#define ENOENT			2
#define ENODEV			19
#define EOPNOTSUPP		95

#define BUILD_BUG_ON(test)	static_assert(!(test))
#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define READ_ONCE(var)		__atomic_load_n(&(var), __ATOMIC_RELAXED)
#define WRITE_ONCE(var, value)	__atomic_store_n(&(var), value, __ATOMIC_RELAXED)
/* A store, and a full barrier */
#define smp_store_mb(var, value) __atomic_store_n(&(var), value, __ATOMIC_SEQ_CST)
#define unlikely(test)		__builtin_expect(!!(test), 0)
#define WARN_ON_ONCE(test)	assert(!(test))
#define WARN_ONCE(test, ...)	({ assert(!(test)); 0; })

/* Bits. As in the kernel, set_bit() is atomic. */
#define BIT(n)			(1UL << (n))
#define BIT_ULL(n)		(1ULL << (n))
#define GENMASK(high, low)	((2UL << (high)) - BIT(low))
#define GENMASK_ULL		GENMASK
#define BITS_TO_LONGS(n)	(((n) + 63) / 64)
#define __ffs			__builtin_ctzl
#define __ffs64			__ffs
#define bitmap_zero(map, n)	memset(map, 0, 8 * BITS_TO_LONGS(n))

static inline bool test_bit(unsigned long n, const unsigned long *map)
{
	return map[n / 64] & BIT(n % 64);
}

static inline void set_bit(unsigned long n, unsigned long *map)
{
	__atomic_fetch_or(&map[n / 64], BIT(n % 64), __ATOMIC_RELAXED);
}

/* Two CPUs, of which only one runs, has per-CPU data and claims. A mask is a word. */
static unsigned int this_cpu, __max_threads_per_core;

#define smp_processor_id()		this_cpu
#define get_cpu()			this_cpu
#define put_cpu()			((void)0)
#define cpumask_first			__ffs
#define topology_sibling_cpumask(...)	0x3
#define this_cpu_cpumask_var_ptr(...)	0x3
#define topology_is_primary_thread(cpu)	(!(cpu))
#define nr_cpu_ids			2
#define cpumask_any_but(...)		nr_cpu_ids
#define per_cpu(var, ...)		(var)
#define per_cpu_ptr(pointer, ...)	(pointer)
#define this_cpu_ptr(pointer)		(pointer)
#define this_cpu_read(var)		(var)

enum { INTEL_P4_PRESCOTT, INTEL_P4_PRESCOTT_2M, INTEL_P4_CEDARMILL };
static const struct cpuinfo_x86 {
	int x86_vfm, x86_model, x86_stepping;
} boot_cpu_data = { INTEL_P4_PRESCOTT, 3 };

/* The perf core */
#define X86_PMC_IDX_MAX			64
#define INTEL_PMC_MAX_GENERIC		32
#define PERF_X86_EVENT_DYNAMIC		0x40
#define C(name)				PERF_COUNT_HW_CACHE_##name
#define has_branch_stack(...)		false
#define is_default_overflow_handler(...) true
#define perf_allow_cpu()		0
#define x86_setup_perfctr(...)		0
#define PMU_FORMAT_ATTR(name, ...)	static struct { struct attribute attr; } format_attr_##name

struct pt_regs;
struct attribute {};
struct perf_sample_data {};

struct hw_perf_event {
	u64 config, config1, dyn_constraint, config_base, event_base, last_period;
	int idx, flags, event_base_rdpmc;
	struct { u64 config; } extra_reg;
	void *target;
};

struct perf_event {
	struct perf_event_attr attr;
	struct hw_perf_event hw;
	struct perf_event *parent, *group_leader;
	int cpu;
};

static struct cpu_hw_events {
	struct perf_event *events[X86_PMC_IDX_MAX], *event_list[X86_PMC_IDX_MAX];
	unsigned long *active_mask, dirty[1];
	int n_events, n_added, n_txn, is_fake, assign[X86_PMC_IDX_MAX];
} cpu_hw_events;

struct x86_pmu {
	int (*hw_config)(struct perf_event *event);
	int (*schedule_events)(struct cpu_hw_events *cpuc, int n, int *assign);
	void (*assign)(struct perf_event *event, int idx);
	const void *name, *handle_irq, *disable_all, *enable_all, *enable, *disable;
	const void *set_period, *event_map, *get_event_constraints, *format_attrs;
	const void *events_sysfs_show;
	u64 eventsel, perfctr, max_events, cntr_mask64, apic, cntval_bits, cntval_mask, max_period;
	unsigned long *cntr_mask;
};

/* Never reached */
u64 unreached(int unused, ...);
extern struct x86_pmu x86_pmu;
extern u64 pmc_prev_left[X86_PMC_IDX_MAX], hw_cache_event_ids[1];

#define UNREACHED(...)			unreached(0, ##__VA_ARGS__)
#define __clear_bit			UNREACHED
#define __set_bit			UNREACHED
#define __test_and_clear_bit		UNREACHED
#define apic_write(...)			UNREACHED()
#define for_each_set_bit(...)		for (; UNREACHED();)
#define inc_perf_irq_stat		UNREACHED
#define perf_event_overflow		UNREACHED
#define perf_sample_data_init		UNREACHED
#define pr_cont				UNREACHED
#define rdmsrq(msr, value)		((value) = UNREACHED(msr))
#define static_call(...)		UNREACHED
#define sysfs_emit			UNREACHED
#define wrmsrq				UNREACHED
#define wrmsrq_safe			UNREACHED
#define x86_get_event_constraints	NULL
#define x86_perf_event_set_period	UNREACHED
#define x86_perf_event_update		UNREACHED
#define x86_pmu_config_addr		UNREACHED
#define x86_pmu_event_addr		unreached
