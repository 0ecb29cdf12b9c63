libpmtap_a_SOURCES += \
	results/saved/document.c \
	results/saved/document.h \
	results/saved/outline.c \
	results/saved/outline.h \
	results/saved/read_profile.c \
	results/saved/read_samples.c \
	results/saved/read_stall.c \
	results/saved/readers.h \
	results/saved/saved.c \
	results/saved/saved.h
