#include "sims/synthetic/pilot.h"

void sim_pilot_answers(const tailor_bank *bank, const tailor_simulees *population, size_t examinee,
                       size_t length, int *categories)
{
    double theta[TAILOR_MAX_DIMENSIONS];
    sim_population_abilities(population, examinee, 1, theta);
    tailor_stream form =
        tailor_stream_for(population->seed, (uint32_t)examinee, TAILOR_RANDOM_PILOT);
    tailor_stream answer_stream =
        tailor_stream_for(population->seed, (uint32_t)examinee, TAILOR_RANDOM_ANSWER);
    size_t size = tailor_bank_size(bank);
    for (tailor_item_id i = 0; i < size; i++) {
        /* Taking each with probability wanted / left makes every form equally likely. */
        size_t left = size - i;
        categories[i] = TAILOR_UNSCORED;
        if (length < left && tailor_random_uniform(form, i) * (double)left >= (double)length)
            continue;
        length--;
        const tailor_item *item = tailor_bank_item(bank, i);
        double eta = tailor_item_predictor(item, (int)population->traits, theta);
        categories[i] = tailor_item_draw(item, eta, tailor_random_uniform(answer_stream, i));
    }
}
