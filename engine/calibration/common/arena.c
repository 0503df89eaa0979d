#include "calibration/common/arena.h"

#include <stdint.h>
#include <stdlib.h>

enum { ALIGNMENT = 64 };

void *tailor_arena_take(tailor_arena *arena, size_t count, size_t size)
{
    size_t header = sizeof(void *) + ALIGNMENT;
    void **block = count < SIZE_MAX / 2 / size ? (void **)calloc(1, header + count * size) : NULL;
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    *block = arena->newest;
    arena->newest = (void *)block;
    char *after_link = (char *)(block + 1);
    return after_link + (-(uintptr_t)after_link & (ALIGNMENT - 1));
}

void tailor_arena_release(tailor_arena *arena)
{
    while (arena->newest) {
        void *block = arena->newest;
        arena->newest = *(void **)block;
        free(block);
    }
    arena->failed = false;
}
