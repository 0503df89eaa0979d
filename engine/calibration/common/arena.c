/* Faulting memory in a small page at a time took a fifth of a calibration. So once a large array is
 * asked for, arrays are cut from mappings that the kernel may back with huge pages. */
#include "calibration/common/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { ALIGNMENT = 64, HUGE_PAGE = 2 << 20, LEAST_MAPPING = 4 * HUGE_PAGE };

/* The address sanitiser guards only what comes from the heap. */
#ifdef __SANITIZE_ADDRESS__
static const size_t LARGE_ARRAY = SIZE_MAX;
#else
static const size_t LARGE_ARRAY = 128 << 10;
#endif

struct tailor_arena_block {
    tailor_arena_block *older;
    void *mapping; /* that holds this block, or NULL if it is on the heap */
    size_t mapped;
};

static char *align(void *address, uintptr_t boundary)
{
    return (char *)address + (-(uintptr_t)address & (boundary - 1));
}

static char *link_block(tailor_arena *arena, tailor_arena_block *block)
{
    block->older = arena->newest;
    arena->newest = block;
    return align(block + 1, ALIGNMENT);
}

static bool map_room(tailor_arena *arena, size_t bytes)
{
    size_t room = bytes > LEAST_MAPPING ? bytes : LEAST_MAPPING;
    size_t mapped = HUGE_PAGE + ALIGNMENT + room;
    void *mapping = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    (void)madvise(mapping, mapped, MADV_HUGEPAGE);
    tailor_arena_block *block = (void *)align(mapping, HUGE_PAGE);
    *block = (tailor_arena_block){.mapping = mapping, .mapped = mapped};
    arena->spare = link_block(arena, block);
    arena->room = room;
    return true;
}

static void *take_bytes(tailor_arena *arena, size_t bytes)
{
    if (bytes > arena->room && bytes < LARGE_ARRAY) {
        tailor_arena_block *block = calloc(1, sizeof *block + ALIGNMENT + bytes);
        return block ? link_block(arena, block) : NULL;
    }
    size_t whole = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (whole > arena->room && !map_room(arena, whole))
        return NULL;
    arena->spare += whole;
    arena->room -= whole;
    return arena->spare - whole;
}

void *tailor_arena_take(tailor_arena *arena, size_t count, size_t size)
{
    void *array = count < SIZE_MAX / 2 / size ? take_bytes(arena, count ? count * size : 1) : NULL;
    arena->failed |= !array;
    return array;
}

void tailor_arena_release(tailor_arena *arena)
{
    while (arena->newest) {
        tailor_arena_block *block = arena->newest;
        arena->newest = block->older;
        if (block->mapping)
            munmap(block->mapping, block->mapped);
        else
            free(block);
    }
    *arena = (tailor_arena){0};
}
