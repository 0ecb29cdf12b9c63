libpmtap_a_SOURCES += \
	translator/sema/builtins.c \
	translator/sema/builtins.h \
	translator/sema/calls.c \
	translator/sema/context.c \
	translator/sema/events.c \
	translator/sema/formats.c \
	translator/sema/globals.c \
	translator/sema/graph.c \
	translator/sema/handlers.c \
	translator/sema/histograms.c \
	translator/sema/library.c \
	translator/sema/limits.c \
	translator/sema/locks.c \
	translator/sema/loops.c \
	translator/sema/names.c \
	translator/sema/passes.h \
	translator/sema/points.c \
	translator/sema/program.c \
	translator/sema/program.h \
	translator/sema/regex.c \
	translator/sema/regex.h \
	translator/sema/sema.c \
	translator/sema/sema.h \
	translator/sema/sites.c \
	translator/sema/specialise.c \
	translator/sema/types.c \
	translator/sema/usage.c
