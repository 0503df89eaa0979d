/* QTI 1.2, as Canvas and others export it. It has no key: an item lists conditions, and what each
 * adds to the score. So every option is marked in turn, and the best is the right one. */
#include "itembank/questions/formats/elements.h"
#include "itembank/questions/formats/imported.h"
#include "itembank/questions/markdown.h"
#include "itembank/text/words.h"

#include <math.h>

#define RESPONSES "response_lid|response_str|response_num|response_xy|response_grp"
#define MEDIA "matimage|mataudio|matvideo|matapplet|matapplication|matref|material_ref"

/* Marking takes time in proportion to the options, times the conditions, times the feedback. */
enum { MOST_PARTS = 200 };

static char *metadata(const xmlNode *owner, const char *label)
{
    const xmlNode *holder = tailor_element_child(owner, "itemmetadata|qtimetadata");
    TAILOR_EACH_DESCENDANT (field, holder, "qtimetadatafield") {
        g_autofree char *name = tailor_element_text(tailor_element_child(field, "fieldlabel"));
        if (strcmp(name, label) == 0)
            return tailor_element_text(tailor_element_child(field, "fieldentry"));
    }
    return NULL;
}

static bool is_within(const xmlNode *node, const xmlNode *root, const char *names)
{
    for (node = node->parent; node != root; node = node->parent)
        if (tailor_element_is(node, names))
            return true;
    return false;
}

/* The material within an element, but not that of its options. */
static char *material_of(const xmlNode *root, char **unshowable)
{
    GString *markdown = g_string_new(NULL);
    TAILOR_EACH_DESCENDANT (part, root, "mattext|matemtext|mat_formattedtext|" MEDIA) {
        if (is_within(part, root, "response_label|altmaterial"))
            continue;
        if (tailor_element_is(part, MEDIA) && !*unshowable)
            *unshowable = g_strdup("a picture or other embedded content");
        g_autofree char *text = tailor_element_text(part);
        bool is_html = tailor_element_says(part, "texttype", "text/html|text/xhtml|html") ||
                       tailor_element_is(part, "mat_formattedtext");
        g_autofree char *piece =
            tailor_element_child(part, NULL)
                ? tailor_html_convert(part, unshowable)
                : tailor_markup_convert(text, is_html ? TAILOR_MARKUP_HTML : TAILOR_MARKUP_PLAIN,
                                        unshowable);
        if (*piece)
            g_string_append_printf(markdown,
                                   tailor_element_is(part, "matemtext") ? "%s<b>%s</b>" : "%s%s",
                                   markdown->len ? "\n\n" : "", piece);
    }
    return g_string_free(markdown, false);
}

static void read_feedback(tailor_imported *question, const xmlNode *condition, char **into)
{
    const xmlNode *item = condition->parent->parent;
    TAILOR_EACH_CHILD (link, condition, "displayfeedback") {
        const xmlNode *feedback = tailor_element_child(item, "itemfeedback");
        while (feedback && strcmp(tailor_element_attribute(feedback, "ident"),
                                  tailor_element_attribute(link, "linkrefid")) != 0)
            feedback = tailor_element_next(feedback, "itemfeedback");
        char *unshowable = NULL;
        char *markdown = material_of(feedback, &unshowable);
        tailor_imported_add_feedback(question, into, markdown, unshowable);
    }
}

static double apply(tailor_imported *question, const xmlNode *condition, double score)
{
    const xmlNode *change = tailor_element_child(condition, "setvar");
    g_autofree char *text = tailor_element_text(change);
    double value = g_str_has_suffix(text, ".max") ? TAILOR_FULL_CREDIT : 0;
    if (!change)
        return score;
    if ((value == 0 && !tailor_parse_number(text, strlen(text), &value)) ||
        tailor_element_says(change, "action", "multiply|divide"))
        tailor_imported_refuse(question, "a way of scoring that Tailor does not know");
    return tailor_element_says(change, "action", "add")        ? score + value
           : tailor_element_says(change, "action", "subtract") ? score - value
                                                               : value;
}

