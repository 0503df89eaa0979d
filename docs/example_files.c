/* Scores a file of answers as "tailor score" does: example_files BANK RESPONSES DESIGN
 * This is both C and C++. */
#include <tailor/tailor.h>

#include <stdio.h>

static void print_scores(const tailor_people *people, const tailor_scores *scores)
{
    printf("id,theta,se\n");
    for (size_t person = 0; person < scores->people; person++) {
        size_t first_trait = person * (size_t)scores->dimensions;
        if (people->ids)
            printf("%s", people->ids[person]);
        else
            printf("%zu", person + 1);
        printf(",%.7f,%.7f\n", scores->theta[first_trait], scores->se[first_trait]);
    }
}

int main(int count, char **words)
{
    tailor_error err = {"the usage is: example_files BANK RESPONSES DESIGN"};
    tailor_settings *settings = tailor_settings_new();
    tailor_questions *questions = NULL;
    tailor_bank *bank = NULL;
    tailor_design *design = NULL;
    tailor_response_file *file = NULL;
    tailor_people people;
    tailor_scores *scores = NULL;

    const char *const *paths = (const char *const *)words + 1;
    bool done = count == 4 &&
                tailor_questions_read(paths, 1, NULL, &questions, &err) == TAILOR_OK &&
                tailor_settings_from_questions(settings, questions, &err) == TAILOR_OK &&
                tailor_design_file_read(paths[2], NULL, settings, &err) == TAILOR_OK;
    tailor_settings_keep_scoring(settings);
    done = done && tailor_questions_to_bank(questions, 0, &bank, &err) == TAILOR_OK &&
           tailor_design_new(bank, settings, &design, &err) == TAILOR_OK &&
           tailor_response_file_open(paths[1], questions, NULL, &file, &err) == TAILOR_OK &&
           tailor_response_file_all(file, &people, &err) == TAILOR_OK &&
           tailor_score_all(design, &people.responses, NULL, &scores, &err) == TAILOR_OK;
    if (done)
        print_scores(&people, scores);
    else
        (void)fprintf(stderr, "%s\n", err.message);

    tailor_scores_free(scores);
    tailor_response_file_close(file);
    tailor_design_free(design);
    tailor_bank_free(bank);
    tailor_questions_free(questions);
    tailor_settings_free(settings);
    return !done;
}
