libpmtap_a_SOURCES += \
	translator/events/events.c \
	translator/events/events.h \
	translator/events/generic.c \
	translator/events/lists.c \
	translator/events/pmu.c \
	translator/events/pmu.h \
	translator/events/sources.h \
	translator/events/sysfs.c \
	translator/events/terms.c \
	translator/events/vendor.c
