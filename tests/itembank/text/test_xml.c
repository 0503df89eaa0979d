/* The limits on trees of XML and HTML. test_workbooks.py has those on streams. */
#include "itembank/text/xml.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void assert_refused(const char *text, const char *cause)
{
    g_autoptr(xmlDoc) document = NULL;
    tailor_error err;
    assert_int_equal(tailor_xml_parse(text, strlen(text), NULL, NULL, &document, &err),
                     TAILOR_ERR_DATA);
    assert_null(document);
    if (!strstr(err.message, cause))
        fail_msg("'%s' does not say '%s'", err.message, cause);
}

static char *repeated(const char *before, const char *piece, int count)
{
    GString *text = g_string_new(before);
    for (int i = 0; i < count; i++)
        g_string_append(text, piece);
    return g_string_free(text, false);
}

static void reads_text_and_attributes(void **state)
{
    (void)state;
    const char *text =
        "<!DOCTYPE q SYSTEM 'absent.dtd'><q a='x &amp; y'>1 &lt; <![CDATA[<2>]]></q>";
    g_autoptr(xmlDoc) document = NULL;
    assert_int_equal(tailor_xml_parse(text, strlen(text), NULL, NULL, &document, NULL), TAILOR_OK);
    assert_string_equal((const char *)document->last->children->content, "1 < <2>");
    assert_string_equal((const char *)document->last->properties->children->content, "x & y");
}

static void refuses_entities(void **state)
{
    (void)state;
    assert_refused("<!DOCTYPE q [<!ENTITY e SYSTEM 'absent.txt'>]><q>&e;</q>", "an entity");
    assert_refused("<!DOCTYPE q [<!ENTITY % e SYSTEM 'absent.dtd'>%e;]><q/>", "an entity");
    assert_refused("<!DOCTYPE q [<!ENTITY e 'ha'>]><q>&e;</q>", "an entity");
    assert_refused("<!DOCTYPE q SYSTEM 'absent.dtd'><q>&e;</q>", "not defined");
    assert_refused("<!DOCTYPE q [<!ATTLIST q a (x|y) 'x'>]><q/>", "declares attributes");
    assert_refused("<q>\n<a></q>", "line 2");
}

static void refuses_excess(void **state)
{
    (void)state;
    g_autofree char *deep = repeated("", "<div>", 10000);
    g_autofree char *many = repeated("<q>", "<a/>", TAILOR_MAX_XML_ELEMENTS);
    g_autofree char *wide = repeated("<q", " a=''", 100000);
    assert_refused(deep, "nested more deeply");
    assert_refused(many, "more elements");
    assert_refused(wide, "more attributes");
    g_autoptr(xmlDoc) document = NULL;
    tailor_error err;
    assert_int_equal(tailor_html_parse(deep, strlen(deep), &document, &err), TAILOR_ERR_DATA);
    assert_non_null(strstr(err.message, "nested more deeply"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_text_and_attributes),
                                       cmocka_unit_test(refuses_entities),
                                       cmocka_unit_test(refuses_excess)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
