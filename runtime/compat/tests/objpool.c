// SPDX-License-Identifier: GPL-2.0-only
#if !__has_include(<linux/objpool.h>)
#error absent
#endif
