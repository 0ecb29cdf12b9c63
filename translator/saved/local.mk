libpmtap_a_SOURCES += \
	translator/saved/document.c \
	translator/saved/document.h \
	translator/saved/saved.c \
	translator/saved/saved.h
