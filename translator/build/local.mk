libpmtap_a_SOURCES += \
	translator/build/module.h
