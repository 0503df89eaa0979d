#include "itembank/exam/records.h"
#include "itembank/questions/markdown.h"
#include "itembank/questions/option_set.h"
#include "tailor/attributes.h"
#include "ui/cli/setup.h"
#include "ui/commands/exam/storing.h"
#include "ui/report/text.h"
#include "ui/screens/wording.h"

enum { EXCERPT_WIDTH = 30 };

static const ui_option OPTIONS[] = {
    {"item", UI_TEXT, "ID",
     .help = "show this item in full, with its key and its earlier versions"},
    {0},
};

/* Which columns have anything to say. */
typedef struct {
    bool area, lower, upper, text;
    bool kind; /* where no wording shows it */
} filled_columns;

static void note_filled(filled_columns *filled, const tailor_question *question)
{
    bool known = tailor_question_has_parameters(question);
    filled->area |= question->labels.area != NULL;
    filled->lower |= known && question->item.lower > 0;
    filled->upper |= known && question->item.upper < 1;
    filled->kind |= !question->text && question->item.categories > 2;
    filled->text |= question->text != NULL;
}

static const char *model_of(const tailor_question *question)
{
    return tailor_question_has_parameters(question) ? tailor_item_model_name(&question->item)
                                                    : NULL;
}

/* Difficulties where there is one trait, and otherwise intercepts. */
static ui_value locations(const tailor_question *question, int dimensions, double *numbers)
{
    if (!tailor_question_has_parameters(question))
        return ui_missing();
    const tailor_item *item = &question->item;
    int count = dimensions == 1 && tailor_question_is_nominal(question) ? 1 : item->categories - 1;
    for (int k = 0; k < count; k++)
        numbers[k] = dimensions > 1 ? item->intercepts[k] : tailor_item_threshold(item, k);
    return ui_numbers(numbers, (size_t)count, 2);
}

static void add_parameter_columns(ui_table *table, int dimensions, filled_columns filled)
{
    ui_table_column(table, "model", "Model");
    ui_table_column(table, "slopes", "a");
    ui_table_column(table, dimensions > 1 ? "intercepts" : "difficulties",
                    dimensions > 1 ? "d" : "b");
    ui_table_column(table, "lower", filled.lower ? "c" : NULL);
    ui_table_column(table, "upper", filled.upper ? "Upper" : NULL);
    ui_table_column(table, "pilot", NULL);
}

static void add_parameters(ui_table *table, const tailor_question *question, int dimensions)
{
    const tailor_item *item = &question->item;
    bool known = tailor_question_has_parameters(question);
    double numbers[TAILOR_MAX_CATEGORIES];
    ui_table_add(table, ui_text(question->pilot ? "pilot" : model_of(question)));
    ui_table_add(table, known ? ui_numbers(item->slopes, (size_t)dimensions, 2) : ui_missing());
    ui_table_add(table, locations(question, dimensions, numbers));
    ui_table_add(table, known ? ui_number(item->lower, 2) : ui_missing());
    ui_table_add(table, known ? ui_number(item->upper, 2) : ui_missing());
    ui_table_add(table, ui_boolean(question->pilot));
}

