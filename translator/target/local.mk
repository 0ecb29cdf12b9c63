libpmtap_a_SOURCES += \
	translator/target/target.h
