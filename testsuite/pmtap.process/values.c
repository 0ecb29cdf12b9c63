// SPDX-License-Identifier: GPL-2.0-only
/* Variables and marks, for building at -O2. The values are in process.exp. */
#define _SDT_HAS_SEMAPHORES 1
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sdt.h>

struct request {
    int id;
    const char *path;
    struct request *next;
    unsigned flags : 3;
};

long served = 40;
__attribute__((section(".probes"))) volatile unsigned short values_request__done_semaphore;

long serve(struct request *request, short weight, long c, long d, long e, long f, long g, long h, int ninth);

__attribute__((noipa)) long serve(struct request *request, short weight, long c, long d, long e, long f,
                                  long g, long h, int ninth)
{
    const long length = (long)strlen(request->path) * weight;
    served++;
    puts(request->path); /* the statement */
    return request->id + length + c + d + e + f + g + h + ninth;
}

int main(void)
{
    char path[] = "/first"; /* a handler cannot wait for a page that the program has never touched */
    struct request second = {8, "/second", NULL, 2}, first = {7, path, &second, 5};
    const long result = serve(&first, -3, 1, 2, 3, 4, 5, 6, -1000);
    if (values_request__done_semaphore)
        STAP_PROBE3(values, request__done, first.id, result, first.path);
    for (size_t size = 1; size <= 100; size++) {
        void *volatile memory = malloc(77000 + size);
        free(memory);
    }
    return 0;
}