/* uses is NULL unless the bank is an exam file's. */
static void list_items(ui_report *report, const tailor_questions *questions, const GArray *uses,
                       int64_t sessions)
{
    int dimensions = tailor_questions_dimensions(questions);
    filled_columns filled = {0};
    for (size_t i = 0; i < tailor_questions_count(questions); i++)
        note_filled(&filled, tailor_questions_at(questions, i));
    ui_table *table = ui_report_table(report, "items", NULL);
    ui_table_set_main(table);
    ui_table_column(table, "id", "Item");
    ui_table_column(table, "area", filled.area ? "Area" : NULL);
    add_parameter_columns(table, dimensions, filled);
    if (uses) {
        ui_table_column(table, "version", "Version");
        ui_table_column(table, "shown", NULL);
        ui_table_column(table, "exposure", sessions ? "Exposure" : NULL);
    }
    ui_table_column(table, "kind", filled.kind ? "Kind" : NULL);
    ui_table_column(table, "text", NULL);
    ui_table_column(table, NULL, filled.text ? "Text" : NULL);
    for (size_t i = 0; i < tailor_questions_count(questions); i++) {
        const tailor_question *question = tailor_questions_at(questions, i);
        ui_table_add(table, ui_text(question->labels.id));
        ui_table_add(table, ui_text(question->labels.area));
        add_parameters(table, question, dimensions);
        if (uses) {
            tailor_item_use use =
                i < uses->len ? g_array_index(uses, tailor_item_use, i) : (tailor_item_use){0};
            ui_table_add(table, ui_integer(use.version));
            ui_table_add(table, ui_integer(use.shown));
            ui_table_add(table, sessions ? ui_percent((double)use.shown / (double)sessions, 1)
                                         : ui_missing());
        }
        ui_table_add(table, ui_text(tailor_question_kind_name(question->kind)));
        g_autofree char *excerpt = ui_text_fit(question->text, EXCERPT_WIDTH);
        ui_table_add(table, ui_text(question->text));
        ui_table_add(table, ui_text(excerpt));
    }
}

static void describe_attributes(ui_report *report, const char *attributes)
{
    g_autoptr(GString) list = g_string_new(NULL);
    g_autofree char *store = g_strdup(attributes);
    char *cursor = store;
    for (tailor_attribute entry; tailor_attributes_next(&cursor, &entry);)
        if (*entry.value)
            g_string_append_printf(list, "%s%s = %s", list->len ? "; " : "", entry.name,
                                   entry.value);
    if (list->len > 0)
        ui_report_field(report, "attributes", "Attributes", ui_text(list->str));
}

static void describe_wording(ui_report *report, const tailor_question *question)
{
    static const char *const SHUFFLE[] = {[TAILOR_SHUFFLE_YES] = "yes", [TAILOR_SHUFFLE_NO] = "no"};
    unsigned markdown = question->markdown;
    g_autofree char *text = tailor_wording_lines(question->text, markdown & TAILOR_PART_TEXT, NULL);
    g_autofree char *passage =
        tailor_wording_lines(question->passage_text, markdown & TAILOR_PART_PASSAGE, NULL);
    g_autofree char *explanation =
        tailor_wording_lines(question->explanation, markdown & TAILOR_PART_EXPLANATION, NULL);
    const struct {
        const char *key, *label, *text;
    } fields[] = {{"kind", "Kind", tailor_question_kind_name(question->kind)},
                  {"shuffle", "Shuffled", SHUFFLE[question->shuffle]},
                  {"area", "Area", question->labels.area},
                  {"passage", "Passage", question->labels.passage},
                  {"enemies", "Enemies", question->labels.enemies},
                  {"accepted", "Accepted answers", question->accepted},
                  {"answer_match", "Compared by",
                   question->match ? tailor_match_names[question->match] : NULL},
                  {"explanation", "Explanation", explanation}};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (fields[i].text)
            ui_report_field(report, fields[i].key, fields[i].label, ui_text(fields[i].text));
    describe_attributes(report, question->labels.attributes);
    ui_report_field(report, "text", NULL, ui_text(text));
    if (passage) {
        ui_report_field(report, "passage_text", NULL, ui_text(passage));
        ui_report_note(report, "%s", passage);
    }
    if (text)
        ui_report_note(report, "%s", text);
    if (question->option_count == 0)
        return;
    ui_table *table = ui_report_table(report, "options", NULL);
    ui_table_column(table, "option", "Option");
    ui_table_column(table, "category", "Earns");
    ui_table_column(table, "text", "Text");
    for (int option = 1; option <= question->option_count; option++) {
        ui_table_add(table, ui_integer(option));
        bool applies = tailor_question_right_options(question) & tailor_option_bit(option);
        ui_table_add(table, ui_integer(tailor_question_is_multiple(question)
                                           ? applies
                                           : tailor_question_score(question, option, NULL)));
        g_autofree char *lines = tailor_wording_lines(question->options[option - 1],
                                                      markdown & TAILOR_PART_OPTIONS, NULL);
        ui_table_add(table, ui_text(lines));
    }
}

