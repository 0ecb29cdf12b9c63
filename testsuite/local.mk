# make check ONLY='pmtap.vm options' runs the test files whose path contains one of the words.
# make check FULL=1 adds the slow tests.
check-local: all $(check_PROGRAMS)
	@PMTAP_FULL='$(FULL)' PMTAP_UNIT_PROGRAMS='$(check_PROGRAMS)' $(srcdir)/testsuite/run $(ONLY)

# Whole folders, so that a new test needs no line here.
EXTRA_DIST += .clang-format .clang-tidy testsuite/debian-download testsuite/debian-root testsuite/in-turns testsuite/lint testsuite/lint.tcl testsuite/parallel-qemu testsuite/pmu-qemu testsuite/promtool testsuite/reference testsuite/run testsuite/small-kernel testsuite/fixtures testsuite/lib testsuite/config $(wildcard $(srcdir)/testsuite/pmtap*)
CLEANFILES += pmtap.sum pmtap.log
AM_CPPFLAGS += -I$(srcdir)/testsuite

check_PROGRAMS += testsuite/pmtap.build/build-c
testsuite_pmtap_build_build_c_LDADD = $(PMTAP_LIBS)
testsuite_pmtap_build_build_c_SOURCES = \
	testsuite/pmtap.build/build_c.c \
	cli/layout.c \
	cli/machine.c \
	cli/usage.c
