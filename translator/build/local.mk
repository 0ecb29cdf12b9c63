libpmtap_a_SOURCES += \
	translator/build/kbuild.c \
	translator/build/kbuild.h \
	translator/build/module.h
