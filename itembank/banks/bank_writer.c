/* Writes a bank in Tailor's own form, or as catR and mirt load one. */
#include "itembank/banks/bank_file.h"

#include "itembank/banks/attributes.h"
#include "itembank/text/csv.h"
#include "itembank/text/words.h"

#include <math.h>

/* Which columns the bank needs. */
typedef struct {
    int dimensions, options;
    bool binary;
    int cumulative_steps, adjacent_steps; /* the most that a polytomous item of each form has */
    int nominal_steps;
    int most_steps; /* of the items that have difficulties, or in several dimensions of all */
    bool lower, upper, probit;
    bool uncertainty[TAILOR_UNCERTAINTIES];
    bool area, passage, enemies, text, key, reversed, pilot, kind, shuffle, coding, rating;
    bool match, passage_text, explanation, markdown;
    int feedback;
} extent;

/* The same code writes the header and the rows, so that they cannot disagree. */
typedef struct {
    GString *out;
    bool is_header;
    const char *blank; /* for a parameter that the item lacks */
} line;

/* Whether the question reads back as the same kind without a column that says so. */
static bool is_kind_evident(const tailor_question *question)
{
    bool lacks_key = question->option_count == 2 && !question->key &&
                     tailor_model_properties_of(question->item.model)->most_categories == 2 &&
                     !question->reversed;
    return question->kind == tailor_question_usual_kind(question) && !lacks_key;
}

static extent extent_of(const tailor_questions *questions, bool with_pilots)
{
    extent needs = {.dimensions = tailor_questions_dimensions(questions), .most_steps = 1};
    unsigned kinds = 0;
    bool bare_ratings = false;
    for (size_t i = 0; i < tailor_questions_count(questions); i++) {
        const tailor_question *question = tailor_questions_at(questions, i);
        const tailor_item *item = &question->item;
        if (question->pilot && !with_pilots)
            continue;
        needs.options = MAX(needs.options, question->option_count);
        needs.area |= question->labels.area != NULL;
        needs.passage |= question->labels.passage != NULL;
        needs.enemies |= question->labels.enemies != NULL;
        needs.text |= question->text != NULL;
        needs.key |= question->key || question->accepted;
        needs.reversed |= question->reversed;
        needs.pilot |= question->pilot;
        needs.shuffle |= question->shuffle != TAILOR_SHUFFLE_UNSTATED;
        needs.coding |= question->coding.known;
        needs.rating |= question->difficulty_rating > 0;
        needs.match |= question->match != TAILOR_MATCH_UNSTATED;
        needs.passage_text |= question->passage_text != NULL;
        needs.explanation |= question->explanation != NULL;
        needs.markdown |= question->markdown != 0;
        needs.feedback = MAX(needs.feedback, question->feedback_count);
        needs.kind |= !is_kind_evident(question);
        kinds |= 1U << question->kind;
        bare_ratings |= question->kind == TAILOR_KIND_RATING && question->option_count == 0;
        if (!tailor_question_has_parameters(question))
            continue;
        const tailor_model_properties *model = tailor_model_properties_of(item->model);
        int *steps = model->adjacent ? &needs.adjacent_steps : &needs.cumulative_steps;
        if (model->most_categories == 2)
            needs.binary = true;
        else
            *steps = MAX(*steps, item->categories - 1);
        if (model->unordered)
            needs.nominal_steps = MAX(needs.nominal_steps, item->categories - 1);
        if (!model->unordered || needs.dimensions > 1)
            needs.most_steps = MAX(needs.most_steps, item->categories - 1);
        needs.lower |= item->lower > 0;
        needs.upper |= item->upper < 1;
        needs.probit |= item->link == TAILOR_PROBIT;
        for (int part = 0; part < TAILOR_UNCERTAINTIES; part++)
            needs.uncertainty[part] |= item->uncertainty[part] != 0;
    }
    needs.kind |= bare_ratings && kinds != 1U << TAILOR_KIND_RATING;
    return needs;
}

static bool is_polytomous(const extent *needs)
{
    return needs->cumulative_steps > 0 || needs->adjacent_steps > 0;
}

enum { UNNUMBERED = -1 };

