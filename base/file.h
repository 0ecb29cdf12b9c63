// SPDX-License-Identifier: GPL-2.0-only
/* Whole-file reads and writes, and folders. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"
#include "base/vec.h"

#include <stdbool.h>

bool file_exists(const char *path);
bool file_is_same(const char *path, const char *other);
bool is_folder(const char *path);
bool has_suffix(const char *name, const char *suffix);

/* Both append to `out`, and fail with code EFBIG past `limit` bytes. `name` is for messages. */
MUST_CHECK struct error *file_read(const char *path, size_t limit, struct strbuf *out);
MUST_CHECK struct error *file_read_fd(int fd, const char *name, size_t limit, struct strbuf *out);
/* A small file less its trailing white space, as /proc and /sys have them; NULL if it cannot be read. */
char *file_read_value(struct arena *arena, const char *path);

MUST_CHECK struct error *file_write_fd(int fd, const char *name, const void *data, size_t size);
/* Readers see the old file or the whole new one, never a part. */
MUST_CHECK struct error *file_replace(const char *path, const void *data, size_t size);
/* file_replace(), after creating the folders above the file. */
MUST_CHECK struct error *file_install(const char *path, const void *data, size_t size);

/* Creates the missing parents too. */
MUST_CHECK struct error *folder_create(const char *path);
/* The names in a folder, sorted, without "." and "..". */
MUST_CHECK struct error *folder_list(struct arena *arena, const char *path, string_vec *names);
/* Removes a tree without following links. What cannot be removed stays. */
void folder_remove(const char *path);
