/* Spells shares and judges them. */
#include "validate/shares.h"

#include "config/paths.h"

const char *share_text(Share share) {
    if (!share.whole) return "none";
    unsigned tenths = (unsigned)(share.part * 1000 / share.whole);
    return pool_format("%u.%u%% (%" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT ")", tenths / 10, tenths % 10,
                       share.part, share.whole);
}

bool share_falls_short(Share share, const char *percentage) {
    const double rounding = 1e-6;
    return percentage &&
           (double)share.part * 100 + rounding < config_percentage(percentage) * (double)share.whole;
}

Spot layer_spot(const Project *project, const Layer *layer) {
    Spot spot = {path_real(project->config->path), 0, 0};
    const GString *text = file_text(spot.path);
    const char *pattern = pool_format("^[^#]*\\bname[\"']?: *[\"']?%s[\"']?\\s*($|[,}#])",
                                      pool_take(g_regex_escape_string(layer->name, -1)));
    g_auto(GStrv) lines = g_strsplit(text ? text->str : "", "\n", 0);
    for (unsigned i = 0; lines[i] && !spot.line; i++)
        if (g_regex_match_simple(pattern, lines[i], 0, 0)) spot.line = i + 1;
    return spot;
}
