/* Rules can force an item together though none names it. Each round seeks the test with the fewest
 * of the items that all tests so far have held; once it has to hold them all, they are required. */
#include "assembly/required.h"

#include <stdlib.h>

enum { MOST_NODES = 2000 };

tailor_status tailor_program_find_required(const tailor_program *program, size_t items,
                                           const tailor_progress *progress, bool *required,
                                           tailor_solved *outcome, tailor_error *err)
{
    *outcome = TAILOR_SOLVED_UNDECIDED;
    double *costs = calloc(2 * program->variable_count + 1, sizeof *costs);
    if (!costs)
        return tailor_out_of_memory(err);
    tailor_solve_request request = {
        .most_nodes = MOST_NODES, .progress = progress, .stage = "Finding required items"};
    tailor_solution solution = {.values = costs + program->variable_count};
    tailor_status status = TAILOR_OK;
    for (bool changed = true; changed; request.objective = costs) {
        status = tailor_program_solve(program, &request, &solution, err);
        if (status != TAILOR_OK || !tailor_solved_has_values(solution.outcome))
            break;
        changed = false;
        for (size_t item = 0; item < items; item++) {
            bool always = solution.values[item] > 0.5 && (!request.objective || costs[item] < 0);
            changed |= always != (costs[item] < 0);
            costs[item] = always ? -1 : 0;
        }
    }
    if (status == TAILOR_OK)
        *outcome = solution.outcome;
    for (size_t item = 0; item < items; item++)
        required[item] = *outcome == TAILOR_SOLVED_OPTIMAL && costs[item] < 0;
    free(costs);
    return status;
}
