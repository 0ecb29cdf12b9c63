# Only testsuite/fuzz/run builds these, in a build folder of its own that uses clang.
EXTRA_PROGRAMS = fuzz-events fuzz-records fuzz-saved fuzz-script fuzz-syntax
EXTRA_DIST += testsuite/fuzz/run testsuite/fuzz/seeds.tcl
fuzz_with_guest = testsuite/fuzz/fuzz.h testsuite/fuzz/guest.c testsuite/fuzz/guest.h $(cli_sources)

fuzz_events_SOURCES = testsuite/fuzz/events.c $(fuzz_with_guest)
fuzz_events_LDADD = $(PMTAP_LIBS)
fuzz_events_LDFLAGS = -fsanitize=fuzzer

fuzz_records_SOURCES = testsuite/fuzz/records.c $(record_sources)
fuzz_records_LDADD = $(PMTAP_LIBS)
fuzz_records_LDFLAGS = -fsanitize=fuzzer

fuzz_saved_SOURCES = testsuite/fuzz/saved.c
fuzz_saved_LDADD = $(PMTAP_LIBS)
fuzz_saved_LDFLAGS = -fsanitize=fuzzer

fuzz_script_SOURCES = testsuite/fuzz/script.c $(fuzz_with_guest)
fuzz_script_LDADD = $(PMTAP_LIBS)
fuzz_script_LDFLAGS = -fsanitize=fuzzer

fuzz_syntax_SOURCES = testsuite/fuzz/syntax.c
fuzz_syntax_LDADD = $(PMTAP_LIBS)
fuzz_syntax_LDFLAGS = -fsanitize=fuzzer

.PHONY: fuzzers
fuzzers: $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) $(EXTRA_PROGRAMS)
