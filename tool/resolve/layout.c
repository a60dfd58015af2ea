/* Decides what $self is, and how methods are reached from it. */
#include "resolve/steps.h"

#include "support/diagnostic.h"
#include "support/words.h"

static Declarations members_of(Declaration *table) {
    Declarations members = {0}, fields = declaration_fields(table);
    EACH (field, fields)
        if (ctype_function(declaration_type(field))) PUSH(members, field);
    return members;
}

/* A hash table with its hash function in it is no table of methods: its methods are the functions. */
static bool is_table(const Header *header, Declaration *record) {
    size_t members = members_of(record).count;
    const CoreUses *uses = core_uses(header, record);
    if (!members || uses->member_described) return members;
    if (uses->function_described) return false;
    return members * 2 >= declaration_fields(record).count;
}

static Declaration *field_leading_to(Declaration *object, const Declaration *table) {
    Declarations fields = declaration_fields(object);
    EACH (field, fields) {
        const CType *type = declaration_type(field), *pointee = ctype_pointee(type);
        if (ctype_resolve(pointee ? pointee : type)->declaration == table) return field;
    }
    return NULL;
}

/* For `struct file_ops`, the `struct file *` that its members take and that holds it. */
static const CType *object_of(Declaration *table) {
    Declarations members = members_of(table);
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    EACH (member, members)
        EACH (parameter, ctype_function(declaration_type(member))->parameters) {
            Declaration *object = ctype_pointee(parameter) ? record_behind(parameter) : NULL;
            if (object && object != table && g_hash_table_add(tried, object) &&
                field_leading_to(object, table))
                return ctype_pointer_to(ctype_unqualified(ctype_pointee(parameter)));
        }
    return NULL;
}

/* For `struct file`, the `struct file_ops` that it holds. */
static Declaration *table_of(const Header *header, Declaration *object) {
    Declarations fields = declaration_fields(object);
    EACH (field, fields) {
        Declaration *table = record_behind(declaration_type(field));
        if (!table || table == object || !members_of(table).count || !field_leading_to(object, table))
            continue;
        const CType *taken = object_of(table);
        if (taken ? record_behind(taken) == object && is_table(header, table)
                  : fields.count == 2 && core_uses(header, table)->member_described)
            return table;
    }
    return NULL;
}

static bool all_take(Declarations members, const CType *type) {
    EACH (member, members) {
        bool takes = false;
        EACH (parameter, ctype_function(declaration_type(member))->parameters)
            takes |= ctype_alike(parameter, type);
        if (!takes) return false;
    }
    return true;
}

static void find_paths(Layout *layout) {
    Declaration *object = record_behind(layout->self);
    if (!object) return;
    const char *self = ctype_pointee(layout->self) ? "$self->" : "$self.";
    Declaration *field = object == layout->table ? NULL : field_leading_to(object, layout->table);
    if (object == layout->table) layout->table_path = self;
    if (field)
        layout->table_path =
            pool_format("%s%s%s", self, field->name, ctype_pointee(declaration_type(field)) ? "->" : ".");
    Declarations members = members_of(layout->table), fields = declaration_fields(object);
    if (all_take(members, layout->self)) return;
    EACH (data, fields) {
        const CType *type = declaration_type(data), *pointee = ctype_pointee(type);
        if (!pointee || !(ctype_is(pointee, CTYPE_VOID) || ctype_is(pointee, CTYPE_RECORD)) ||
            !all_take(members, type))
            continue;
        layout->context = pool_format("%s%s", self, data->name);
        layout->context_type = type;
        return;
    }
}

void layout_adopt_table(Layout *layout, Declaration *record) {
    if (!members_of(record).count) return;
    layout->table = record;
    find_paths(layout);
}

static const CType *keyed_type(const Header *header, const Interface *interface, const char *key) {
    const Argument *argument = directive_keyed(interface->declared, key);
    return argument ? type_named(header->unit, argument->text, argument->at) : NULL;
}

static Declaration *declared_table(const Header *header, const Interface *interface) {
    const CType *type = keyed_type(header, interface, "struct");
    Declaration *table = type ? record_behind(type) : NULL;
    if (!type || (table && members_of(table).count)) return table;
    error_at(directive_keyed(interface->declared, "struct")->at, "'%s' is not a struct of function pointers",
             ctype_spelling(type));
    return NULL;
}

void resolve_layout(Header *header, Interface *interface) {
    Layout *layout = &interface->layout;
    const CType *self = keyed_type(header, interface, "self"), *named = interface->type;
    if (named && core_uses(header, record_behind(named))->is_encoded) named = NULL;
    if (self && !ctype_is_complete(self)) self = ctype_pointer_to(self);
    layout->table = declared_table(header, interface);
    if (layout->table && !named) named = declaration_type(layout->table);
    Declaration *record = record_behind(named ? named : self);
    if (!layout->table && record)
        layout->table = is_table(header, record) ? record : table_of(header, record);
    if (!self && layout->table && layout->table == record) self = object_of(record);
    if (!self && named && !ctype_is(named, CTYPE_ENUM) && !ctype_function(named))
        self = ctype_is(named, CTYPE_RECORD) || !ctype_is_complete(named) ? ctype_pointer_to(named) : named;
    layout->self = self ? ctype_unqualified(self) : NULL;
    if (layout->table) find_paths(layout);
}

/* A handle that is a typedef of `int` or `void *` is known by its name alone. */
static bool is_handle(const CType *type, const CType *handle) {
    return ctype_alike(type, handle) && type_core(type) == type_core(handle);
}

const char *receiver_expression(const Layout *layout, const CType *parameter) {
    const CType *self = layout->self;
    if (!self) return NULL;
    if (layout->context && ctype_alike(parameter, layout->context_type)) return layout->context;
    if (is_handle(parameter, self)) return "$self";
    if (ctype_pointee(parameter) && is_handle(ctype_pointee(parameter), self)) return "&$self";
    return ctype_pointee(self) && record_behind(self) && is_handle(parameter, ctype_pointee(self)) ? "*$self"
                                                                                                   : NULL;
}
