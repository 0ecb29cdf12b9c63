libpmtap_a_SOURCES += \
	analysis/arguments.c \
	analysis/arguments.h \
	analysis/symtab.c \
	analysis/symtab.h \
	analysis/stall/result.c \
	analysis/stall/result.h \
	analysis/flow.c \
	analysis/flow.h \
	analysis/stall/search.c \
	analysis/stall/search.h \
	analysis/lines.c \
	analysis/lines.h \
	analysis/stall/placement.c \
	analysis/stall/placement.h \
	analysis/stall/run.c \
	analysis/stall/run.h \
	analysis/sample/sampler.c \
	analysis/sample/sampler.h \
	analysis/sample/summary.c \
	analysis/sample/stacks.c \
	analysis/sample/stacks.h \
	analysis/stall/range.c \
	analysis/stall/range.h

# These are embedded, which the compiler's own dependency lists do not tell.
EXTRA_DIST += analysis/atlas.stp analysis/sample/script.stp analysis/stall/script.stp
analysis/symtab.$(OBJEXT): analysis/atlas.stp
analysis/sample/sampler.$(OBJEXT): analysis/sample/script.stp
analysis/stall/run.$(OBJEXT): analysis/stall/script.stp
