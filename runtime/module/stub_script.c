// SPDX-License-Identifier: GPL-2.0-only
/* Stands in for a script while kbuild checks the runtime's imports. No module that is loaded has it. */
#include "abi/tables.h"

struct pt_script pt_script;
