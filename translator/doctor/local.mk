libpmtap_a_SOURCES += \
	translator/doctor/doctor.c \
	translator/doctor/doctor.h \
	translator/doctor/free_counters.c \
	translator/doctor/free_counters.h
