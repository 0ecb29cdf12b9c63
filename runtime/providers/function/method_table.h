// SPDX-License-Identifier: GPL-2.0-only
/* The ways to attach, the lightest first. Whoever needs them defines METHOD, and includes this. */
/* clang-format off */
#ifdef PT_HAS_WRAPPER
METHOD(wrapper)
#endif
#ifdef PT_HAS_CALLBACK
METHOD(callback)
#endif
METHOD(kprobe)
/* clang-format on */
