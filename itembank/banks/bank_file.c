/* Tells each bank file's kind, and joins what its reader finds. */
#include "itembank/banks/bank_file.h"

#include "itembank/banks/attributes.h"
#include "itembank/banks/bank_reader.h"
#include "itembank/banks/guesses.h"
#include "itembank/text/words.h"

typedef struct {
    guint file;
    size_t row;
} origin;

void tailor_item_align(tailor_item *item, int dimensions)
{
    const tailor_model_properties *model = tailor_model_properties_of(item->model);
    if (model && model->unordered)
        return;
    for (int k = 0; dimensions == 1 && item->slopes[0] != 0 && k + 1 < item->categories; k++)
        item->intercepts[k] = -item->slopes[0] * tailor_item_threshold(item, k);
}

static bool differ(const char *one, const char *other)
{
    return one && other && strcmp(one, other) != 0;
}

/* What the part would overwrite, or NULL. */
static const char *conflict(const tailor_question *known, const tailor_question *part)
{
    if (known->item.categories && part->item.categories)
        return "parameters";
    if (differ(known->text, part->text))
        return "text";
    if (differ(known->passage_text, part->passage_text))
        return "passage text";
    if (differ(known->explanation, part->explanation) ||
        (known->feedback_count && part->feedback_count))
        return "feedback";
    if (known->option_count && part->option_count)
        return "options";
    if (differ(known->accepted, part->accepted) || (known->key && part->accepted) ||
        (known->accepted && part->key))
        return "key";
    if (known->kind && part->kind && known->kind != part->kind)
        return "kind";
    if (differ(known->labels.area, part->labels.area))
        return "area";
    if (differ(known->labels.passage, part->labels.passage))
        return "passage";
    return differ(known->labels.enemies, part->labels.enemies) ? "enemies" : NULL;
}

static tailor_status find_or_draft(tailor_bank_reader *reader, const tailor_question *part,
                                   origin here, tailor_question **out, tailor_error *err)
{
    tailor_item_id index = tailor_questions_find(reader->questions, part->labels.id);
    if (index == TAILOR_NO_ITEM) {
        g_array_append_val(reader->origins, here);
        return tailor_questions_draft(reader->questions, part->labels.id, out, err);
    }
    origin *earlier = &g_array_index(reader->origins, origin, index);
    if (earlier->file == here.file)
        return tailor_fail(err, TAILOR_ERR_DATA, "row %zu has the same id; rename one of them",
                           earlier->row);
    *out = tailor_questions_edit(reader->questions, index);
    const char *field = conflict(*out, part);
    if (field && (*out)->said & part->said & TAILOR_SAID_NO_ID && part->text)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "an earlier file without ids has a question in the same place; import "
                           "such files one by one");
    if (field)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "an earlier file has already given its %s; keep only one", field);
    *earlier = here;
    return TAILOR_OK;
}

static tailor_status check_parameters(tailor_bank_reader *reader, const tailor_item *item,
                                      int dimensions, tailor_error *err)
{
    if (reader->dimensions && reader->dimensions != dimensions)
        return tailor_fail(err, TAILOR_ERR_DATA, "it has %d dimensions, but earlier items have %d",
                           dimensions, reader->dimensions);
    reader->dimensions = dimensions;
    reader->file_has_parameters = true;
    return tailor_item_validate(item, dimensions, err);
}

static void locate(const tailor_bank_reader *reader, origin place, const char *id,
                   tailor_error *err)
{
    tailor_error_locate(err, "%s, row %zu, item '%.60s'",
                        (const char *)reader->names->pdata[place.file], place.row, id);
}

tailor_status tailor_bank_reader_add(tailor_bank_reader *reader, const tailor_question *part,
                                     int dimensions, size_t row, tailor_error *err)
{
    origin here = {reader->names->len - 1, row};
    tailor_question *question = NULL;
    tailor_status status =
        part->item.categories ? check_parameters(reader, &part->item, dimensions, err) : TAILOR_OK;
    if (status == TAILOR_OK)
        status = find_or_draft(reader, part, here, &question, err);
    if (status != TAILOR_OK) {
        locate(reader, here, part->labels.id, err);
        return status;
    }
    tailor_question joined = *part;
    g_autofree char *attributes =
        tailor_attributes_merge(question->labels.attributes, part->labels.attributes, false);
    joined.labels.attributes = attributes;
    tailor_questions_copy_wording(reader->questions, &joined, question);
    if (part->item.categories)
        question->item = part->item;
    return TAILOR_OK;
}

