libpmtap_a_SOURCES += \
	translator/probes/deny.c \
	translator/probes/deny.h \
	translator/probes/family.h \
	translator/probes/function.c \
	translator/probes/globals.c \
	translator/probes/lifecycle.c \
	translator/probes/perf.c \
	translator/probes/point.c \
	translator/probes/probes.h \
	translator/probes/procfs.c \
	translator/probes/registry.c \
	translator/probes/symbols.c \
	translator/probes/symbols.h \
	translator/probes/timer.c \
	translator/probes/trace.c \
	translator/probes/variables.c \
	translator/probes/variables.h