/* Starts a cell. In the header it writes the heading and returns false. */
static bool open_cell(const line *row, const char *heading, int number)
{
    g_string_append_c(row->out, ',');
    if (row->is_header)
        g_string_append(row->out, heading);
    if (row->is_header && number != UNNUMBERED)
        g_string_append_printf(row->out, "%d", number);
    return !row->is_header;
}

static void put_text(const line *row, bool wanted, const char *heading, const char *text)
{
    if (wanted && open_cell(row, heading, UNNUMBERED))
        tailor_csv_text(row->out, text);
}

static void put_number(const line *row, const char *heading, int number, bool present, double value)
{
    if (!open_cell(row, heading, number))
        return;
    if (present)
        tailor_csv_number(row->out, value);
    else
        g_string_append(row->out, row->blank);
}

/* The difficulty as it was published: dividing the intercept by the slope may miss it by a bit. */
static double difficulty_of(const tailor_item *item, int index)
{
    double quotient = tailor_item_threshold(item, index);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", quotient);
    double rounded;
    if (tailor_parse_number(text, strlen(text), &rounded) &&
        -item->slopes[0] * rounded == item->intercepts[index])
        return rounded;
    return quotient;
}

static void put_difficulties(const line *row, const char *heading, int count, bool numbered,
                             const tailor_item *item)
{
    for (int k = 0; k < count; k++) {
        bool present = k + 1 < item->categories;
        put_number(row, heading, numbered ? k + 1 : UNNUMBERED, present,
                   present ? difficulty_of(item, k) : 0);
    }
}

static bool is_nominal(const tailor_item *item)
{
    return tailor_model_properties_of(item->model)->unordered;
}

/* A category's score and intercept above those of the first, as mirt has them. */
static double score_of(const tailor_item *item, int category)
{
    double sum = 0;
    for (int k = 0; k < category && k + 1 < item->categories; k++)
        sum += is_nominal(item) ? item->scoring[k] : 1;
    return sum;
}

static double running_sum(const tailor_item *item, int category)
{
    double sum = 0;
    for (int k = 0; k < category; k++)
        sum += item->intercepts[k];
    return sum;
}

/* ak0 to ak<steps>, and d0. */
static void put_scores(const line *row, int steps, bool present, const tailor_item *item)
{
    for (int k = 0; steps > 0 && k <= steps; k++)
        put_number(row, "ak", k, present && k < item->categories, score_of(item, k));
    if (steps > 0)
        put_number(row, "d", 0, present, 0);
}

static void put_places(const line *row, const extent *needs, const tailor_item *item)
{
    bool several = needs->dimensions > 1, nominal = is_nominal(item);
    if (!several)
        put_difficulties(row, "b", needs->most_steps, is_polytomous(needs),
                         nominal ? &(tailor_item){0} : item);
    put_scores(row, needs->nominal_steps, nominal, item);
    for (int k = 1; k <= (several ? needs->most_steps : needs->nominal_steps); k++)
        put_number(row, "d", k, (several || nominal) && k < item->categories,
                   nominal ? running_sum(item, k) : item->intercepts[k - 1]);
}

static void put_parameters(const line *row, const extent *needs, const tailor_item *item)
{
    bool present = item->categories > 0;
    bool binary = present && tailor_model_properties_of(item->model)->asymptotes;
    bool several = needs->dimensions > 1;
    put_text(row, is_polytomous(needs), "model", present ? tailor_item_model_name(item) : NULL);
    put_text(row, needs->probit, "link", item->link == TAILOR_PROBIT ? "probit" : "logit");
    for (int m = 0; m < needs->dimensions; m++)
        put_number(row, "a", several ? m + 1 : UNNUMBERED, present, item->slopes[m]);
    put_places(row, needs, item);
    if (needs->lower || needs->upper)
        put_number(row, "c", UNNUMBERED, binary, item->lower);
    if (needs->upper)
        put_number(row, several ? "u" : "d", UNNUMBERED, binary, item->upper);
}

