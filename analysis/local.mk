libpmtap_a_SOURCES += \
	analysis/arguments.c \
	analysis/arguments.h \
	analysis/atlas.c \
	analysis/atlas.h \
	analysis/findings.c \
	analysis/findings.h \
	analysis/flow.c \
	analysis/flow.h \
	analysis/hunt.c \
	analysis/hunt.h \
	analysis/lines.c \
	analysis/lines.h \
	analysis/marks.c \
	analysis/marks.h \
	analysis/round.c \
	analysis/round.h \
	analysis/sampler.c \
	analysis/sampler.h \
	analysis/sampler_summary.c \
	analysis/stacks.c \
	analysis/stacks.h \
	analysis/stretch.c \
	analysis/stretch.h

# These are embedded, which the compiler's own dependency lists do not tell.
EXTRA_DIST += analysis/atlas.stp analysis/sample.stp analysis/stall.stp
analysis/atlas.$(OBJEXT): analysis/atlas.stp
analysis/sampler.$(OBJEXT): analysis/sample.stp
analysis/round.$(OBJEXT): analysis/stall.stp