/* Feedback for every answer, which comes before any marking. */
static bool is_general(const xmlNode *condition)
{
    return tailor_element_child(tailor_element_child(condition, "conditionvar"), "other") &&
           tailor_element_says(condition, "continue", "yes") &&
           !tailor_element_child(condition, "setvar") &&
           tailor_element_next(condition, "respcondition");
}

/* NOLINTNEXTLINE(misc-no-recursion): the tree's depth is limited */
static bool holds(tailor_imported *question, const xmlNode *test, const char *choice)
{
    if (tailor_element_is(test, "varequal")) {
        g_autofree char *wanted = tailor_element_text(test);
        return strcmp(wanted, choice) == 0;
    }
    if (tailor_element_is(test, "other|unanswered"))
        return tailor_element_is(test, "other");
    if (!tailor_element_is(test, "conditionvar|and|or|not"))
        tailor_imported_refuse(question, "a way of scoring that Tailor does not know");
    bool all = true, any = false;
    TAILOR_EACH_CHILD (part, test, NULL) {
        bool is_true = holds(question, part, choice);
        all &= is_true;
        any |= is_true;
    }
    return tailor_element_is(test, "or") ? any : tailor_element_is(test, "not") ? !all : all;
}

/* Whether the test needs this option to be chosen. */
/* NOLINTNEXTLINE(misc-no-recursion): the tree's depth is limited */
static bool asks_for(tailor_imported *question, const xmlNode *test, const char *choice)
{
    if (tailor_element_is(test, "varequal"))
        return holds(question, test, choice);
    if (tailor_element_is(test, "not"))
        return false;
    if (!tailor_element_is(test, "conditionvar|and"))
        tailor_imported_refuse(question, "a way of scoring that Tailor does not know");
    bool any = false;
    TAILOR_EACH_CHILD (part, test, NULL)
        any |= asks_for(question, part, choice);
    return any;
}

/* An option applies if a condition that earns credit asks for it. */
static void mark_among_several(tailor_imported *question, tailor_imported_answer *answer,
                               const char *choice, const xmlNode *marking)
{
    TAILOR_EACH_CHILD (condition, marking, "respcondition") {
        const xmlNode *test = tailor_element_child(condition, "conditionvar");
        const xmlNode *only = tailor_element_child(test, "varequal");
        if (apply(question, condition, 0) > 0 && asks_for(question, test, choice))
            answer->credit = TAILOR_FULL_CREDIT;
        if (only && !tailor_element_next(only, NULL) && holds(question, only, choice))
            read_feedback(question, condition, &answer->feedback);
    }
}

static void read_option(tailor_imported *question, const xmlNode *label, const xmlNode *marking)
{
    tailor_imported_answer *answer =
        tailor_imported_add_answer(question, material_of(label, &question->unsupported), 0);
    question->keeps_order |= tailor_element_says(label, "rshuffle", "no");
    if (question->multiple) {
        mark_among_several(question, answer, tailor_element_attribute(label, "ident"), marking);
        return;
    }
    TAILOR_EACH_CHILD (condition, marking, "respcondition") {
        if (is_general(condition) ||
            !holds(question, tailor_element_child(condition, "conditionvar"),
                   tailor_element_attribute(label, "ident")))
            continue;
        answer->credit = apply(question, condition, answer->credit);
        read_feedback(question, condition, &answer->feedback);
        if (!tailor_element_says(condition, "continue", "yes"))
            break;
    }
}

static bool number_of(const xmlNode *element, double *out)
{
    g_autofree char *text = tailor_element_text(element);
    return tailor_typed_number(text, out);
}

/* An open end of a range is a wrong answer that comes before it. */
static bool read_range(tailor_imported *question, const xmlNode *test, double credit)
{
    const xmlNode *ends[] = {tailor_element_child(test, "vargte|vargt"),
                             tailor_element_child(test, "varlte|varlt")};
    double low, high;
    if (!number_of(ends[0], &low) || !number_of(ends[1], &high))
        return false;
    question->kind = TAILOR_IMPORTED_NUMERIC;
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        if (tailor_element_is(ends[i], "vargt|varlt"))
            tailor_imported_add_answer(question, tailor_element_text(ends[i]), 0);
    tailor_imported_add_range(question, low, high, credit);
    return true;
}

