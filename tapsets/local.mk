tapsetdir = $(pkgdatadir)/tapsets
dist_tapset_DATA = \
	tapsets/context.stp \
	tapsets/control.stp \
	tapsets/defined.stpm \
	tapsets/memory.stp \
	tapsets/string.stp \
	tapsets/time.stp
