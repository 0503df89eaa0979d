#include "model/responses.h"

#include <stdlib.h>

tailor_status tailor_responses_check_shape(const tailor_responses *responses, tailor_error *err)
{
    if (!responses || !responses->starts ||
        (!responses->answers && responses->starts[responses->people] > 0))
        return tailor_fail(err, TAILOR_ERR_DATA, "there are no answers");
    if (responses->items > TAILOR_MAX_ITEMS)
        return tailor_fail(err, TAILOR_ERR_DATA, "there can be up to %d items", TAILOR_MAX_ITEMS);
    for (size_t person = 0; person < responses->people; person++)
        if (responses->starts[person + 1] < responses->starts[person])
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "person %zu: the answers end before they start", person + 1);
    return TAILOR_OK;
}

tailor_status tailor_responses_check_answers(const tailor_responses *responses, uint32_t *chosen,
                                             tailor_error *err)
{
    const tailor_responses all = *responses;
    size_t *last_person = calloc(all.items + 1, sizeof *last_person); /* per item, from 1 */
    if (!last_person)
        return tailor_out_of_memory(err);
    for (size_t person = 0; person < all.people; person++)
        for (size_t i = all.starts[person], end = all.starts[person + 1]; i < end; i++) {
            tailor_answer answer = all.answers[i];
            if (answer.item >= all.items || (uint32_t)answer.category >= TAILOR_MAX_CATEGORIES ||
                last_person[answer.item] == person + 1) {
                free(last_person);
                return tailor_fail(err, TAILOR_ERR_DATA,
                                   "person %zu: an item or a category is out of range, or an item "
                                   "is answered twice",
                                   person + 1);
            }
            last_person[answer.item] = person + 1;
            if (chosen)
                chosen[answer.item] |= 1U << answer.category;
        }
    free(last_person);
    return TAILOR_OK;
}
