/* Standard errors in one dimension, from the observed information (Louis 1982): the complete-data
 * information, less each person's posterior covariance of the complete-data scores.
 *
 * The scores are smooth in theta, so that covariance is the sum of c c' over their coefficients c
 * on the first few polynomials that are orthonormal under the person's posterior. A person then
 * costs a few outer products instead of one per node. */
#include "calibration/grid.h"
#include "calibration/information.h"

#include <math.h>
#include <string.h>

typedef struct {
    /* A line of nodes for each free parameter of each cell, and then of the population. */
    float *scores;
    size_t *first_line; /* per cell, and one more for the population */
    uint32_t *cells, *indices;
    const float **lines;
    tailor_terms *values;
    tailor_projection *projection;
} workspace;

static void differentiate(const tailor_grid *grid, size_t block)
{
    if (block < grid->marginal->fit->count)
        tailor_grid_differentiate(grid, block);
    else
        tailor_population_store(grid->marginal);
}

/* Replaces a block's expected information by the observed, by differences of its gradient. */
static void observe_block(const tailor_grid *grid, size_t index)
{
    const tailor_block *block = &grid->marginal->blocks[index];
    const double *gradient = grid->marginal->gradient + block->first;
    size_t n = block->size;
    double centre[TAILOR_MAX_PARAMETERS], observed[TAILOR_MAX_PARAMETERS * TAILOR_MAX_PARAMETERS];
    memcpy(centre, gradient, n * sizeof *centre);
    for (size_t p = 0; p < n; p++) {
        const tailor_free_parameter *parameter = &grid->marginal->parameters[block->first + p];
        double value = *parameter->value, step = value + 1e-6 < parameter->highest ? 1e-7 : -1e-7;
        *parameter->value = value + step;
        differentiate(grid, index);
        *parameter->value = value;
        for (size_t q = 0; q < n; q++)
            observed[p * n + q] = (centre[q] - gradient[q]) / step;
    }
    memcpy(block->information, observed, n * n * sizeof *observed);
}

static void tabulate_item(const tailor_grid *grid, const workspace *work, size_t index)
{
    const tailor_marginal *marginal = grid->marginal;
    const tailor_block *block = &marginal->blocks[index];
    const tailor_item *item = &marginal->fit->items[index].item;
    size_t nodes = grid->table.nodes, size = (size_t)tailor_parameter_count(item, 1);
    float *lines = work->scores + work->first_line[marginal->patterns.first_cell[index]] * nodes;
    for (size_t q = 0; q < nodes && block->size > 0; q++) {
        tailor_curves curves;
        double scores[TAILOR_MAX_CATEGORIES * TAILOR_MAX_PARAMETERS];
        tailor_item_scores(item, 1, &grid->theta[q], &curves, scores);
        for (size_t k = 0; k < (size_t)item->categories; k++)
            for (size_t p = 0; p < block->size; p++) {
                double score =
                    scores[k * size + (size_t)marginal->parameters[block->first + p].index];
                lines[(k * block->size + p) * nodes + q] = (float)fmax(-1e12, fmin(score, 1e12));
            }
    }
}

static void tabulate_population(const tailor_grid *grid, const workspace *work)
{
    const tailor_marginal *marginal = grid->marginal;
    size_t nodes = grid->table.nodes;
    float *lines = work->scores + work->first_line[marginal->patterns.cell_count] * nodes;
    tailor_normal normal;
    if (!tailor_population_normal(marginal, &normal))
        return;
    for (size_t q = 0; q < nodes; q++) {
        tailor_moments moments = {1, {grid->theta[q]}, {grid->theta[q] * grid->theta[q]}};
        double scores[2];
        tailor_population_scores(marginal, &normal, &moments, scores);
        for (size_t p = 0; p < marginal->population->size; p++)
            lines[p * nodes + q] = (float)scores[p];
    }
}

static bool prepare(const tailor_grid *grid, workspace *work)
{
    tailor_marginal *marginal = grid->marginal;
    const tailor_patterns *patterns = &marginal->patterns;
    if (!TAILOR_TAKE(&marginal->arena, work->first_line, patterns->cell_count + 1))
        return false;
    for (size_t cell = 0; cell < patterns->cell_count; cell++)
        work->first_line[cell + 1] =
            work->first_line[cell] + marginal->blocks[patterns->cell_item[cell]].size;
    size_t lines = work->first_line[patterns->cell_count] + marginal->population->size;
    size_t most = (patterns->longest + 1) * TAILOR_MAX_PARAMETERS;
    TAILOR_TAKE(&marginal->arena, work->scores, lines * grid->table.nodes);
    TAILOR_TAKE(&marginal->arena, work->cells, patterns->longest + 1);
    TAILOR_TAKE(&marginal->arena, work->indices, most);
    TAILOR_TAKE(&marginal->arena, work->lines, most);
    TAILOR_TAKE(&marginal->arena, work->values, most);
    TAILOR_TAKE(&marginal->arena, work->projection, 1);
    if (marginal->arena.failed)
        return false;
    for (size_t i = 0; i < marginal->fit->count; i++)
        tabulate_item(grid, work, i);
    tabulate_population(grid, work);
    return true;
}

static void add_pattern(const tailor_grid *grid, const workspace *work, size_t pattern,
                        tailor_information *information)
{
    const tailor_marginal *marginal = grid->marginal;
    const tailor_patterns *patterns = &marginal->patterns;
    size_t answers = tailor_pattern_cells(patterns, pattern, work->cells), count = 0;
    work->cells[answers] = (uint32_t)patterns->cell_count;
    for (size_t i = 0; i <= answers; i++) {
        const tailor_block *block = i < answers
                                        ? &marginal->blocks[patterns->cell_item[work->cells[i]]]
                                        : marginal->population;
        const float *line = work->scores + work->first_line[work->cells[i]] * grid->table.nodes;
        for (size_t p = 0; p < block->size; p++, count++) {
            work->indices[count] = (uint32_t)(block->first + p);
            work->lines[count] = line + p * grid->table.nodes;
        }
    }
    grid->kernels->expand(&grid->table, pattern, information->terms, work->projection);
    grid->kernels->project(work->projection, work->lines, count, work->values);
    tailor_information_add(information, patterns->weights[pattern], work->indices, work->values,
                           count);
}

/* The longer the test, the narrower the posterior, and the straighter the scores across it. */
static size_t terms_needed(const tailor_calibration *fit)
{
    size_t length = fit->answers / fit->people;
    if (fit->answers < 100000 || length < 15)
        return TAILOR_MAX_TERMS;
    return length < 25 ? 4 : 3;
}

tailor_status tailor_grid_errors(tailor_integrator *integrator, tailor_error *err)
{
    const tailor_grid *grid = (tailor_grid *)integrator;
    tailor_marginal *marginal = grid->marginal;
    tailor_information information;
    workspace work;
    if (!prepare(grid, &work) ||
        !tailor_information_start(&information, marginal, terms_needed(marginal->fit)))
        return tailor_out_of_memory(err);
    for (size_t pattern = 0; pattern < marginal->patterns.count; pattern++)
        add_pattern(grid, &work, pattern, &information);
    for (size_t block = 0; block <= marginal->fit->count; block++)
        observe_block(grid, block);
    return tailor_information_finish(&information, -1, err);
}
