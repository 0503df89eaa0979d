/* Arrays that live as long as one fit and are freed together, so that a run of allocations needs
 * one check. Not for use from several threads. */
#ifndef TAILOR_CALIBRATION_COMMON_ARENA_H
#define TAILOR_CALIBRATION_COMMON_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct tailor_arena_block tailor_arena_block;

typedef struct {
    tailor_arena_block *newest;
    char *spare; /* the unused end of the last mapping */
    size_t room; /* its size */
    bool failed;
} tailor_arena;

/* Zeroed, and aligned for the widest vector. NULL, with failed set, when out of memory. */
void *tailor_arena_take(tailor_arena *arena, size_t count, size_t size);
void tailor_arena_release(tailor_arena *arena);

#define TAILOR_TAKE(arena, pointer, count)                                                         \
    ((pointer) = (__typeof__(pointer))tailor_arena_take(arena, count, sizeof *(pointer)))

#endif
