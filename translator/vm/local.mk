libpmtap_a_SOURCES += \
	translator/vm/settings.h
