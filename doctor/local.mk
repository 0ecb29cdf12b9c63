libpmtap_a_SOURCES += \
	doctor/doctor.c \
	doctor/doctor.h \
	doctor/free_counters.c \
	doctor/free_counters.h
