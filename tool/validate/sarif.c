/* Findings in the format that code-scanning services read. */
#include "validate/findings.h"

#include "campaign/json.h"
#include "config/paths.h"

static const char *quoted(const char *text) {
    GString *out = pool_text();
    json_add_string(out, text);
    return out->str;
}

static const char *uri_of(const char *path) { return pool_take(g_uri_escape_string(path, "/", false)); }

static void add_location(GString *out, Spot at, const char *root) {
    const char *relative = path_within(at.path, root);
    g_string_append(out, ",\"locations\":[{\"physicalLocation\":{\"artifactLocation\":");
    if (relative)
        g_string_append_printf(out, "{\"uri\":\"%s\",\"uriBaseId\":\"SRCROOT\"}", uri_of(relative));
    else
        g_string_append_printf(out, "{\"uri\":\"file://%s\"}", uri_of(at.path));
    g_string_append_printf(out, ",\"region\":{\"startLine\":%u}}}]", MAX(at.line, 1));
}

const GString *findings_as_sarif(Names validators, const char *root) {
    GString *out =
        g_string_append(pool_text(), "{\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\",\n"
                                     "\"version\":\"2.1.0\",\"runs\":[{\"tool\":{\"driver\":{\"name\":"
                                     "\"testkit\",\"version\":\"" TESTKIT_VERSION "\",\"rules\":[");
    EACH (name, validators)
        g_string_append_printf(out, "%s{\"id\":%s}", name_at == validators.items ? "" : ",", quoted(name));
    g_string_append_printf(
        out, "]}},\n\"originalUriBaseIds\":{\"SRCROOT\":{\"uri\":\"file://%s/\"}},\n\"results\":[",
        uri_of(root));
    Findings findings = findings_so_far();
    EACH (found, findings) {
        g_string_append_printf(out, "%s\n{\"ruleId\":%s,\"level\":\"error\",\"message\":{\"text\":%s}",
                               found_at == findings.items ? "" : ",", quoted(found->validator),
                               quoted(found->message));
        if (found->at.path) add_location(out, found->at, root);
        if (found->waiver)
            g_string_append_printf(out, ",\"suppressions\":[{\"kind\":\"inSource\",\"justification\":%s}]",
                                   quoted(found->waiver));
        g_string_append_c(out, '}');
    }
    return g_string_append(out, "]}]}\n");
}
