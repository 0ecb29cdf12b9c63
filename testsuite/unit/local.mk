# The portable runtime, built again with the sanitisers.
SANITISE = -fsanitize=address,undefined -fno-sanitize-recover=all
UNIT_CFLAGS = $(AM_CFLAGS) $(SANITISE) -Wno-unused-parameter

check_LIBRARIES = libsanitised.a
libsanitised_a_SOURCES = $(portable_sources) testsuite/unit/unit.h
libsanitised_a_CFLAGS = $(UNIT_CFLAGS)

check_PROGRAMS += testsuite/unit/test_account
testsuite_unit_test_account_CFLAGS = $(UNIT_CFLAGS)
testsuite_unit_test_account_LDADD = libsanitised.a $(CMOCKA_LIBS)

check_PROGRAMS += testsuite/unit/test_account_cases
testsuite_unit_test_account_cases_CFLAGS = $(UNIT_CFLAGS)
testsuite_unit_test_account_cases_LDADD = libsanitised.a $(CMOCKA_LIBS)

check_PROGRAMS += testsuite/unit/test_values
testsuite_unit_test_values_CFLAGS = $(UNIT_CFLAGS)
testsuite_unit_test_values_LDADD = libsanitised.a $(CMOCKA_LIBS)

check_PROGRAMS += testsuite/unit/test_stores
testsuite_unit_test_stores_CFLAGS = $(UNIT_CFLAGS)
testsuite_unit_test_stores_LDADD = libsanitised.a $(CMOCKA_LIBS)

check_PROGRAMS += testsuite/unit/test_rings
testsuite_unit_test_rings_SOURCES = testsuite/unit/test_rings.c loader/rings.c
testsuite_unit_test_rings_CFLAGS = $(UNIT_CFLAGS)
testsuite_unit_test_rings_LDADD = libsanitised.a libbase.a $(CMOCKA_LIBS)

check_PROGRAMS += testsuite/unit/test_jobs
testsuite_unit_test_jobs_LDADD = libbase.a $(CMOCKA_LIBS)

check_PROGRAMS += testsuite/unit/test_target
testsuite_unit_test_target_LDADD = $(PMTAP_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += testsuite/unit/test_doctor
testsuite_unit_test_doctor_LDADD = $(PMTAP_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += testsuite/unit/test_events
testsuite_unit_test_events_LDADD = $(PMTAP_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += testsuite/unit/test_sampler
testsuite_unit_test_sampler_LDADD = $(PMTAP_LIBS) $(CMOCKA_LIBS)

check_PROGRAMS += testsuite/unit/test_symtab
testsuite_unit_test_symtab_LDADD = $(PMTAP_LIBS) $(CMOCKA_LIBS)

# pahole cannot read the C++ that the sanitisers link in.
check_PROGRAMS += testsuite/unit/test_debuginfo
testsuite_unit_test_debuginfo_CFLAGS = $(AM_CFLAGS) -g -Wno-psabi -Wno-unused-parameter
testsuite_unit_test_debuginfo_LDADD = $(PMTAP_LIBS) $(CMOCKA_LIBS)
