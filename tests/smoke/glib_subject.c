/* A correct program that parses with GOption. $FAULT plants a bug. */
#include <glib.h>
#include <stdlib.h>

static gboolean is_loud;
static int times;

static gboolean accept(const char *name, const char *value, gpointer data, GError **error) {
    (void)name, (void)value, (void)data, (void)error;
    return TRUE;
}

static GOptionContext *make_context(void) {
    static char **rest;
    static const GOptionEntry entries[] = {
        {"loud", 'l', 0, G_OPTION_ARG_NONE, &is_loud, "Shout", NULL},
        {"times", 0, 0, G_OPTION_ARG_INT, &times, "Repeat", "N"},
        {"bare", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, accept, "Takes nothing", NULL},
        {"maybe", 'm', G_OPTION_FLAG_OPTIONAL_ARG, G_OPTION_ARG_CALLBACK, accept, "May take a value", "X"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_STRING_ARRAY, &rest, NULL, "NAME..."},
        G_OPTION_ENTRY_NULL};
    GOptionContext *context = g_option_context_new(NULL);
    g_option_context_add_main_entries(context, entries, NULL);
    return context;
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GOptionContext) context = make_context();
    if (!g_option_context_parse(context, &argc, &argv, &error)) {
        g_printerr("%s\n", error->message);
        return 1;
    }
    if (is_loud && times && getenv("FAULT")) abort();
    return 0;
}
