libpmtap_a_SOURCES += \
	translator/events/events.c \
	translator/events/events.h