/* Canvas lists a short answer's spellings side by side, and means any of them. */
/* NOLINTNEXTLINE(misc-no-recursion): the tree's depth is limited */
static void read_typed(tailor_imported *question, const xmlNode *test, double credit)
{
    if (tailor_element_is(test, "varequal")) {
        g_autofree char *text = tailor_element_text(test);
        question->case_sensitive |= tailor_element_says(test, "case", "yes");
        tailor_imported_add_answer(question, tailor_imported_literal(text), credit);
    } else if (tailor_element_is(test, "conditionvar|and") && read_range(question, test, credit)) {
        return;
    } else if (tailor_element_is(test, "conditionvar|or")) {
        TAILOR_EACH_CHILD (part, test, NULL)
            read_typed(question, part, credit);
    } else if (tailor_element_is(test, "other")) {
        tailor_imported_add_answer(question, g_strdup("*"), credit);
    } else {
        tailor_imported_refuse(question, "a way of scoring that Tailor does not know");
    }
}

static void read_typed_answers(tailor_imported *question, const xmlNode *marking)
{
    TAILOR_EACH_CHILD (condition, marking, "respcondition") {
        bool only_comments = tailor_element_says(condition, "continue", "yes") &&
                             !tailor_element_child(condition, "setvar");
        if (only_comments) {
            question->lost_feedback |= !is_general(condition);
            continue;
        }
        guint first = question->answers->len;
        read_typed(question, tailor_element_child(condition, "conditionvar"),
                   apply(question, condition, 0));
        for (guint i = first; i < MIN(question->answers->len, TAILOR_MAX_OPTIONS); i++)
            read_feedback(question, condition,
                          &g_array_index(question->answers, tailor_imported_answer, i).feedback);
    }
}

static void scale_credits(tailor_imported *question)
{
    double best = 0;
    for (guint i = 0; i < question->answers->len; i++)
        best = fmax(best, g_array_index(question->answers, tailor_imported_answer, i).credit);
    for (guint i = 0; i < question->answers->len && best > 0; i++)
        g_array_index(question->answers, tailor_imported_answer, i).credit *=
            TAILOR_FULL_CREDIT / best;
}

static void check_type(tailor_imported *question, const xmlNode *item, const xmlNode *response)
{
    g_autofree char *type = metadata(item, "question_type");
    if (type &&
        !tailor_word_in(type, strlen(type),
                        "multiple_choice_question|multiple_answers_question|true_false_question|"
                        "short_answer_question|numerical_question"))
        tailor_imported_refuse(question, g_strdelimit(type, "_", ' '));
    question->keeps_order = g_strcmp0(type, "true_false_question") == 0;
    int parts = 0;
    TAILOR_EACH_DESCENDANT (part, item, "respcondition|displayfeedback|itemfeedback|response_label")
        parts++;
    if (parts > MOST_PARTS)
        tailor_imported_refuse(question, "more than 200 options, conditions and comments");
    if (!response)
        tailor_imported_refuse(question, "description");
    else if (tailor_element_find(item, response, RESPONSES))
        tailor_imported_refuse(question, "several gaps");
    else if (tailor_element_says(response, "rcardinality", "ordered") ||
             (question->multiple && !tailor_element_child(response, "render_choice")))
        tailor_imported_refuse(question, "several answers in order, or typed");
    else if (!tailor_element_child(response, "render_choice|render_fib"))
        tailor_imported_refuse(question, "a hot spot, a slider or the like");
}

