libpmtap_a_SOURCES += \
	selftest/judge_calls.c \
	selftest/judge_samples.c \
	selftest/judges.h \
	selftest/verdict.c \
	selftest/verdict.h

EXTRA_DIST += selftest/module
