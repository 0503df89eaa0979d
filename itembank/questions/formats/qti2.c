/* An item of QTI 2.0 to 2.2: XHTML with one interaction, whose key is declared apart. */
#include "itembank/questions/formats/elements.h"
#include "itembank/questions/formats/imported.h"
#include "itembank/text/words.h"

#include <math.h>

/* The one interaction, or NULL after refusing the question. */
static const xmlNode *find_interaction(tailor_imported *question, const xmlNode *body)
{
    const xmlNode *found = NULL;
    TAILOR_EACH_DESCENDANT (element, body, NULL) {
        if (!g_str_has_suffix((const char *)element->name, "Interaction"))
            continue;
        if (!tailor_element_is(element,
                               "choiceInteraction|inlineChoiceInteraction|textEntryInteraction"))
            tailor_imported_refuse(question, (const char *)element->name);
        else if (found)
            tailor_imported_refuse(question, "several gaps");
        found = element;
    }
    if (!found)
        tailor_imported_refuse(question, "description");
    return question->unsupported ? NULL : found;
}

static double mapped_value(const xmlNode *entry)
{
    return g_ascii_strtod(tailor_element_attribute(entry, "mappedValue"), NULL);
}

static double credit_of(const xmlNode *entry, double best)
{
    return best > 0 ? TAILOR_FULL_CREDIT * mapped_value(entry) / best : 0;
}

static void read_feedback(tailor_imported *question, char **into, const xmlNode *element)
{
    char *unshowable = NULL;
    char *markdown = tailor_html_convert(element, &unshowable);
    tailor_imported_add_feedback(question, into, markdown, unshowable);
}

typedef struct {
    const xmlNode *item, *declaration, *correct, *mapping;
    double best; /* of the mapped values */
} marking;

static void read_option(tailor_imported *question, const xmlNode *choice, const marking *key)
{
    const char *name = tailor_element_attribute(choice, "identifier");
    tailor_imported_answer *answer = tailor_imported_add_answer(
        question, tailor_html_convert(choice, &question->unsupported), 0);
    question->keeps_order |= tailor_element_says(choice, "fixed", "true|1");
    /* Where the right set is declared, credit for other options does not add them to it. */
    TAILOR_EACH_CHILD (entry, question->multiple && key->correct ? NULL : key->mapping, "mapEntry")
        if (strcmp(tailor_element_attribute(entry, "mapKey"), name) == 0)
            answer->credit = credit_of(entry, key->best);
    TAILOR_EACH_CHILD (value, key->correct, "value") {
        g_autofree char *right = tailor_element_text(value);
        if (strcmp(right, name) == 0)
            answer->credit = TAILOR_FULL_CREDIT;
    }
    TAILOR_EACH_DESCENDANT (feedback, key->item, "feedbackInline|feedbackBlock|modalFeedback")
        if (strcmp(tailor_element_attribute(feedback, "identifier"), name) == 0 &&
            !tailor_element_says(feedback, "showHide", "hide"))
            read_feedback(question, &answer->feedback, feedback);
}

/* Strings are compared in their letter case, unless every entry of a mapping says otherwise. */
static void read_typed(tailor_imported *question, const marking *key)
{
    bool is_number = tailor_element_says(key->declaration, "baseType", "integer|float");
    question->kind = is_number ? TAILOR_IMPORTED_NUMERIC : TAILOR_IMPORTED_SHORT;
    question->case_sensitive = !key->mapping;
    TAILOR_EACH_CHILD (entry, key->mapping, "mapEntry") {
        question->case_sensitive |= !tailor_element_says(entry, "caseSensitive", "false|0");
        tailor_imported_add_answer(
            question, tailor_imported_literal(tailor_element_attribute(entry, "mapKey")),
            credit_of(entry, key->best));
    }
    TAILOR_EACH_CHILD (value, key->best > 0 ? NULL : key->correct, "value") {
        g_autofree char *text = tailor_element_text(value);
        tailor_imported_add_answer(question, tailor_imported_literal(text), TAILOR_FULL_CREDIT);
    }
    /* Rules of the item's own may allow a tolerance or other spellings. */
    const xmlNode *rules = tailor_element_child(key->item, "responseProcessing");
    if (tailor_element_find(rules, NULL,
                            "equal|equalRounded|stringMatch|patternMatch|substring|gt|gte|lt|lte|"
                            "customOperator"))
        tailor_imported_refuse(question, "its own rules for marking a typed answer");
}

static marking find_marking(const xmlNode *item, const xmlNode *interaction)
{
    marking key = {.item = item};
    TAILOR_EACH_CHILD (declaration, item, "responseDeclaration")
        if (strcmp(tailor_element_attribute(declaration, "identifier"),
                   tailor_element_attribute(interaction, "responseIdentifier")) == 0)
            key.declaration = declaration;
    key.correct = tailor_element_child(key.declaration, "correctResponse");
    const xmlNode *rules = tailor_element_child(item, "responseProcessing");
    if (!strstr(tailor_element_attribute(rules, "template"), "match_correct"))
        key.mapping = tailor_element_child(key.declaration, "mapping");
    TAILOR_EACH_CHILD (entry, key.mapping, "mapEntry")
        key.best = fmax(key.best, mapped_value(entry));
    return key;
}

void tailor_read_qti2(const xmlNode *root, GPtrArray *questions)
{
    tailor_imported *question = tailor_imported_add(questions, tailor_element_line(root), NULL);
    question->id = g_strdup(tailor_element_attribute(root, "identifier"));
    const xmlNode *body = tailor_element_child(root, "itemBody");
    if (tailor_element_child(root, "templateProcessing") ||
        tailor_element_says(root, "adaptive", "true|1"))
        tailor_imported_refuse(question, "a question that changes as it runs");
    const xmlNode *interaction = find_interaction(question, body);
    if (!interaction)
        return;
    marking key = find_marking(root, interaction);
    question->multiple = tailor_element_says(key.declaration, "cardinality", "multiple|ordered") &&
                         !tailor_element_says(interaction, "maxChoices", "1");
    if (question->multiple && (tailor_element_says(key.declaration, "cardinality", "ordered") ||
                               !tailor_element_is(interaction, "choiceInteraction")))
        tailor_imported_refuse(question, "several answers in order, or typed");
    question->text = tailor_html_convert(body, &question->unsupported);
    if (tailor_element_is(interaction, "textEntryInteraction"))
        read_typed(question, &key);
    TAILOR_EACH_CHILD (choice, interaction, "simpleChoice|inlineChoice")
        if (question->answers->len <= TAILOR_MAX_OPTIONS)
            read_option(question, choice, &key);
    question->shuffled =
        tailor_element_says(interaction, "shuffle", "true|1") && !question->keeps_order;
    /* Other feedback shows under rules of the item's own, which are not followed. */
    bool has_feedback = false;
    for (guint i = 0; i < question->answers->len; i++)
        has_feedback |=
            g_array_index(question->answers, tailor_imported_answer, i).feedback != NULL;
    question->lost_feedback |=
        !has_feedback &&
        tailor_element_find(root, NULL, "feedbackInline|feedbackBlock|modalFeedback");
}
