/* Marking answers, and the plain text underneath: numbers, CSV cells and design files. */
#include "tests/itembank/checks.h"

#include "itembank/banks/design_file.h"
#include "itembank/text/csv.h"
#include "itembank/text/table.h"
#include "itembank/text/words.h"

#include <math.h>

TEST(options_are_marked_by_the_key_or_as_ratings)
{
    g_autoptr(tailor_questions) questions =
        parsed("id,model,a,b1,b2,option1,option2,option3,key,reversed\n"
               "keyed,2PL,1,0,,x,y,z,b,no\n"
               "rating,GRM,1,0,1,x,y,z,,no\n"
               "turned,GRM,1,0,1,x,y,z,,yes\n");
    const int expected[][5] = {{-1, 0, 1, 0, -1}, {-1, 0, 1, 2, -1}, {-1, 2, 1, 0, -1}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        for (int option = 0; option < 5; option++)
            assert_int_equal(tailor_question_score(tailor_questions_at(questions, i), option, NULL),
                             expected[i][option]);
}

TEST(typed_answers_match_as_numbers_or_as_text)
{
    const struct {
        const char *accepted, *typed;
        int category;
    } cases[] = {
        {"0.75", "3/4", 1},
        {"0.75", " ,750 ", 1},
        {"0.75", "0.7501", 0},
        {"0.3 +- 0.1", "0.4", 1},
        {"0.3 ± 0.1", "0.2", 1},
        {"0.3 +/- 0.1", "0.41", 0},
        {"-2", "−2", 1},
        {"12", "１２", 1},
        {"1", "1,000", 0},
        {"0", "", 0},
        {"0", "1/0", 0},
        {"New York|NYC", " new  YORK", 1},
        {"New York|NYC", "nyc", 1},
        {"New York|NYC", "York", 0},
        {"café", "CAFE\xCC\x81", 1},
        {"a\\|b", "a|b", 1},
        {"a\\|b", "b", 0},
        {"x|", " ", 0},
        {"3.14 +- 1%", "3.17", 1},
        {"-200 ± 1 %", "-202", 1},
        {"3.14 +- 1%", "3.18", 0},
        {"l'eau", "l’eau", 1},
        {"½", "1/2", 1},
        {"½", "0.5", 1},
        {"-1½", "-1.5", 1},
        {"1½", "11/2", 0},
        {"10²", "102", 0},
        {"10⁻¹²", "10^-12", 1},
        {"H₂O", "h2o", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        tailor_question question = {.accepted = cases[i].accepted};
        if (tailor_question_score(&question, 0, cases[i].typed) != cases[i].category)
            fail_msg("'%s' against '%s'", cases[i].typed, cases[i].accepted);
    }
    assert_true(tailor_question_is_numeric(&(tailor_question){.accepted = "1|2 +- 0.5"}));
    assert_false(tailor_question_is_numeric(&(tailor_question){.accepted = "1|one"}));
}

TEST(numbers_are_read_exactly_as_strtod_reads_them)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 20000; i++) {
        double value =
            g_rand_double_range(random, -1, 1) * pow(10, g_rand_int_range(random, -6, 7));
        g_autofree char *text = g_strdup_printf(i % 2 ? "%.*f" : "%.*g", i % 19, value);
        double read = NAN;
        assert_true(tailor_parse_number(text, strlen(text), &read));
        assert_true(read == g_ascii_strtod(text, NULL));
    }
    const char *const others[] = {"",     "-",   ".",   "1.2.3", "1e",
                                  "0x10", "nan", "inf", "1e999", "--1"};
    double read;
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        assert_false(tailor_parse_number(others[i], strlen(others[i]), &read));
}

TEST(formulas_are_written_as_text_and_numbers_as_numbers)
{
    const char *const cases[][2] = {
        {"=1+1", "'=1+1"},   {"@SUM(A1)", "'@SUM(A1)"}, {"+x", "'+x"},       {"-2+3", "'-2+3"},
        {" =1", "\"' =1\""}, {"-2.5", "-2.5"},          {"\tx", "\"'\tx\""}, {"a;=1", "\"a;=1\""}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) cell = g_string_new(NULL);
        tailor_csv_text(cell, cases[i][0]);
        assert_string_equal(cell->str, cases[i][1]);
    }
}

