/* HTML, formulas and Markdown, from a file's text to the lines that an examinee reads. */
#include "tests/itembank/checks.h"

#include "itembank/questions/formats/html.h"
#include "itembank/questions/markdown.h"

static void assert_shown(const char *const (*cases)[2], size_t count, tailor_markup markup)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *unshowable = NULL;
        g_autofree char *markdown = tailor_markup_convert(cases[i][0], markup, &unshowable);
        g_autofree char *lines = tailor_wording_lines(markdown, true, NULL);
        assert_string_equal(unshowable ? unshowable : lines, cases[i][1]);
    }
}

TEST(html_keeps_its_emphasis_code_lists_and_tables)
{
    const char *const cases[][2] = {
        {"Run:<pre>\nif x:\n\ty  = 1\n\n  ```</pre>a  b",
         "Run:\n\nif x:\n\ty  = 1\n\n  ```\n\na b"},
        {"<ol><li><p>a</p><ul><li>b</li></ul></li> <li>c</li></ol>", "1. a\n  - b\n2. c"},
        {"<ol type=\"i\" start='3'><li>a<li>b</ol><ol type=A><li>c", "iii. a\niv. b\nA. c"},
        {"a<b> \"b\" </b>c<i>de</i><b>f</b>", "a **\"b\"** c*de***f**"},
        {"<span style='text-decoration: underline'>a<br>b</span> <s>c</s>", "_a_\n_b_ ~~c~~"},
        {"<p>&nbsp; &nbsp;x</p><p><br></p><p>1. *y* # _z_</p>", "   x\n\n1. *y* # _z_"},
        {"List<int> a<b and c>d &check; &nosuch;", "List<int> a<b and c>d ✓ &nosuch;"},
        {"<table><tr><td>a|b<td>日本<tr><td><td><u>c</u></table>", "a|b | 日本\n    | _c_"},
        {"2<sup><i>n</i>+1</sup>, 2<sup><i>n</i></sup>+1, 1<sup>st</sup>", "2^(n+1), 2^(n)+1, 1st"},
        {"<a href='https://example.org'>this</a>", "this (https://example.org)"},
        {"<table><tr><td colspan=2>a<tr><td>b<td>c</table>", "a table with merged cells"},
    };
    assert_shown(cases, G_N_ELEMENTS(cases), TAILOR_MARKUP_HTML);
}

TEST(formulas_keep_their_grouping)
{
    const char *const cases[][2] = {
        {"\\(\\frac{1}{2}x\\)", "(1/2)x"},
        {"\\(\\frac1{2x}\\)", "1/(2x)"},
        {"\\(2\\frac{1}{2}\\)", "2 1/2"},
        {"\\(6\\div\\frac{1}{2}\\)", "6÷(1/2)"},
        {"\\(\\frac{\\frac{a}{b}}{c}\\)", "(a/b)/c"},
        {"$$\\sqrt{x}y+\\sqrt[3]{x+1}$$", "√(x)y+³√(x+1)"},
        {"\\(x^23 \\le \\pi a_{n+1}\\)", "x²3 ≤ π a_(n+1)"},
        {"\\(\\sin\\theta=90^\\circ\\)", "sin θ=90°"},
        {"<math><msup><mfrac><mi>a</mi><mi>b</mi></mfrac><mn>2</mn></msup></math>", "(a/b)²"},
        {"\\({a^2}^3\\)", "(a²)³"},
        {"<img data-equation-content='x^2' src='e.png'>", "x²"},
        {"<math><mtable></mtable></math>", "a formula with \\mtable"},
        {"\\(\\overline{x}\\)", "a formula with \\overline"},
    };
    assert_shown(cases, G_N_ELEMENTS(cases), TAILOR_MARKUP_HTML);
}

TEST(markdown_is_laid_out_as_lines)
{
    g_autofree char *lines = tailor_wording_lines(
        "# Title\n\n3. a\n   - `b`\n4. List<int>\n\n> c\n> d\n\n|x|yy|\n|-|-|\n|123|", true, NULL);
    assert_string_equal(lines, "Title\n\n3. a\n   - `b`\n4. List<int>\n\n  c d\n\n"
                               "x   | yy\n----+---\n123 | ");
}

TEST(any_plain_text_reads_back_from_markdown)
{
    const char *const pieces[] = {"a", "1", ".",    ")",  "-", "+",  "*", "_", "`",
                                  "#", ">", "<b>",  "=",  "|", ":",  "~", "[", "](",
                                  "!", "&", "amp;", "\\", " ", "\n", "\t"};
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int i = 0; i < 20000; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int count = g_rand_int_range(random, 1, 10); count > 0; count--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autofree char *markdown = tailor_markup_convert(text->str, TAILOR_MARKUP_PLAIN, NULL);
        g_autofree char *plain = tailor_markdown_as_plain(markdown);
        assert_non_null(plain);
        assert_string_equal(plain, g_strstrip(text->str));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(html_keeps_its_emphasis_code_lists_and_tables),
        cmocka_unit_test(formulas_keep_their_grouping),
        cmocka_unit_test(markdown_is_laid_out_as_lines),
        cmocka_unit_test(any_plain_text_reads_back_from_markdown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
