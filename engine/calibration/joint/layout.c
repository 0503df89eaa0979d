#include "calibration/joint/layout.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t group; /* from 1; 0 is an empty slot */
    int32_t score;
} slot;

static bool has_items(const tailor_layout *layout, size_t group, const tailor_answer *answers,
                      size_t count)
{
    const tailor_answer *held = layout->own_answers + layout->own_starts[group];
    if (layout->own_starts[group + 1] - layout->own_starts[group] != count)
        return false;
    uint32_t differences = 0;
    for (size_t i = 0; i < count; i++)
        differences |= held[i].item ^ answers[i].item;
    return differences == 0;
}

/* slots is a hash table whose size, a power of two, is mask + 1. */
static void join_group(tailor_layout *layout, slot *slots, size_t mask,
                       const tailor_answer *answers, size_t count)
{
    int32_t score = 0;
    uint32_t items = 0;
    for (size_t i = 0; i < count; i++) {
        score += answers[i].category;
        uint32_t mixed = (answers[i].item + 1) * 0x9e3779b1U;
        items += mixed ^ mixed >> 15;
    }
    size_t place = ((uint64_t)items << 16 ^ (uint32_t)score) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    slot *found = &slots[place & mask];
    while (found->group &&
           !(found->score == score && has_items(layout, found->group - 1, answers, count)))
        found = &slots[++place & mask];
    if (found->group) {
        tailor_answer *held = layout->own_answers + layout->own_starts[found->group - 1];
        for (size_t i = 0; i < count; i++)
            held[i].category += answers[i].category;
    } else {
        size_t start = layout->own_starts[layout->groups.people];
        memcpy(layout->own_answers + start, answers, count * sizeof *answers);
        layout->own_starts[++layout->groups.people] = start + count;
        *found = (slot){(uint32_t)layout->groups.people, score};
    }
    layout->sizes[found->group - 1]++;
}

static bool merge_people(const tailor_responses *responses, tailor_layout *out)
{
    size_t size = 2;
    while (size < 2 * responses->people)
        size *= 2;
    slot *slots = calloc(size, sizeof *slots);
    out->own_starts = calloc(responses->people + 1, sizeof *out->own_starts);
    out->own_answers = calloc(responses->starts[responses->people], sizeof *out->own_answers);
    out->groups = (tailor_responses){0, responses->items, out->own_starts, out->own_answers};
    bool ready = slots && out->own_starts && out->own_answers;
    for (size_t person = 0; ready && person < responses->people; person++)
        join_group(out, slots, size - 1, responses->answers + responses->starts[person],
                   responses->starts[person + 1] - responses->starts[person]);
    free(slots);
    return ready;
}

static bool transpose(tailor_layout *layout)
{
    const tailor_responses *groups = &layout->groups;
    size_t end = groups->starts[groups->people];
    size_t *starts = layout->item_starts = calloc(groups->items + 2, sizeof *starts);
    layout->item_answers = calloc(end + 1, sizeof *layout->item_answers);
    if (!starts || !layout->item_answers)
        return false;
    /* Counted two places on, so that filling moves each start back to its own place. */
    for (size_t i = groups->starts[0]; i < end; i++)
        starts[groups->answers[i].item + 2]++;
    for (size_t item = 0; item < groups->items; item++) {
        if (starts[item + 2] > layout->longest)
            layout->longest = starts[item + 2];
        starts[item + 2] += starts[item + 1];
    }
    for (uint32_t group = 0; group < groups->people; group++) {
        if (groups->starts[group + 1] - groups->starts[group] > layout->longest)
            layout->longest = groups->starts[group + 1] - groups->starts[group];
        for (size_t i = groups->starts[group]; i < groups->starts[group + 1]; i++)
            layout->item_answers[starts[groups->answers[i].item + 1]++] =
                (tailor_answer){group, groups->answers[i].category};
    }
    return true;
}

bool tailor_layout_build(const tailor_responses *responses, bool merge, tailor_layout *out)
{
    *out = (tailor_layout){.groups = *responses,
                           .sizes = calloc(responses->people, sizeof *out->sizes)};
    if (!out->sizes)
        return false;
    for (size_t person = 0; !merge && person < responses->people; person++)
        out->sizes[person] = 1;
    return (!merge || merge_people(responses, out)) && transpose(out);
}

void tailor_layout_release(tailor_layout *layout)
{
    free(layout->sizes);
    free(layout->item_starts);
    free(layout->item_answers);
    free(layout->own_starts);
    free(layout->own_answers);
}