static void put_wording(const line *row, const extent *needs, const tailor_question *question)
{
    put_text(row, needs->area, "area", question->labels.area);
    put_text(row, needs->passage, "passage", question->labels.passage);
    put_text(row, needs->enemies, "enemies", question->labels.enemies);
    put_text(row, needs->pilot, "pilot", question->pilot ? "yes" : "no");
    put_text(row, needs->reversed, "reversed", question->reversed ? "yes" : "no");
    put_text(row, needs->text, "text", question->text);
    for (int i = 0; i < needs->options; i++)
        if (open_cell(row, "option", i + 1) && i < question->option_count)
            tailor_csv_text(row->out, question->options[i]);
    const char letter[] = {(char)('A' + question->key - 1), '\0'};
    put_text(row, needs->key, "key", question->key ? letter : question->accepted);
    put_text(row, needs->kind, "kind", tailor_question_kind_name(question->kind));
    static const char *const SHUFFLE[] = {[TAILOR_SHUFFLE_YES] = "yes", [TAILOR_SHUFFLE_NO] = "no"};
    put_text(row, needs->shuffle, "shuffle", SHUFFLE[question->shuffle]);
    if (needs->rating)
        put_number(row, "difficulty_rating", UNNUMBERED, question->difficulty_rating > 0,
                   question->difficulty_rating);
    if (needs->coding)
        put_number(row, "lowest_code", UNNUMBERED, question->coding.known, question->coding.lowest);
}

static void put_extras(const line *row, const extent *needs, const tailor_question *question)
{
    put_text(row, needs->match, "answer_match", tailor_match_names[question->match]);
    put_text(row, needs->passage_text, "passage_text", question->passage_text);
    put_text(row, needs->explanation, "explanation", question->explanation);
    for (int i = 0; i < needs->feedback; i++)
        if (open_cell(row, "feedback", i + 1) && i < question->feedback_count)
            tailor_csv_text(row->out, question->feedback[i]);
    if (!needs->markdown)
        return;
    g_autoptr(GString) parts = g_string_new(NULL);
    for (int part = 0; part < TAILOR_PARTS; part++)
        if (question->markdown & 1U << part)
            g_string_append_printf(parts, "%s%s", parts->len ? " " : "", tailor_part_names[part]);
    put_text(row, true, "markdown", parts->str);
}

static void put_uncertainty(const line *row, const extent *needs, const tailor_item *item)
{
    for (tailor_uncertainty part = 0; part < TAILOR_UNCERTAINTIES; part++)
        if (needs->uncertainty[part])
            put_number(row, tailor_uncertainty_name(part), UNNUMBERED,
                       tailor_item_is_uncertain(item), item->uncertainty[part]);
}

static void put_catr(const line *row, const extent *needs, const tailor_item *item)
{
    if (needs->nominal_steps > 0) {
        for (int k = 1; k <= needs->adjacent_steps; k++) {
            put_number(row, "alpha", k, k < item->categories, item->slopes[0] * score_of(item, k));
            put_number(row, "c", k, k < item->categories, running_sum(item, k));
        }
        return;
    }
    if (is_polytomous(needs)) {
        put_number(row, "alphaj", UNNUMBERED, true, item->slopes[0]);
        put_difficulties(row, needs->cumulative_steps > 0 ? "betaj" : "deltaj", needs->most_steps,
                         true, item);
        return;
    }
    put_number(row, "a", UNNUMBERED, true, item->slopes[0]);
    put_difficulties(row, "b", 1, false, item);
    put_number(row, "c", UNNUMBERED, true, item->lower);
    put_number(row, "d", UNNUMBERED, true, item->upper);
}

/* As coef(fit, simplify = TRUE)$items, which mirtCAT's generate.mirt_object takes. */
static void put_mirt(const line *row, const extent *needs, const tailor_item *item)
{
    bool binary = tailor_model_properties_of(item->model)->asymptotes;
    bool stepped = tailor_model_properties_of(item->model)->adjacent;
    for (int m = 0; m < needs->dimensions; m++)
        put_number(row, "a", m + 1, true, item->slopes[m]);
    if (needs->binary) {
        put_number(row, "d", UNNUMBERED, binary, item->intercepts[0]);
        put_number(row, "g", UNNUMBERED, binary, item->lower);
        put_number(row, "u", UNNUMBERED, binary, item->upper);
    }
    int steps = needs->adjacent_steps;
    put_scores(row, steps, stepped, item);
    for (int k = 0; k < MAX(steps, needs->cumulative_steps); k++)
        put_number(row, "d", k + 1, !binary && k + 1 < item->categories,
                   stepped ? running_sum(item, k + 1) : item->intercepts[k]);
}

