/* The validator that holds includes to the declared layers. */
#include "validate/validator.h"

#include "config/paths.h"
#include "support/words.h"
#include "validate/facts.h"
#include "validate/sources.h"

typedef struct {
    const char *to;
    Spot at;
} Edge;

typedef LIST(Edge) Edges;

typedef struct {
    const char *noun;
    Names nodes, trail;
    GHashTable *edges, *finished; /* by a node's name */
} Graph;

static void add_edge(Graph *graph, const char *from, Edge edge) {
    Edges *edges = g_hash_table_lookup(graph->edges, from);
    if (!edges) {
        g_hash_table_insert(graph->edges, (gpointer)from, edges = NEW(Edges, 0));
        PUSH(graph->nodes, from);
    }
    PUSH(*edges, edge);
}

static void report_cycles_from(Graph *graph, const char *node) {
    const Edges *edges = g_hash_table_lookup(graph->edges, node);
    if (!edges || g_hash_table_contains(graph->finished, node)) return;
    PUSH(graph->trail, node);
    EACH (edge, *edges) {
        size_t start = 0;
        while (start < graph->trail.count && !same(graph->trail.items[start], edge.to)) start++;
        Names cycle = {graph->trail.items + start, graph->trail.count - start, 0};
        if (cycle.count)
            finding_at(edge.at, "the %s form a cycle: %s -> %s", graph->noun, names_join(cycle, " -> "),
                       edge.to);
        else
            report_cycles_from(graph, edge.to);
    }
    graph->trail.count--;
    g_hash_table_add(graph->finished, (gpointer)node);
}

static void report_cycles(Graph *graph) {
    EACH (node, graph->nodes) report_cycles_from(graph, node);
}

static void judge_layers(const Project *project) {
    const Config *config = project->config;
    Spot at = {.path = config->path};
    Graph graph = {"layers", .edges = pool_names(), .finished = pool_names()};
    GHashTable *filled = pool_addresses();
    EACH (path, project_files(project, "")) g_hash_table_add(filled, (gpointer)config_layer_of(config, path));
    EACH (layer, config->layers) {
        if (!g_hash_table_contains(filled, layer))
            finding_at(at, "no file is in the layer '%s'", layer->name);
        EACH (used, layer->uses)
            if (!same(used, layer->name)) add_edge(&graph, layer->name, (Edge){used, at});
    }
    report_cycles(&graph);
}

size_t validate_depguard(const Project *project) {
    const Config *config = project->config;
    const Facts *facts = config->layers.count ? project_facts(project) : NULL;
    if (!facts) return 0;
    judge_layers(project);
    Graph graph = {"includes", .edges = pool_names(), .finished = pool_names()};
    EACH (inclusion, facts->inclusions) {
        if (!inclusion.from->is_owned || inclusion.from == inclusion.to ||
            !(inclusion.to->is_owned || project_owns(project, inclusion.to->path)))
            continue;
        const char *included = path_within(inclusion.to->path, project->source_directory);
        add_edge(&graph, path_within(inclusion.from->path, project->source_directory),
                 (Edge){included, inclusion.at});
        const Layer *from = config_layer_of(config, inclusion.from->path),
                    *to = config_layer_of(config, inclusion.to->path);
        if (from && to && from != to && !inclusion.from->is_test && !names_contain(from->uses, to->name))
            finding_at(inclusion.at, "the layer '%s' includes %s, but '%s' is not among its 'uses'",
                       from->name, included, to->name);
    }
    report_cycles(&graph);
    return config->layers.count;
}