static void describe_version(ui_report *report, const tailor_question *question, int dimensions,
                             guint number)
{
    g_autofree char *title = g_strdup_printf("%s, version %u", question->labels.id, number);
    ui_report_element(report, "versions", title);
    ui_report_field(report, "id", NULL, ui_text(question->labels.id));
    ui_report_field(report, "version", NULL, ui_integer(number));
    describe_wording(report, question);
    ui_table *table = ui_report_table(report, "parameters", NULL);
    filled_columns filled = {0};
    note_filled(&filled, question);
    add_parameter_columns(table, dimensions, filled);
    add_parameters(table, question, dimensions);
}

static tailor_status show_item(ui_report *report, const ui_setup *setup, tailor_exam *exam,
                               const char *id, tailor_error *err)
{
    g_autoptr(GPtrArray) versions = g_ptr_array_new();
    tailor_item_id index = tailor_questions_find(setup->questions, id);
    tailor_status status = exam ? tailor_exam_item_versions(exam, id, versions, err) : TAILOR_OK;
    if (!exam && index != TAILOR_NO_ITEM)
        g_ptr_array_add(versions, (gpointer)tailor_questions_at(setup->questions, index));
    if (status == TAILOR_OK && versions->len == 0)
        return tailor_fail(err, TAILOR_ERR_DATA, "%s has no item '%s'; leave out --item for a list",
                           setup->path, id);
    if (index == TAILOR_NO_ITEM)
        ui_report_warning(report, "Item %s is retired.", id);
    for (guint i = 0; i < versions->len; i++)
        describe_version(report, versions->pdata[i], tailor_questions_dimensions(setup->questions),
                         i + 1);
    return status;
}

static tailor_status show_bank(ui_report *report, const ui_setup *setup, tailor_exam *exam,
                               tailor_error *err)
{
    g_autoptr(GArray) uses = exam ? g_array_new(FALSE, FALSE, sizeof(tailor_item_use)) : NULL;
    int64_t sessions = 0;
    tailor_status status = exam ? tailor_exam_item_use(exam, uses, &sessions, err) : TAILOR_OK;
    size_t pilots =
        tailor_questions_count(setup->questions) - tailor_questions_bank_size(setup->questions);
    ui_report_field(report, "pilots", pilots ? "Pilot items" : NULL, ui_count(pilots));
    if (exam)
        ui_report_field(report, "sessions", "Sessions", ui_integer(sessions));
    list_items(report, setup->questions, uses, sessions);
    return status;
}

static tailor_status run(const ui_arguments *arguments, tailor_error *err)
{
    ui_setup setup;
    tailor_exam *exam = NULL;
    tailor_status status = ui_setup_load(arguments, ui_operand(arguments, 0), &setup, err);
    if (status == TAILOR_OK && setup.from_exam)
        status = tailor_exam_open(setup.path, TAILOR_EXAM_READ, &exam, err);
    ui_report *report = ui_report_new("Item bank");
    const char *id = ui_get_text(arguments, "item");
    if (status == TAILOR_OK) {
        ui_setup_describe(&setup, report);
        status =
            id ? show_item(report, &setup, exam, id, err) : show_bank(report, &setup, exam, err);
    }
    if (status == TAILOR_OK)
        ui_report_print(report, arguments);
    else
        ui_report_free(report);
    tailor_exam_close(exam);
    ui_setup_close(&setup);
    return status;
}

const ui_command command_bank_show = {
    .name = "bank show",
    .topic = UI_TOPIC_BANKS,
    .operands = "BANK",
    .summary = "list a bank's items, or show one in full",
    .description =
        "Lists each item with its parameters as Tailor has read them. For an exam file it adds "
        "the item's version and the share of all sessions that have seen it.",
    .examples = (const ui_example[]){{"tailor bank show exam.db", "list the items"},
                                     {"tailor bank show exam.db --item q17",
                                      "one item, version by version"},
                                     {0}},
    .options = OPTIONS,
    .shared = UI_FORMAT | UI_READS_BANK | UI_SCALE,
    .run = run,
};
