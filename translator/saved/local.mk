libpmtap_a_SOURCES += \
	translator/saved/document.c \
	translator/saved/document.h \
	translator/saved/outline.c \
	translator/saved/outline.h \
	translator/saved/read_profile.c \
	translator/saved/read_samples.c \
	translator/saved/read_stall.c \
	translator/saved/readers.h \
	translator/saved/saved.c \
	translator/saved/saved.h
