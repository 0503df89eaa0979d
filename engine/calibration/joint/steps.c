/* Each step is I^-1 g, for the gradient g and the expected information I of one item or one
 * ability, and is halved until the log posterior does not fall (Birnbaum 1968). */
#include "calibration/joint/steps.h"

#include "calibration/common/item_step.h"

#include <math.h>
#include <omp.h>

#define HIGHEST_LOWER 0.9 /* asymptote */
#define LONGEST_STEP 1.0
#define SLACK 1e-12 /* relative rounding error, within which a fall is no fall */
enum { HALVINGS = 20, SCRATCH_ROWS = TAILOR_PARAMETERS + 2, WORTH_THREADS = 20000 /* answers */ };

size_t tailor_joint_scratch(const tailor_layout *layout)
{
    return SCRATCH_ROWS * tailor_padded(layout->longest);
}

static double *scratch_row(const tailor_joint *joint, size_t row)
{
    return joint->scratch + (size_t)omp_get_thread_num() * tailor_joint_scratch(&joint->layout) +
           row * tailor_padded(joint->layout.longest);
}

static bool is_large(const tailor_joint *joint)
{
    return joint->layout.item_starts[joint->result->count] > WORTH_THREADS;
}

static bool is_estimated(const tailor_joint *joint, size_t item)
{
    return joint->result->items[item].status == TAILOR_ITEM_ESTIMATED;
}

static bool has_risen(const tailor_quadratic *next, const tailor_quadratic *now)
{
    return next->value >= now->value - SLACK * fabs(now->value);
}

static tailor_item_counts gather_item(const tailor_joint *joint, size_t item)
{
    const tailor_layout *layout = &joint->layout;
    const tailor_answer *answers = layout->item_answers + layout->item_starts[item];
    size_t count = layout->item_starts[item + 1] - layout->item_starts[item];
    double *theta = scratch_row(joint, 0);
    double *right = scratch_row(joint, 1);
    double *wrong = scratch_row(joint, 2);
    for (size_t i = 0; i < count; i++) {
        theta[i] = joint->theta[answers[i].item];
        right[i] = answers[i].category;
        wrong[i] = layout->sizes[answers[i].item] - right[i];
    }
    for (size_t i = count; i < tailor_padded(count); i++)
        theta[i] = right[i] = wrong[i] = 0;
    return (tailor_item_counts){tailor_padded(count), theta, right, wrong};
}

/* Adds the log prior to the model, and returns it. */
static double add_priors(const tailor_joint *joint, const tailor_logistic *item,
                         tailor_quadratic *model)
{
    static const int PLACE[TAILOR_PARAMETERS] = {1, 0, 2, 3}; /* in item_step.h's order */
    tailor_item full = tailor_logistic_item(item);
    tailor_item_derivatives prior = {.size = TAILOR_PARAMETERS};
    double value =
        tailor_item_log_prior(&full, 1, tailor_family_parameters(joint->spec->family, &full, 1),
                              &joint->spec->priors, &prior);
    model->value += value;
    for (int row = 0; row < joint->free; row++) {
        model->gradient[row] += prior.gradient[PLACE[row]];
        for (int column = 0; column <= row; column++)
            model->information[row][column] +=
                prior.information[PLACE[row] * TAILOR_PARAMETERS + PLACE[column]];
    }
    return value;
}

static tailor_quadratic item_model(const tailor_joint *joint, const tailor_logistic *item,
                                   const tailor_item_counts *counts)
{
    tailor_quadratic model;
    joint->kernels->item(item, joint->free, counts, &model);
    add_priors(joint, item, &model);
    return model;
}

/* Takes a parameter out of the Newton step, if it is pressing against a bound. */
static void hold_at_bound(tailor_quadratic *model, int parameter, double value, double low,
                          double high)
{
    double gradient = model->gradient[parameter];
    if (!(value <= low && gradient < 0) && !(value >= high && gradient > 0))
        return;
    for (int other = 0; other < TAILOR_PARAMETERS; other++)
        model->information[parameter][other] = model->information[other][parameter] = 0;
    model->information[parameter][parameter] = 1;
    model->gradient[parameter] = 0;
}

static bool item_direction(const tailor_joint *joint, const tailor_logistic *item,
                           tailor_quadratic model, double *step)
{
    if (joint->free > TAILOR_SLOPE)
        hold_at_bound(&model, TAILOR_SLOPE, item->at[TAILOR_SLOPE], -TAILOR_JOINT_STEEPEST,
                      TAILOR_JOINT_STEEPEST);
    if (joint->free > TAILOR_LOWER)
        hold_at_bound(&model, TAILOR_LOWER, item->at[TAILOR_LOWER], 0, HIGHEST_LOWER);
    for (int i = 0; i < joint->free; i++)
        model.information[i][i] += 1e-9;
    double factor[TAILOR_PARAMETERS * TAILOR_PARAMETERS];
    if (!tailor_quadratic_newton(&model, joint->free, factor, step))
        return false;
    double longest = LONGEST_STEP;
    for (int i = 0; i < joint->free; i++)
        longest = fmax(longest, fabs(step[i]));
    for (int i = 0; i < joint->free; i++)
        step[i] *= LONGEST_STEP / longest;
    return true;
}