/* Takes over the source. */
static tailor_status read_source(tailor_bank_reader *reader, tailor_source *source,
                                 tailor_error *err)
{
    char *name = g_strdup(source->name);
    g_ptr_array_add(reader->names, name);
    reader->file_has_parameters = reader->file_states_scale = false;
    tailor_status status = tailor_read_bank_source(reader, source, err);
    if (reader->file_has_parameters && !reader->file_states_scale)
        reader->file_without_scale = name;
    return status;
}

/* The id of a question whose key spells out an option, or NULL. */
static const char *find_spelt_key(const tailor_questions *questions)
{
    for (size_t i = 0; i < tailor_questions_count(questions); i++) {
        const tailor_question *question = tailor_questions_at(questions, i);
        if (question->accepted && !tailor_question_option_at(question, question->accepted) &&
            tailor_question_option_spelt(question, question->accepted) > 0)
            return question->labels.id;
    }
    return NULL;
}

/* Once a key has spelt out its option, a key of 2 may be the second option or the option "2". */
static tailor_status read_key(tailor_question *question, const char *spelt_key, tailor_error *err)
{
    const char *key = question->accepted;
    int spelt = spelt_key ? tailor_question_option_spelt(question, key) : 0;
    int position = spelt ? tailor_question_option_at(question, key) : 0;
    if (position && position != spelt)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the key '%.60s' is one option's position and another's text, and item "
                           "'%.60s' has its key as text; write this key as a %s",
                           key, spelt_key, g_ascii_isalpha(*key) ? "number" : "letter");
    return tailor_question_set_key(question, key, err);
}

static tailor_status complete(const tailor_bank_reader *reader, tailor_question *question,
                              const char *spelt_key, tailor_error *err)
{
    if (!question->item.categories && !question->pilot) {
        bool allowed = tailor_read_option_is(reader->options->uncalibrated, "pilot") ||
                       tailor_read_option_is(reader->options->uncalibrated, "learn");
        if (!allowed && question->difficulty_rating)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "its difficulty is an author's rating, so it has no parameters; "
                               "give them under the same id in another file, start from a guess "
                               "with `uncalibrated = learn`, or make it an unscored pilot item "
                               "with `uncalibrated = pilot`");
        if (!allowed)
            return tailor_fail(
                err, TAILOR_ERR_DATA,
                "it has no parameters; give them, here or under the same id in "
                "another file, start from a guess with `uncalibrated = learn`, or "
                "make it an unscored pilot item with a column 'pilot' or `uncalibrated = pilot`");
        question->pilot = true;
    }
    /* A table of attributes fills its key column for marked tasks too, with a placeholder. */
    if (question->item.categories > 2 && !question->text && question->option_count == 0)
        question->accepted = NULL;
    tailor_status status = question->accepted ? read_key(question, spelt_key, err) : TAILOR_OK;
    if (status == TAILOR_OK)
        status =
            tailor_question_validate(question, tailor_questions_dimensions(reader->questions), err);
    return status != TAILOR_OK ? status : tailor_question_check_wording(question, err);
}

void tailor_questions_unify_areas(tailor_questions *questions)
{
    g_autoptr(GHashTable) spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < tailor_questions_count(questions); i++) {
        tailor_labels *labels = &tailor_questions_edit(questions, i)->labels;
        if (!labels->area)
            continue;
        g_autofree char *key = g_ascii_strdown(labels->area, -1);
        const char *first = g_hash_table_lookup(spellings, key);
        if (first)
            labels->area = first;
        else
            g_hash_table_insert(spellings, g_steal_pointer(&key), (void *)labels->area);
    }
}

static void note_join(const tailor_bank_reader *reader)
{
    size_t count = tailor_questions_count(reader->questions);
    g_autoptr(GString) wordless = g_string_new(NULL);
    bool some_text = false;
    for (size_t i = 0; i < count; i++) {
        const tailor_question *question = tailor_questions_at(reader->questions, i);
        some_text |= question->text != NULL;
        if (!question->text)
            tailor_mention(wordless, question->labels.id);
    }
    bool partly = some_text && wordless->len > 0;
    tailor_read_note(reader->options, "joined by id: %zu items%s%s", count,
                     partly ? "; without text: " : "", partly ? wordless->str : "");
}

