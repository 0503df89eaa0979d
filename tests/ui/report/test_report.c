/* Text, numbers, and a report's fields and tables in every format. */
#include "ui/report/render/format.h"
#include "ui/report/report.h"
#include "ui/report/text.h"

#include <jansson.h>
#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

/* Frees the report. */
static char *rendered(ui_report *report, ui_format format)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    ui_report_write(report, format, stream);
    assert_int_equal(fclose(stream), 0);
    ui_report_free(report);
    return text;
}

static void expect_text(char *found, const char *expected)
{
    assert_string_equal(found, expected);
    g_free(found);
}

static void expect_json(ui_report *report, const char *expected)
{
    g_autofree char *text = rendered(report, UI_FORMAT_JSON);
    json_t *parsed = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(parsed);
    char *compact = json_dumps(parsed, JSON_COMPACT | JSON_REAL_PRECISION(12));
    expect_text(g_strdelimit(compact, "\"", '\''), expected);
    json_decref(parsed);
}

static char *wrapped(const char *text, int width)
{
    g_auto(GStrv) lines = ui_text_wrap(text, width);
    return g_strjoinv("|", lines);
}

static void text_is_made_safe_cut_and_wrapped(void **state)
{
    (void)state;
    expect_text(ui_text_safe("a\tb\033[m\xc2\x9b\xff\x7f"), "a b\uFFFD[m\uFFFD\uFFFD\uFFFD");
    assert_int_equal(ui_text_width("数学e\u0301"), 5);
    expect_text(ui_text_fit("数学数学", 6), "数学…");
    expect_text(ui_text_fit("abc", 3), "abc");
    expect_text(wrapped("one two three\n\nunbreakable", 7), "one two|three||unbreak|able");
    expect_text(wrapped("一二三。四", 6), "一二|三。四");
    expect_text(wrapped("가나 다라마", 8), "가나|다라마");
    expect_text(wrapped("数学", 1), "数|学");
}

static void fixed_numbers_are_as_printf_writes_them(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 20000; i++) {
        double number = g_rand_double_range(random, -1, 1) * pow(10, i % 9 - 4);
        g_autofree char *expected = g_strdup_printf("%.*f", i % 8, number);
        ui_append_fixed(g_string_truncate(text, 0), number, i % 8);
        bool minus_zero = expected[0] == '-' && strtod(expected, NULL) == 0;
        assert_string_equal(text->str, expected + minus_zero);
    }
    ui_append_fixed(g_string_truncate(text, 0), -1e300, 7);
    assert_string_equal(text->str, "-1e+300");
}

static ui_report *summary(ui_table **table)
{
    ui_report *report = ui_report_new("Title");
    ui_report_headline(report, "rmse", "RMSE", ui_with_error(ui_number(0.30612, 3), 0.002));
    ui_report_field(report, "share", "Share", ui_percent(0.25, 1));
    ui_report_field(report, "bias", NULL, ui_number(INFINITY, 3));
    ui_report_field(report, NULL, "Done", ui_boolean(true));
    ui_report_section(report, "Items");
    *table = ui_report_table(report, "items", NULL);
    ui_table_column(*table, "id", "Item");
    ui_table_column(*table, "b", "Difficulty");
    ui_table_add(*table, ui_text("数学题"));
    ui_table_add(*table, ui_number(-1.5, 2));
    ui_table_add(*table, ui_text("=A1"));
    ui_table_add(*table, ui_number(NAN, 2));
    return report;
}

static void one_description_gives_every_format(void **state)
{
    (void)state;
    ui_table *table;
    expect_text(rendered(summary(&table), UI_FORMAT_TEXT), "Title\n\n"
                                                           "  RMSE   0.306 ± 0.002\n"
                                                           "  Share  25.0%\n"
                                                           "  Done   yes\n\n"
                                                           "Items\n"
                                                           "  Item    Difficulty\n"
                                                           "  ──────  ──────────\n"
                                                           "  数学题       -1.50\n"
                                                           "  =A1              -\n");
    expect_json(summary(&table), "{'rmse':0.30612,'rmse_se':0.002,'share':0.25,'bias':null,"
                                 "'items':[{'id':'数学题','b':-1.5},{'id':'=A1','b':null}]}");
    expect_text(rendered(summary(&table), UI_FORMAT_CSV),
                "rmse,rmse_se,share,bias\n0.30612,0.002,0.25,\n");

    ui_report *report = summary(&table);
    ui_table_set_main(table);
    expect_text(rendered(report, UI_FORMAT_CSV), "id,b\n数学题,-1.5\n'=A1,\n");
    report = summary(&table);
    ui_table_set_whole(table);
    expect_json(report, "[{'id':'数学题','b':-1.5},{'id':'=A1','b':null}]");
}

static void json_gathers_elements_lists_and_warnings(void **state)
{
    (void)state;
    ui_report *report = ui_report_new(NULL);
    for (int i = 0; i < 2; i++) {
        ui_report_element(report, "designs", "Design");
        ui_report_field(report, "n", "N", ui_integer(-i));
        ui_report_warning(report, "careful %d", i);
    }
    ui_report_section(report, "Rest");
    ui_report_field(report, "a", "Slopes", ui_numbers((double[]){1.5, NAN}, 2, 1));
    ui_report_field(report, "ids", "Ids", ui_texts((const char *[]){"x\ny"}, 1));
    ui_report_table(report, "none", NULL);
    ui_report_show(report, UI_IN_TEXT);
    ui_report_field(report, "hidden", "Hidden", ui_count(1));
    expect_json(report, "{'designs':[{'n':0},{'n':-1}],'a':[1.5,null],'ids':['x\\ny'],'none':[],"
                        "'warnings':['careful 0','careful 1']}");
}

static void a_wide_table_fits_and_loses_nothing(void **state)
{
    (void)state;
    ui_report *report = ui_report_new(NULL);
    ui_table *table = ui_report_table(report, NULL, NULL);
    for (int column = 0; column < 20; column++)
        ui_table_column(table, NULL, "A long heading");
    for (int cell = 0; cell < 60; cell++)
        ui_table_add(table, cell % 20 == 1 ? ui_text("words that go on and on for more than the "
                                                     "width of the whole page, to the end")
                                           : ui_integer(1000 + cell));
    ui_table_limit(table, 2);
    g_autofree char *text = rendered(report, UI_FORMAT_TEXT);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        assert_in_range(ui_text_width(*line), 0, 60);
    for (int cell = 22; cell < 60; cell++) {
        g_autofree char *number = g_strdup_printf("%d", 1000 + cell);
        assert_int_equal(strstr(text, number) != NULL, cell < 40);
    }
    assert_non_null(strstr(text, "end"));
    assert_non_null(strstr(text, "and 1 more"));
}

int main(void)
{
    if (!setlocale(LC_CTYPE, "C.UTF-8") || !g_setenv("COLUMNS", "60", TRUE))
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_made_safe_cut_and_wrapped),
        cmocka_unit_test(fixed_numbers_are_as_printf_writes_them),
        cmocka_unit_test(one_description_gives_every_format),
        cmocka_unit_test(json_gathers_elements_lists_and_warnings),
        cmocka_unit_test(a_wide_table_fits_and_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
