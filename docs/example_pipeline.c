/* From pilot answers to a tested design: example_pipeline RESPONSES
 * This is both C and C++, and prints the figures of these commands:
 *
 *     tailor calibrate RESPONSES --model 2pl --out bank.csv
 *     tailor tune bank.csv --estimator eap --max-items 12 --exposure sympson-hetter
 *         --max-exposure 0.3 --target-rmse 0.5 --examinees 2000 --save design.ini
 *     tailor simulate bank.csv --design design.ini
 */
#include <tailor/tailor.h>

#include <stdio.h>

static tailor_status calibrate(const char *path, tailor_questions **out, tailor_error *err)
{
    tailor_response_file *file = NULL;
    tailor_people people;
    tailor_status status = tailor_response_file_open(path, NULL, NULL, &file, err);
    if (status == TAILOR_OK)
        status = tailor_response_file_all(file, &people, err);
    if (status == TAILOR_OK) {
        tailor_calibration_data data = tailor_calibration_data_of(&people);
        tailor_calibration_settings settings = tailor_calibration_defaults(TAILOR_FAMILY_2PL);
        tailor_calibration_result *result;
        status = tailor_calibrate(&data, &settings, &result, err);
        if (status == TAILOR_OK && !result->fit->converged)
            status = tailor_fail(err, TAILOR_ERR_DATA, "the calibration did not converge");
        if (status == TAILOR_OK) {
            printf("log_likelihood %.4f\n", result->fit->log_likelihood);
            status = tailor_questions_from_calibration(&data, result, NULL, NULL, out, err);
        }
        tailor_calibration_result_free(result);
    }
    tailor_response_file_close(file);
    return status;
}

static tailor_status tune(const tailor_bank *bank, tailor_tuning **out, tailor_error *err)
{
    const char *options = "estimator = eap\nmax-items = 12\n"
                          "exposure = sympson-hetter\nmax-exposure = 0.3\n";
    tailor_settings *settings = tailor_settings_new();
    tailor_design *design = NULL;
    tailor_status status = tailor_design_file_parse("options", options, settings, err);
    if (status == TAILOR_OK)
        status = tailor_design_new(bank, settings, &design, err);
    if (status == TAILOR_OK) {
        tailor_simulees simulees = tailor_simulees_of(design, 2000, TAILOR_SIMULEES_SEED);
        tailor_goals goals = tailor_goals_none();
        goals.limit[TAILOR_GOAL_RMSE] = 0.5;
        status = tailor_tune(design, &simulees, &goals, NULL, out, err);
    }
    if (status == TAILOR_OK && !(*out)->recommended.met)
        status =
            tailor_fail(err, TAILOR_ERR_DATA, "the goal is out of reach: %s", (*out)->obstacle);
    tailor_design_free(design);
    tailor_settings_free(settings);
    return status;
}

static void print_rule(const tailor_tuned_rule *rule)
{
    tailor_rule_option options[TAILOR_RULE_OPTIONS];
    size_t count = tailor_tuned_rule_options(rule, options);
    printf("rule");
    for (size_t i = 0; i < count; i++)
        printf(" --%s %s", options[i].name, options[i].value);
    printf("\n");
}

static tailor_status simulate(const tailor_bank *bank, const tailor_settings *settings,
                              tailor_error *err)
{
    tailor_design *design = NULL;
    tailor_simulation *result = NULL;
    tailor_status status = tailor_design_new(bank, settings, &design, err);
    if (status == TAILOR_OK)
        status = tailor_simulate(design, NULL, NULL, NULL, &result, err);
    if (status == TAILOR_OK) {
        printf("mean_length %.6f\n", result->overall.length.value);
        printf("rmse %.6f\n", result->overall.rmse.value);
        printf("max_exposure %.6f\n", result->exposure.highest.value);
        printf("overlap %.6f\n", result->exposure.overlap.value);
        for (size_t i = 0; i < result->warning_count; i++)
            (void)fprintf(stderr, "%s\n", result->warnings[i]);
    }
    tailor_simulation_free(result);
    tailor_design_free(design);
    return status;
}

int main(int count, char **words)
{
    tailor_error err = {"the usage is: example_pipeline RESPONSES"};
    tailor_questions *questions = NULL;
    tailor_bank *bank = NULL;
    tailor_tuning *tuning = NULL;
    bool done = count == 2 && calibrate(words[1], &questions, &err) == TAILOR_OK &&
                tailor_questions_to_bank(questions, 0, &bank, &err) == TAILOR_OK &&
                tune(bank, &tuning, &err) == TAILOR_OK;
    if (done)
        print_rule(&tuning->recommended.rule);
    done = done && simulate(bank, tuning->recommended.settings, &err) == TAILOR_OK;
    if (!done)
        (void)fprintf(stderr, "%s\n", err.message);

    tailor_tuning_free(tuning);
    tailor_bank_free(bank);
    tailor_questions_free(questions);
    return !done;
}
