libpmtap_a_SOURCES += \
	analysis/annotate.c \
	analysis/annotate.h \
	analysis/arguments.c \
	analysis/arguments.h \
	analysis/flow.c \
	analysis/flow.h \
	analysis/frame.c \
	analysis/frame.h \
	analysis/programs/choices.c \
	analysis/programs/choices.h \
	analysis/programs/exits.c \
	analysis/programs/exits.h \
	analysis/programs/loops.c \
	analysis/programs/loops.h \
	analysis/programs/misread.c \
	analysis/programs/misread.h \
	analysis/programs/spaces.c \
	analysis/programs/spaces.h \
	analysis/programs/symbols.c \
	analysis/programs/symbols.h \
	analysis/programs/unwind.c \
	analysis/programs/unwind.h \
	analysis/sample/sampler.c \
	analysis/sample/sampler.h \
	analysis/sample/stacks.c \
	analysis/sample/stacks.h \
	analysis/sample/summary.c \
	analysis/stall/placement.c \
	analysis/stall/placement.h \
	analysis/stall/range.c \
	analysis/stall/range.h \
	analysis/stall/result.c \
	analysis/stall/result.h \
	analysis/stall/run.c \
	analysis/stall/run.h \
	analysis/stall/search.c \
	analysis/stall/search.h \
	analysis/symtab.c \
	analysis/symtab.h \
	analysis/symtab_queries.c

# It is embedded, which the compiler's own dependency lists do not tell.
EXTRA_DIST += analysis/stall/script.stp
analysis/stall/run.$(OBJEXT): analysis/stall/script.stp