static tailor_status check_form(const extent *needs, tailor_bank_form form, tailor_error *err)
{
    const char *lack = NULL;
    if (form != TAILOR_FORM_TAILOR && needs->probit)
        lack = "probit items";
    else if (form == TAILOR_FORM_CATR && needs->dimensions > 1)
        lack = "several dimensions";
    else if (form == TAILOR_FORM_CATR && needs->cumulative_steps > 0 && needs->adjacent_steps > 0)
        lack = needs->nominal_steps > 0 ? "graded and nominal items together"
                                        : "graded and partial credit items together";
    else if (form == TAILOR_FORM_CATR && is_polytomous(needs) && (needs->lower || needs->upper))
        lack = "asymptotes beside polytomous items";
    if (!lack)
        return TAILOR_OK;
    return tailor_fail(err, TAILOR_ERR_DATA, "a bank for %s cannot hold %s; choose another form",
                       form == TAILOR_FORM_CATR ? "catR" : "mirt", lack);
}

static void put_row(const line *row, const extent *needs, tailor_bank_form form,
                    const tailor_question *question, double scale)
{
    tailor_item item = {0};
    if (tailor_question_has_parameters(question))
        item = tailor_item_scaled(&question->item, scale != 0 ? scale : 1);
    if (!row->is_header)
        tailor_csv_text(row->out, question->labels.id);
    if (form == TAILOR_FORM_CATR) {
        put_catr(row, needs, &item);
    } else if (form == TAILOR_FORM_MIRT) {
        put_mirt(row, needs, &item);
    } else {
        put_parameters(row, needs, &item);
        put_wording(row, needs, question);
        put_extras(row, needs, question);
        put_uncertainty(row, needs, &item);
    }
}

/* In every row, so that it survives sorting and deleting rows in a spreadsheet. */
static void put_metric(const line *row, tailor_metric metric)
{
    if (metric.scale != 0)
        put_number(row, "scale_constant", UNNUMBERED, true, metric.scale);
    if (metric.sd == 0)
        return;
    put_number(row, "population_mean", UNNUMBERED, true, metric.mean);
    put_number(row, "population_sd", UNNUMBERED, true, metric.sd);
}

tailor_status tailor_questions_write(const tailor_questions *questions, tailor_bank_form form,
                                     double scale, GString *out, tailor_error *err)
{
    bool own = form == TAILOR_FORM_TAILOR;
    extent needs = extent_of(questions, own);
    tailor_status status = check_form(&needs, form, err);
    if (status != TAILOR_OK)
        return status;
    const char *correlation = own ? tailor_questions_correlation(questions) : NULL;
    g_autofree char *spaced = correlation ? g_strdelimit(g_strdup(correlation), ",", ' ') : NULL;

    tailor_metric metric = own ? tailor_questions_metric(questions) : (tailor_metric){0};
    line row = {.out = out, .is_header = true, .blank = own ? "" : "NA"};
    g_string_append(out, own ? "id" : "\"\"");
    put_row(&row, &needs, form, &(tailor_question){0}, scale);
    put_text(&row, spaced != NULL, "trait_correlation", NULL);
    put_metric(&row, metric);
    g_autoptr(tailor_attribute_writer) attributes =
        own ? tailor_attribute_writer_new(questions) : NULL;
    if (attributes)
        tailor_attribute_writer_header(attributes, out);
    g_string_append_c(out, '\n');
    row.is_header = false;
    for (size_t i = 0; i < tailor_questions_count(questions); i++) {
        const tailor_question *question = tailor_questions_at(questions, i);
        if (question->pilot && !own)
            continue;
        put_row(&row, &needs, form, question, scale);
        put_text(&row, spaced != NULL, "trait_correlation", i == 0 ? spaced : NULL);
        put_metric(&row, metric);
        if (attributes)
            tailor_attribute_writer_row(attributes, question->labels.attributes, out);
        g_string_append_c(out, '\n');
    }
    return TAILOR_OK;
}
