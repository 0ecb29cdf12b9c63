libpmtap_a_SOURCES += \
	translator/events/events.c \
	translator/events/events.h \
	translator/events/generic.c \
	translator/events/sources.h \
	translator/events/sysfs.c \
	translator/events/vendor.c