static tailor_status check_options_applied(const tailor_bank_reader *reader, tailor_error *err)
{
    if (reader->options->area_column && !reader->found_area_column)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "`area-column` names '%s', but the bank has no such column",
                           reader->options->area_column);
    g_auto(GStrv) models = tailor_split_list(reader->options->model);
    for (char **model = models; *model; model++) {
        char *equals = strrchr(*model, '=');
        if (!equals)
            continue;
        *equals = '\0';
        if (tailor_questions_find(reader->questions, *model) == TAILOR_NO_ITEM)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "`model` names '%s', which is not an item",
                               *model);
    }
    return TAILOR_OK;
}

static tailor_status finish(tailor_bank_reader *reader, tailor_error *err)
{
    size_t count = tailor_questions_count(reader->questions);
    if (count == 0)
        return tailor_fail(err, TAILOR_ERR_DATA, "%s has no items",
                           reader->names->len ? (const char *)reader->names->pdata[0] : "the bank");
    tailor_status status =
        tailor_join_attributes(reader->questions, reader->options, &reader->found_area_column, err);
    if (status == TAILOR_OK)
        status = check_options_applied(reader, err);
    if (status == TAILOR_OK)
        status = tailor_bank_reader_check_scale(reader, err);
    if (status != TAILOR_OK)
        return status;
    tailor_questions_set_dimensions(reader->questions, MAX(reader->dimensions, 1));
    const char *spelt_key = find_spelt_key(reader->questions);
    for (size_t i = 0; i < count; i++) {
        tailor_question *question = tailor_questions_edit(reader->questions, i);
        status = complete(reader, question, spelt_key, err);
        if (status != TAILOR_OK) {
            locate(reader, g_array_index(reader->origins, origin, i), question->labels.id, err);
            return status;
        }
    }
    status = tailor_questions_share_passages(reader->questions, NULL, err);
    if (status != TAILOR_OK)
        return status;
    tailor_questions_unify_areas(reader->questions);
    tailor_questions_seal(reader->questions);
    size_t guessed;
    if (tailor_read_option_is(reader->options->uncalibrated, "learn"))
        status =
            tailor_questions_guess(&reader->questions, reader->questions,
                                   tailor_questions_metric(reader->questions).scale, &guessed, err);
    if (status != TAILOR_OK)
        return status;
    if (reader->names->len > 1)
        note_join(reader);
    return TAILOR_OK;
}

static tailor_bank_reader reader_begin(const tailor_read_options *options)
{
    static const tailor_read_options DEFAULTS;
    return (tailor_bank_reader){
        .options = options ? options : &DEFAULTS,
        .questions = tailor_questions_new(1),
        .origins = g_array_new(false, false, sizeof(origin)),
        .names = g_ptr_array_new_with_free_func(g_free),
    };
}

static tailor_status reader_end(tailor_bank_reader *reader, tailor_status status,
                                tailor_questions **out, tailor_error *err)
{
    if (status == TAILOR_OK)
        status = finish(reader, err);
    *out = status == TAILOR_OK ? g_steal_pointer(&reader->questions) : NULL;
    tailor_questions_free(reader->questions);
    g_array_unref(reader->origins);
    g_ptr_array_unref(reader->names);
    return status;
}

tailor_status tailor_questions_read(const char *const *paths, size_t count,
                                    const tailor_read_options *options, tailor_questions **out,
                                    tailor_error *err)
{
    *out = NULL;
    if (!paths || count == 0)
        return tailor_fail(err, TAILOR_ERR_DATA, "no file is named");
    tailor_bank_reader reader = reader_begin(options);
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; i < count && status == TAILOR_OK; i++) {
        tailor_source *source;
        status = strcmp(paths[i], TAILOR_DEMO_BANK) == 0
                     ? tailor_demo_source(&source, err)
                     : tailor_source_open(paths[i], options, TAILOR_MAX_TABLE_FILE, &source, err);
        if (status == TAILOR_OK)
            status = read_source(&reader, source, err);
    }
    return reader_end(&reader, status, out, err);
}

tailor_status tailor_questions_demo(tailor_questions **out, tailor_error *err)
{
    return tailor_questions_read((const char *const[]){TAILOR_DEMO_BANK}, 1, NULL, out, err);
}

tailor_status tailor_questions_parse(const char *name, const char *text, size_t length,
                                     const tailor_read_options *options, tailor_questions **out,
                                     tailor_error *err)
{
    *out = NULL;
    if (!name || !text)
        return tailor_fail(err, TAILOR_ERR_DATA, "the name or the text is NULL");
    tailor_bank_reader reader = reader_begin(options);
    tailor_source *source;
    tailor_status status = tailor_source_from_memory(name, text, length, &source, err);
    if (status == TAILOR_OK)
        status = read_source(&reader, source, err);
    return reader_end(&reader, status, out, err);
}