static char *awkward_text(GRand *random)
{
    const char *const pieces[] = {"a",  "1", "=", "-", "'",  "\"", ",", ";", "\t",
                                  "\n", " ", "é", "#", "\\", "NA", "[", ":", "\xC2\xA0"};
    GString *text = g_string_new(NULL);
    for (int count = g_rand_int_range(random, 0, 6); count > 0; count--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    return g_string_free(text, false);
}

/* Long enough for rows to straddle the reader's blocks. */
TEST(any_text_reads_back_from_csv)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) csv = g_string_new("id,first,second");
    for (guint i = 0; i < 40000; i++) {
        g_ptr_array_add(texts, awkward_text(random));
        tailor_csv_text(g_string_append(csv, i % 2 ? "," : "\n7,"), texts->pdata[i]);
    }
    g_autoptr(scratch) path = scratch_new(csv->str);
    tailor_table *table;
    tailor_error err;
    assert_ok(tailor_table_open(path, NULL, &table, &err), &err);
    for (guint i = 0; i < texts->len; i += 2) {
        assert_ok(tailor_table_next(table, &err), &err);
        assert_string_equal(tailor_table_text(table, 2), texts->pdata[i + 1]);
        assert_string_equal(tailor_table_text(table, 1), texts->pdata[i]);
    }
    assert_int_equal(tailor_table_next(table, &err), TAILOR_DONE);
    tailor_table_close(table);
}

static void assert_design_keeps(const char *name, const char *value)
{
    tailor_settings *written = tailor_settings_new();
    tailor_settings *read = tailor_settings_new();
    g_autoptr(GString) text = g_string_new(NULL);
    tailor_error err;
    assert_ok(tailor_settings_set(written, name, value, &err), &err);
    tailor_design_file_write(written, text);
    assert_ok(tailor_design_file_parse("design", text->str, read, &err), &err);
    assert_string_equal(tailor_settings_text(read, name), value);
    tailor_settings_free(written);
    tailor_settings_free(read);
}

TEST(any_value_reads_back_from_a_design_file)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < 2000; i++) {
        g_autofree char *text = awkward_text(random);
        assert_design_keeps(i % 2 ? "instructions" : "exclude", text);
    }
    g_autoptr(GString) gates = g_string_new("first=1");
    for (int i = 0; i < 30000; i++)
        g_string_append_printf(gates, ",q%d=0.5", i);
    assert_design_keeps("gates", gates->str);
}

TEST(a_design_file_continues_texts_and_restores_defaults)
{
    tailor_settings *settings = tailor_settings_new();
    tailor_error err;
    assert_ok(tailor_settings_set(settings, "se", "0.5", &err), &err);
    assert_ok(tailor_settings_set(settings, "start", "1", &err), &err);
    const char *text = "instructions = Read this.\n  # Then that: x = 1\n\n  Good luck\n"
                       "  Max_Items = 9 ; indented by mistake\nse =\nexclude = a,\n  b\n";
    assert_ok(tailor_design_file_parse("design", text, settings, &err), &err);
    assert_string_equal(tailor_settings_text(settings, "instructions"),
                        "Read this.\n# Then that: x = 1\n\nGood luck");
    assert_string_equal(tailor_settings_text(settings, "max-items"), "9");
    assert_string_equal(tailor_settings_text(settings, "exclude"), "a,b");
    assert_string_equal(tailor_settings_text(settings, "start"), "1");
    assert_false(tailor_settings_is_set(settings, "se"));
    tailor_settings_free(settings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_are_marked_by_the_key_or_as_ratings),
        cmocka_unit_test(typed_answers_match_as_numbers_or_as_text),
        cmocka_unit_test(numbers_are_read_exactly_as_strtod_reads_them),
        cmocka_unit_test(formulas_are_written_as_text_and_numbers_as_numbers),
        cmocka_unit_test(any_text_reads_back_from_csv),
        cmocka_unit_test(any_value_reads_back_from_a_design_file),
        cmocka_unit_test(a_design_file_continues_texts_and_restores_defaults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
