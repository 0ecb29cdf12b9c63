# make check ONLY='pmtap.vm options' runs the test files whose path contains one of the words.
# make check FULL=1 adds the slow tests.
check-local: all $(check_PROGRAMS)
	@PMTAP_FULL='$(FULL)' PMTAP_UNIT_PROGRAMS='$(check_PROGRAMS)' $(srcdir)/testsuite/run $(ONLY)

# Whole folders, so that a new test needs no line here.
EXTRA_DIST += testsuite/run testsuite/lib testsuite/config $(wildcard $(srcdir)/testsuite/pmtap.*)
CLEANFILES += pmtap.sum pmtap.log

clean-local:
	rm -rf testsuite/results