static void read_item(tailor_imported *question, const xmlNode *item)
{
    question->id = g_strdup(tailor_element_attribute(item, "ident"));
    question->title = g_strstrip(g_strdup(tailor_element_attribute(item, "title")));
    /* Canvas's default titles would be the same in every quiz. */
    size_t letters = strcspn(question->title, "0123456789");
    if (tailor_word_in(question->title, letters, "Question|Question |Unnamed Question"))
        *question->title = '\0';
    const xmlNode *shown = tailor_element_child(item, "presentation");
    const xmlNode *response = tailor_element_find(shown, NULL, RESPONSES);
    const xmlNode *marking = tailor_element_child(item, "resprocessing");
    question->multiple = response && tailor_element_says(response, "rcardinality", "multiple");
    check_type(question, item, response);
    question->text = material_of(shown, &question->unsupported);
    if (question->unsupported)
        return;
    TAILOR_EACH_CHILD (condition, marking, "respcondition")
        if (is_general(condition))
            read_feedback(question, condition, &question->explanation);
    const xmlNode *choices = tailor_element_child(response, "render_choice");
    TAILOR_EACH_DESCENDANT (label, choices, "response_label")
        read_option(question, label, marking);
    question->shuffled = tailor_element_says(choices, "shuffle", "yes") && !question->keeps_order;
    if (!choices) {
        bool is_number = tailor_element_is(response, "response_num") ||
                         tailor_element_says(tailor_element_child(response, "render_fib"),
                                             "fibtype", "decimal|integer|scientific");
        question->kind = is_number ? TAILOR_IMPORTED_NUMERIC : TAILOR_IMPORTED_SHORT;
        read_typed_answers(question, marking);
    }
    scale_credits(question);
}

/* The title of the question's group or bank; a quiz's one section is no area. */
static char *category_of(const xmlNode *group)
{
    g_autofree char *bank = metadata(group, "bank_title");
    bool is_group = tailor_element_is(group->parent, "section");
    GString *name = g_string_new(bank       ? bank
                                 : is_group ? tailor_element_attribute(group, "title")
                                            : "");
    g_string_replace(name, "/", "//", 0);
    return g_string_free(name, false);
}

/* What several questions are about: a section's own material, or an item that Canvas names as
 * their stimulus. */
typedef struct {
    char *text; /* a GRefString */
    char *unshowable;
    tailor_imported *item; /* or NULL */
} passage;

static passage *passage_new(const xmlNode *material, tailor_imported *item)
{
    passage *self = g_new0(passage, 1);
    g_autofree char *text = material_of(material, &self->unshowable);
    if (!self->unshowable)
        self->unshowable = g_strdup(tailor_markdown_unshowable(text));
    self->text = g_ref_string_new(text);
    self->item = item;
    return self;
}

static void passage_free(void *pointer)
{
    passage *self = pointer;
    g_ref_string_release(self->text);
    g_free(self->unshowable);
    g_free(self);
}

static void attach_passage(tailor_imported *question, const xmlNode *item, GHashTable *stimuli,
                           const passage *of_section)
{
    g_autofree char *name = metadata(item, "parent_stimulus_item_ident");
    const passage *found = name && *name ? g_hash_table_lookup(stimuli, name) : of_section;
    if (!found) {
        tailor_imported_refuse(question, "a passage that is not in the file");
        return;
    }
    tailor_imported_refuse(question, found->unshowable);
    if (*found->text)
        question->passage = g_ref_string_acquire(found->text);
    if (found->item)
        found->item->withdrawn = "a passage";
}

void tailor_read_qti1(const xmlNode *root, GPtrArray *questions)
{
    const xmlNode *group = NULL;
    g_autofree char *category = NULL;
    passage *of_section = passage_new(NULL, NULL);
    g_autoptr(GHashTable) stimuli =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, passage_free);
    TAILOR_EACH_DESCENDANT (item, root, "item|sourcebank_ref") {
        if (item->parent != group) {
            group = item->parent;
            g_free(category);
            category = category_of(group);
            passage_free(of_section);
            of_section = passage_new(tailor_element_child(group, "presentation_material"), NULL);
        }
        tailor_imported *question =
            tailor_imported_add(questions, tailor_element_line(item), category);
        if (tailor_element_is(item, "item")) {
            read_item(question, item);
            attach_passage(question, item, stimuli, of_section);
            if (!tailor_element_find(item, NULL, RESPONSES))
                g_hash_table_insert(
                    stimuli, question->id,
                    passage_new(tailor_element_child(item, "presentation"), question));
        } else {
            question->id = tailor_element_text(item);
            question->withdrawn = "a draw from a question bank, which must be exported itself";
        }
    }
    passage_free(of_section);
}
