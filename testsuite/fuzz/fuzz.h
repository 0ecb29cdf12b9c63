// SPDX-License-Identifier: GPL-2.0-only
/* What libFuzzer calls in each harness. testsuite/fuzz/run builds and runs them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
