libpmtap_a_SOURCES += \
	translator/probes/deny.c \
	translator/probes/deny.h \
	translator/probes/family.c \
	translator/probes/family.h \
	translator/probes/function.c \
	translator/probes/globals.c \
	translator/probes/lifecycle.c \
	translator/probes/pattern.c \
	translator/probes/pattern.h \
	translator/probes/perf.c \
	translator/probes/placing.c \
	translator/probes/point.c \
	translator/probes/probes.h \
	translator/probes/procfs.c \
	translator/probes/registry.c \
	translator/probes/search.c \
	translator/probes/search.h \
	translator/probes/source.c \
	translator/probes/symbols.c \
	translator/probes/symbols.h \
	translator/probes/syscall.c \
	translator/probes/syscall_variables.c \
	translator/probes/syscall_variables.h \
	translator/probes/timer.c \
	translator/probes/trace.c \
	translator/probes/variables.c \
	translator/probes/variables.h