static double clamp(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

static void step_item(const tailor_joint *joint, size_t index)
{
    tailor_item_counts counts = gather_item(joint, index);
    tailor_logistic *item = &joint->items[index];
    tailor_quadratic *model = &joint->models[index];
    if (!is_estimated(joint, index)) {
        joint->kernels->item(item, 1, &counts, model);
        return;
    }
    *model = item_model(joint, item, &counts);
    double step[TAILOR_PARAMETERS] = {0};
    if (!item_direction(joint, item, *model, step))
        return;
    for (int halving = 0; halving < HALVINGS; halving++) {
        tailor_logistic next = *item;
        for (int i = 0; i < joint->free; i++)
            next.at[i] += ldexp(step[i], -halving);
        next.at[TAILOR_SLOPE] =
            clamp(next.at[TAILOR_SLOPE], -TAILOR_JOINT_STEEPEST, TAILOR_JOINT_STEEPEST);
        next.at[TAILOR_LOWER] = clamp(next.at[TAILOR_LOWER], 0, HIGHEST_LOWER);
        tailor_quadratic next_model = item_model(joint, &next, &counts);
        if (has_risen(&next_model, model)) {
            *item = next;
            *model = next_model;
            return;
        }
    }
}

void tailor_joint_step_items(const tailor_joint *joint)
{
#pragma omp parallel for schedule(dynamic) num_threads(joint->threads) if (is_large(joint))
    for (size_t item = 0; item < joint->result->count; item++)
        if (!joint->settled[item])
            step_item(joint, item);
}

double tailor_joint_log_likelihood(const tailor_joint *joint)
{
    double sum = 0;
    for (size_t item = 0; item < joint->result->count; item++) {
        tailor_quadratic unused = {0};
        sum += joint->models[item].value;
        if (is_estimated(joint, item))
            sum -= add_priors(joint, &joint->items[item], &unused);
    }
    return sum;
}

double tailor_joint_step_common_slope(const tailor_joint *joint)
{
    double gradient = 0;
    double information = 0;
    for (size_t item = 0; item < joint->result->count; item++) {
        if (!is_estimated(joint, item))
            continue;
        const tailor_quadratic *model = &joint->models[item];
        double centre = tailor_quadratic_centre(model);
        gradient += model->gradient[TAILOR_SLOPE] - centre * model->gradient[TAILOR_INTERCEPT];
        information += model->information[TAILOR_SLOPE][TAILOR_SLOPE] -
                       centre * model->information[TAILOR_SLOPE][TAILOR_INTERCEPT];
    }
    double step = clamp(gradient / (information + 1e-9), -LONGEST_STEP / 4, LONGEST_STEP / 4);
    for (size_t item = 0; item < joint->result->count; item++) {
        if (!is_estimated(joint, item))
            continue;
        joint->items[item].at[TAILOR_SLOPE] += step;
        joint->items[item].at[TAILOR_INTERCEPT] -=
            step * tailor_quadratic_centre(&joint->models[item]);
    }
    return information;
}

static tailor_ability_counts gather_group(const tailor_joint *joint, size_t group)
{
    const tailor_responses *groups = &joint->layout.groups;
    const tailor_answer *answers = groups->answers + groups->starts[group];
    size_t count = groups->starts[group + 1] - groups->starts[group];
    size_t padded = tailor_padded(count);
    double *rows = scratch_row(joint, 0);
    double *right = rows + TAILOR_PARAMETERS * padded;
    double *wrong = right + padded;
    for (size_t i = 0; i < padded; i++) {
        tailor_answer answer = answers[i < count ? i : 0];
        for (size_t row = 0; row < TAILOR_PARAMETERS; row++)
            rows[row * padded + i] = joint->items[answer.item].at[row];
        right[i] = i < count ? answer.category : 0;
        wrong[i] = i < count ? joint->layout.sizes[group] - right[i] : 0;
    }
    return (tailor_ability_counts){
        padded, {rows, rows + padded, rows + 2 * padded, rows + 3 * padded}, right, wrong};
}

static void step_ability(const tailor_joint *joint, size_t group)
{
    tailor_ability_counts counts = gather_group(joint, group);
    double limit = joint->theta_limit;
    double theta = joint->theta[group] = clamp(joint->theta[group], -limit, limit);
    tailor_quadratic now;
    tailor_quadratic next;
    joint->kernels->ability(theta, &counts, &now);
    double step =
        clamp(now.gradient[0] / (now.information[0][0] + 1e-300), -LONGEST_STEP, LONGEST_STEP);
    for (int halving = 0; halving < HALVINGS; halving++) {
        double proposal = clamp(theta + ldexp(step, -halving), -limit, limit);
        joint->kernels->ability(proposal, &counts, &next);
        if (has_risen(&next, &now)) {
            /* Under guessing, scoring can overshoot again and again: stop where the score is 0. */
            double before = now.gradient[0];
            double after = next.gradient[0];
            joint->theta[group] = before * after < 0
                                      ? theta + (proposal - theta) * before / (before - after)
                                      : proposal;
            return;
        }
    }
}

void tailor_joint_step_abilities(const tailor_joint *joint)
{
#pragma omp parallel for num_threads(joint->threads) if (is_large(joint))
    for (size_t group = 0; group < joint->layout.groups.people; group++)
        step_ability(joint, group);
}
