libpmtap_a_SOURCES += \
	translator/inspect/arguments.c \
	translator/inspect/arguments.h \
	translator/inspect/atlas.c \
	translator/inspect/atlas.h \
	translator/inspect/findings.c \
	translator/inspect/findings.h \
	translator/inspect/flow.c \
	translator/inspect/flow.h \
	translator/inspect/hunt.c \
	translator/inspect/hunt.h \
	translator/inspect/lines.c \
	translator/inspect/lines.h \
	translator/inspect/marks.c \
	translator/inspect/marks.h \
	translator/inspect/round.c \
	translator/inspect/round.h \
	translator/inspect/sampler.c \
	translator/inspect/sampler.h \
	translator/inspect/sampler_summary.c \
	translator/inspect/stacks.c \
	translator/inspect/stacks.h \
	translator/inspect/stretch.c \
	translator/inspect/stretch.h

# These are embedded, which the compiler's own dependency lists do not tell.
EXTRA_DIST += translator/inspect/atlas.stp translator/inspect/sample.stp translator/inspect/stall.stp
translator/inspect/atlas.$(OBJEXT): translator/inspect/atlas.stp
translator/inspect/sampler.$(OBJEXT): translator/inspect/sample.stp
translator/inspect/round.$(OBJEXT): translator/inspect/stall.stp
