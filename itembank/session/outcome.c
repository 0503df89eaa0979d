#include "itembank/session/outcome.h"

#include "itembank/exam/versions.h"
#include "tailor/person.h"
#include "tailor/test.h"

#include <math.h>

static const double Z_95 = 1.959963984540054;
static const double TOLERANCE = 1e-6;

tailor_outcome exam_outcome_make(const tailor_bank *bank, const tailor_answer *answers,
                                 size_t count, tailor_estimate estimate,
                                 const tailor_profile *profile, int decision)
{
    tailor_outcome outcome = {.theta = estimate.theta,
                              .se = estimate.se,
                              .flag = tailor_flag_name(estimate.flag),
                              .decision = decision,
                              .dimensions = tailor_bank_dimensions(bank),
                              .traits = {estimate.theta},
                              .trait_errors = {estimate.se}};
    for (size_t i = 0; i < count; i++)
        outcome.length += answers[i].category != TAILOR_UNSCORED;
    for (int i = 0; outcome.dimensions > 1 && i < outcome.dimensions; i++) {
        outcome.traits[i] = profile->theta[i];
        outcome.trait_errors[i] = tailor_profile_se(profile, i);
    }
    outcome.fit = tailor_person_fit(bank, answers, count, outcome.traits);
    return outcome;
}

tailor_outcome exam_outcome_none(void)
{
    return (tailor_outcome){
        .theta = NAN, .se = NAN, .flag = "", .decision = TAILOR_NO_DECISION, .fit = NAN};
}

void exam_outcome_mark_too_short(tailor_outcome *outcome)
{
    outcome->flag = EXAM_TOO_SHORT;
    outcome->decision = MIN(outcome->decision, 0);
}

bool exam_same_number(double one, double other)
{
    return one == other || fabs(one - other) <= TOLERANCE * fmax(1, fmin(fabs(one), fabs(other))) ||
           (isnan(one) && isnan(other));
}

bool exam_outcome_equal(const tailor_outcome *one, const tailor_outcome *other)
{
    if (one->dimensions != other->dimensions)
        return false;
    for (int i = 0; i < one->dimensions; i++)
        if (!exam_same_number(one->traits[i], other->traits[i]) ||
            !exam_same_number(one->trait_errors[i], other->trait_errors[i]))
            return false;
    return exam_same_number(one->theta, other->theta) && exam_same_number(one->se, other->se) &&
           one->length == other->length && one->decision == other->decision &&
           g_strcmp0(one->flag, other->flag) == 0;
}

void exam_outcome_add(tailor_exam *exam, int64_t session, int number, const char *reason,
                      const tailor_outcome *outcome)
{
    int count = outcome->dimensions;
    g_autofree char *traits = count > 1 ? db_numbers_text(outcome->traits, count) : NULL;
    g_autofree char *errors = count > 1 ? db_numbers_text(outcome->trait_errors, count) : NULL;
    db_run(exam,
           "INSERT INTO scores (session, number, scored_at, reason, theta, se, length, flag,"
           " decision, fit, traits, trait_errors) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           db_int(session), db_int(number), db_int(exam_now()), db_text(reason),
           db_real(outcome->theta), db_real(outcome->se), db_int(outcome->length),
           db_text(outcome->flag), db_int_unless(outcome->decision, TAILOR_NO_DECISION),
           db_real(outcome->fit), db_text(traits), db_text(errors));
}

bool exam_outcome_get(tailor_exam *exam, int64_t session, int number, tailor_outcome *out)
{
    *out = exam_outcome_none();
    sqlite3_stmt *row =
        db_query(exam,
                 "SELECT theta, se, length, ifnull(flag, ''), decision, fit, traits,"
                 " trait_errors FROM scores WHERE session = ? AND number = ?",
                 db_int(session), db_int(number));
    if (!db_row(exam, row))
        return false;
    out->theta = out->traits[0] = db_column_real(row, 0);
    out->se = out->trait_errors[0] = db_column_real(row, 1);
    out->length = sqlite3_column_int(row, 2);
    out->flag = db_column_kept(exam, row, 3);
    out->decision = db_column_int_or(row, 4, TAILOR_NO_DECISION);
    out->fit = db_column_real(row, 5);
    int traits = db_column_numbers(row, 6, out->traits, TAILOR_MAX_DIMENSIONS);
    db_column_numbers(row, 7, out->trait_errors, TAILOR_MAX_DIMENSIONS);
    out->dimensions = MAX(traits, 1);
    return true;
}

int exam_outcome_latest(tailor_exam *exam, int64_t session)
{
    return (int)db_integer(exam, "SELECT max(number) FROM scores WHERE session = ?",
                           db_int(session));
}

const char *tailor_ending_description(const char *stop_reason)
{
    for (tailor_stop reason = TAILOR_STOP_SE; reason < TAILOR_STOP_COUNT; reason++)
        if (g_strcmp0(stop_reason, tailor_stop_name(reason)) == 0)
            return tailor_stop_description(reason);
    return "an administrator ended the test";
}

tailor_scaled tailor_scaled_score(const tailor_settings *settings, double theta, double se)
{
    double mean = settings ? tailor_settings_number(settings, "score-mean") : 0;
    double unit = settings ? tailor_settings_number(settings, "score-sd") : 1;
    double score = mean + unit * theta, margin = Z_95 * unit * se;
    return (tailor_scaled){score, score - margin, score + margin};
}

const char *tailor_scale_name(const tailor_settings *settings)
{
    if (tailor_settings_is_set(settings, "score-name"))
        return tailor_settings_text(settings, "score-name");
    bool usual = tailor_settings_number(settings, "score-mean") == 50 &&
                 tailor_settings_number(settings, "score-sd") == 10;
    return usual ? "T-score" : "Score";
}

int tailor_scale_decimals(const tailor_settings *settings)
{
    return (int)fmax(0, 2 - floor(log10(tailor_settings_number(settings, "score-sd"))));
}

char *tailor_decision_text(const tailor_settings *settings, int decision)
{
    if (decision == TAILOR_NO_DECISION)
        return NULL;
    if (strchr(tailor_settings_text(settings, "cut"), ','))
        return g_strdup_printf("level %d", decision);
    return g_strdup(decision > 0 ? "pass" : "fail");
}
