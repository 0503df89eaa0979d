/* Shell completion. Both scripts are two case statements: on the words that may name a command,
 * and on the options of the command that they name. */
#include "ui/manual/manual.h"

#include <stdio.h>
#include <string.h>

/* The words that may follow family, or start a command line if it is NULL. */
static GPtrArray *words_after(const char *family)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (const ui_command *const *command = ui_commands; *command; command++) {
        if (family && !ui_command_in_family(*command, family))
            continue;
        const char *start = (*command)->name + (family ? strlen(family) + 1 : 0);
        g_autofree char *word = g_strndup(start, strcspn(start, " "));
        if (!g_ptr_array_find_with_equal_func(words, word, g_str_equal, NULL))
            g_ptr_array_add(words, g_steal_pointer(&word));
    }
    return words;
}

static void write_word_case(const char *family, const char *action)
{
    g_autoptr(GPtrArray) words = words_after(family);
    if (words->len == 0)
        return;
    g_ptr_array_add(words, NULL);
    g_autofree char *list = g_strjoinv(" ", (char **)words->pdata);
    printf("    '%s') %s %s; return ;;\n", family ? family : "", action, list);
}

/* The action is given the words that may follow what has been typed. */
static void write_word_cases(const char *action)
{
    g_autoptr(GPtrArray) firsts = words_after(NULL);
    write_word_case(NULL, action);
    for (guint i = 0; i < firsts->len; i++)
        write_word_case(firsts->pdata[i], action);
}

static char *choices_of(const ui_option *option)
{
    return g_strdelimit(g_strdup(option->placeholder), "|", ' ');
}

static void write_bash_command(const ui_command *command)
{
    g_autoptr(GArray) entries = ui_command_options(command);
    g_autoptr(GString) names = g_string_new("--help");
    printf("    '%s '*)\n        case $3 in\n", command->name);
    for (guint i = 0; i < entries->len; i++) {
        const ui_option *option = &g_array_index(entries, ui_entry, i).option;
        g_string_append_printf(names, " --%s", option->name);
        if (option->kind == UI_CHOICE) {
            g_autofree char *choices = choices_of(option);
            printf("        --%s) _tailor_offer \"$2\" %s; return ;;\n", option->name, choices);
        }
    }
    printf("        esac\n        [[ $2 != -* ]] || _tailor_offer \"$2\" %s ;;\n", names->str);
}

void manual_write_bash(void)
{
    printf("# Completion of tailor for bash. Where it offers nothing, bash offers files.\n\n"
           "_tailor_offer() {\n"
           "    mapfile -t COMPREPLY < <(compgen -W \"${*:2}\" -- \"$1\")\n"
           "}\n\n"
           "_tailor() {\n"
           "    local IFS=' '\n"
           "    local typed=${COMP_WORDS[*]:1:COMP_CWORD-1}\n"
           "    case $typed in\n");
    write_word_cases("_tailor_offer \"$2\"");
    printf("    esac\n    case \"$typed \" in\n");
    for (const ui_command *const *command = ui_commands; *command; command++)
        write_bash_command(*command);
    printf("    esac\n}\n\ncomplete -o default -F _tailor tailor\n");
}

static void write_zsh_option(const ui_option *option)
{
    g_autofree char *help = manual_replace(
        option->help, (const char *const[]){"[", "\\[", "]", "\\]", "'", "'\\''", NULL});
    printf("            '%s--%s%s[%s]", option->repeats ? "*" : "", option->name,
           option->kind == UI_SWITCH ? "" : "=", help);
    if (option->kind == UI_CHOICE) {
        g_autofree char *choices = choices_of(option);
        printf(":%s:(%s)", option->name, choices);
    } else if (option->kind != UI_SWITCH) {
        bool file = option->kind == UI_INPUT || option->kind == UI_OUTPUT ||
                    strcmp(option->placeholder, "FILE") == 0;
        printf(":%s:%s", option->name, file ? "_files" : " ");
    }
    printf("' \\\n");
}

void manual_write_zsh(void)
{
    printf("#compdef tailor\n\nlocal typed=\"${words[2,CURRENT-1]}\"\ncase $typed in\n");
    write_word_cases("compadd");
    printf("esac\ncase \"$typed \" in\n");
    for (const ui_command *const *command = ui_commands; *command; command++) {
        printf("    '%s '*)\n        _arguments \\\n", (*command)->name);
        g_autoptr(GArray) entries = ui_command_options(*command);
        for (guint i = 0; i < entries->len; i++)
            write_zsh_option(&g_array_index(entries, ui_entry, i).option);
        printf("            '--help[show the options and examples]' '*:file:_files' ;;\n");
    }
    printf("esac\n");
}
