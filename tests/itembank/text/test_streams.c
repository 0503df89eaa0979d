/* Response and ability files, as the commands receive them. */
#include "tests/itembank/checks.h"

#include "itembank/responses/ability_file.h"
#include "tailor/response_file.h"

enum { MANY = 10000 };

static const char RATINGS[] = "id,model,a,b1,b2\nq1,GRM,1,0,1\nq2,GRM,1,0,1\n";

static void describe_people(const tailor_people *people, GString *out)
{
    const tailor_responses *responses = &people->responses;
    for (size_t person = 0; person < responses->people; person++) {
        if (people->ids)
            g_string_append(out, people->ids[person]);
        if (people->groups)
            g_string_append_printf(out, "(%s)", people->groups[person]);
        for (size_t i = responses->starts[person]; i < responses->starts[person + 1]; i++)
            g_string_append_printf(out, " %u:%d", responses->answers[i].item,
                                   responses->answers[i].category);
        g_string_append_c(out, ';');
    }
    for (size_t item = 0; people->item_ids && item < responses->items; item++)
        g_string_append_printf(out, " %s/%d%s", people->item_ids[item], people->categories[item],
                               people->reversed[item] ? "R" : "");
}

/* Every person as "id(group) item:category ...;", then any items, then any error. */
static char *read_all(const char *bank, const char *text, tailor_read_options options)
{
    g_autoptr(tailor_questions) questions = bank ? parsed(bank) : NULL;
    g_autoptr(scratch) path = scratch_new(text);
    GString *out = g_string_new(NULL);
    tailor_response_file *file;
    tailor_people people;
    tailor_error err;
    size_t count = 0;
    tailor_status status = tailor_response_file_open(path, questions, &options, &file, &err);
    while (status == TAILOR_OK &&
           (status = tailor_response_file_next(file, &people, &err)) == TAILOR_OK) {
        assert_int_equal(people.first, count);
        count += people.responses.people;
        describe_people(&people, out);
    }
    tailor_response_file_close(file);
    return g_string_free(g_string_append(out, status == TAILOR_DONE ? "" : err.message), false);
}

TEST(a_file_names_its_own_items_and_categories)
{
    const struct {
        const char *text, *expected;
        tailor_read_options options;
    } cases[] = {
        {"x,y\n1,3\n2,\n", " 0:0 1:2; 0:1; x/2 y/3", {0}},
        {"x,y\n1,1\n", " 0:1 1:1; x/2 y/2", {0}},
        {"x,y\n1,3\n2,1\n", " 0:1 1:3; 0:2 1:1; x/3 y/4", {.coding = "0"}},
        {"x,y\n1,3\n2,1\n", " 0:0 1:0; 0:1 1:2; x/2 y/3R", {.reverse = "Y"}},
        {"id,sex,x\np,f,1\nq,,0\n", "p(f) 0:1;q() 0:0; x/2", {.group = "Sex"}},
        {"x,y\n,\n1,0\n,\n0,1\n,\n,\n", "; 0:1 1:0;; 0:0 1:1; x/2 y/2", {0}},
        {"p1 1 0\np2 0 .\n", "p1 0:1 1:0;p2 0:0; 1/2 2/2", {0}},
        {"p1,,\np2,1,0\n", "p1;p2 0:1 1:0; 1/2 2/2", {0}},
        {"row,x,total\n1,1,1\n2,0,0\n", " 0:1; 0:0; x/2", {0}},
        {"11,12,13\n1,0,1\n", " 0:1 1:0 2:1; 11/2 12/2 13/2", {0}},
        {"id,item,resp,rt\nq,y,1,3.5\np,x,NA,2\nq,x,0,1\nr,y,0,1\n",
         "q 0:1 1:0;p;r 0:0; y/2 x/2",
         {0}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *found = read_all(NULL, cases[i].text, cases[i].options);
        assert_string_equal(found, cases[i].expected);
    }
}

static char *after_many(const char *row, const char *last)
{
    GString *text = g_string_new("q1,q2\n");
    for (int i = 0; i < MANY; i++)
        g_string_append(text, row);
    g_string_append(text, last);
    char *found = read_all(RATINGS, text->str, (tailor_read_options){0});
    g_string_free(text, true);
    return found;
}

TEST(streaming_waits_until_the_coding_is_certain)
{
    g_autofree char *from_one = after_many("1,2\n", "3,3\n");
    assert_true(g_str_has_prefix(from_one, " 0:0 1:1;") && g_str_has_suffix(from_one, " 0:2 1:2;"));
    g_autofree char *from_zero = after_many("1,2\n", "0,0\n");
    assert_true(g_str_has_prefix(from_zero, " 0:1 1:2;"));
    assert_int_equal(strlen(from_zero), (MANY + 1) * strlen(" 0:1 1:2;"));

    g_autofree char *unknown = after_many("1,2\n", "");
    assert_true(!g_str_has_prefix(unknown, " 0:") &&
                strstr(unknown, "`coding = 0` or `coding = 1`"));
    g_autofree char *both = after_many("1,3\n", "0,1\n");
    assert_non_null(strstr(both, "row 10002, column 'q1': the code 0 is out of range"));
    assert_non_null(strstr(both, "as row 2 has a 3"));
}

TEST(answers_to_pilots_are_left_out)
{
    g_autofree char *found =
        read_all("id,a,b,pilot\nnew,,,yes\nq1,1,0,no\n", "new,q1\n0,1\n", (tailor_read_options){0});
    assert_string_equal(found, " 0:1;");
}

static tailor_abilities *abilities_of(const char *text)
{
    g_autoptr(scratch) path = scratch_new(text);
    tailor_abilities *abilities;
    tailor_error err;
    assert_ok(tailor_abilities_read(path, NULL, &abilities, &err), &err);
    return abilities;
}

TEST(abilities_come_alone_or_with_ids_and_priors)
{
    const char *const alone[] = {"theta\n0.5\n-1\n", "Spring cohort\nAbility\n0,5\n-1\n",
                                 "0.5\n-1\n", "theta,\n0.5,\n-1,\n",
                                 "true_theta,theta\n0.5,9\n-1,9\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(alone); i++) {
        tailor_abilities *found = abilities_of(alone[i]);
        assert_true(found->count == 2 && found->theta[0] == 0.5 && found->theta[1] == -1);
        assert_true(!found->ids && !found->prior_sd);
        tailor_abilities_free(found);
    }
    tailor_abilities *found =
        abilities_of("theta2,ID,theta1,prior_mean,prior_sd\n1,p,2,3,0.5\n4,q,5,,\n");
    assert_int_equal(found->dimensions, 2);
    assert_string_equal(found->ids[1], "q");
    assert_true(found->theta[0] == 2 && found->theta[3] == 4);
    assert_true(found->prior_mean[0] == 3 && found->prior_sd[0] == 0.5 && found->prior_sd[1] == 0);
    tailor_abilities_free(found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_names_its_own_items_and_categories),
        cmocka_unit_test(streaming_waits_until_the_coding_is_certain),
        cmocka_unit_test(answers_to_pilots_are_left_out),
        cmocka_unit_test(abilities_come_alone_or_with_ids_and_priors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
