# SPDX-License-Identifier: GPL-2.0
#
# Each time it starts, kbuild tries dozens of options on the compiler, which
# takes longer than most rebuilds. Named in MAKEFILES, this lists in the file
# $(PROBES) each command that worked, and does not run it again. One that failed
# is not listed: the cause may have been a full disk.
probe-run = $(shell dir=$(PROBES).$$$$; TMP=$$dir/out; mkdir -p $$dir; \
	($(1)) >/dev/null 2>&1 && echo worked; rm -r $$dir)
probe-works = $(or $(findstring <$(1)>,$(file <$(PROBES))),$(if \
	$(call probe-run,$(1)),$(file >>$(PROBES),<$(1)>)worked))
override try-run = $(if $(call probe-works,$(1)),$(2),$(3))
