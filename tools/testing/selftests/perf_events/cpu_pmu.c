// SPDX-License-Identifier: GPL-2.0
/*
 * Checks whatever CPU PMU the machine has, through perf_event_open() alone.
 * The output is meant to be sent as it is, as the report of a test.
 */
#include <getopt.h>
#include <string.h>

#include "kselftest.h"
#include "pmu/case.h"
#include "pmu/machine.h"
#include "pmu/pmu.h"

#define MAX_DECLARED	16

/* The first runs once, and the others on each PMU. */
static const struct test_case * const suites[] = {
	core_cases,
	count_cases,
	task_cases,
	wrap_cases,
	mode_cases,
	group_cases,
	sysfs_cases,
	sample_cases,
	refusal_cases,
	entry_cases,
	throttle_cases,
	NULL
};

static char **chosen;
static const char *declared[MAX_DECLARED];
static unsigned int nr_declared;

static __noreturn void help(int status)
{
	fprintf(status ? stderr : stdout,
		"usage: cpu_pmu [-w BITS] [-x CASE]... [PREFIX]...\n"
		"  PREFIX   run only the cases whose names start with it\n"
		"  -w BITS  also count until a counter of that width has wrapped\n"
		"  -x CASE  this case is known to fail here\n");
	exit(status);
}

static bool starts_with(const char *name, const char *prefix)
{
	return !strncmp(name, prefix, strlen(prefix));
}

static bool is_chosen(const char *name)
{
	for (char **prefix = chosen; *prefix; prefix++) {
		if (starts_with(name, *prefix))
			return true;
	}

	return !*chosen;
}

static bool is_declared(const char *name)
{
	for (unsigned int i = 0; i < nr_declared; i++) {
		if (!strcmp(name, declared[i]))
			return true;
	}

	return false;
}

/* A mistyped name must not pass for a clean run. */
static void require_case(const char *word, bool whole)
{
	for (int i = 0; suites[i]; i++) {
		for (const struct test_case *test = suites[i]; test->name; test++) {
			if (whole ? !strcmp(test->name, word) : starts_with(test->name, word))
				return;
		}
	}

	fprintf(stderr, "cpu_pmu: there is no case '%s'\n", word);
	exit(KSFT_FAIL);
}

static void parse_options(int argc, char **argv)
{
	char *end;
	int option;

	while ((option = getopt(argc, argv, "hw:x:")) != -1) {
		switch (option) {
		case 'w':
			wrap_bits = strtoul(optarg, &end, 10);
			if (*end || wrap_bits < 24 || wrap_bits > 48) {
				fprintf(stderr, "cpu_pmu: -w takes a width from 24 to 48\n");
				exit(KSFT_FAIL);
			}
			break;
		case 'x':
			if (nr_declared == MAX_DECLARED)
				help(KSFT_FAIL);
			require_case(optarg, true);
			declared[nr_declared++] = optarg;
			break;
		default:
			help(option == 'h' ? KSFT_PASS : KSFT_FAIL);
		}
	}

	chosen = argv + optind;
	for (char **prefix = chosen; *prefix; prefix++)
		require_case(*prefix, false);
}

static void report(const struct test_case *test, const char *pmu_name, const char *obstacle)
{
	char name[128], reason[CASE_REASON_SIZE];
	int result = obstacle ? KSFT_SKIP : case_run(test, reason);

	snprintf(name, sizeof(name), "%s%s%s", pmu_name, *pmu_name ? "." : "", test->name);

	if (result == KSFT_SKIP)
		ksft_test_result_code(result, name, "%s", obstacle ?: reason);
	else if (is_declared(test->name))
		ksft_test_result_code(result == KSFT_FAIL ? KSFT_XFAIL : KSFT_XPASS, name,
				      "declared with -x");
	else
		ksft_test_result(result == KSFT_PASS, "%s\n", name);
}

static unsigned int count_chosen(const struct test_case *suite)
{
	unsigned int n = 0;

	for (; suite->name; suite++)
		n += is_chosen(suite->name);

	return n;
}

static void run_chosen(const struct test_case *suite, const char *pmu_name, const char *obstacle)
{
	for (; suite->name; suite++) {
		if (is_chosen(suite->name))
			report(suite, pmu_name, obstacle);
	}
}

int main(int argc, char **argv)
{
	unsigned int plan = 0;

	parse_options(argc, argv);

	/* The cases fork, and would each repeat what is still buffered. */
	setvbuf(stdout, NULL, _IOLBF, 0);
	printf("KTAP version 1\n");
	machine_describe();
	pmus_find();

	for (int i = 0; suites[i]; i++)
		plan += count_chosen(suites[i]) * (i ? nr_pmus : 1);
	ksft_set_plan(plan);

	run_chosen(suites[0], "", NULL);
	for (unsigned int n = 0; n < nr_pmus; n++) {
		pmu_select(n);
		for (int i = 1; suites[i]; i++)
			run_chosen(suites[i], nr_pmus > 1 ? pmu->name : "", pmu->obstacle);
	}

	ksft_print_cnts();
	if (ksft_get_fail_cnt())
		return KSFT_FAIL;

	return ksft_get_xskip_cnt() == (int)ksft_test_num() ? KSFT_SKIP : KSFT_PASS;
}
