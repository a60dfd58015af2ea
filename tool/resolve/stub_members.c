/* Finds the function pointers of a struct, also those in its inner structs, unions and arrays. */
#include "resolve/stub.h"

#include "resolve/steps.h"
#include "support/diagnostic.h"
#include "support/words.h"

/* Each element is a method, with up to eight functions. */
enum { MOST_ELEMENTS = 64, MOST_MEMBERS = 1024 };

typedef struct {
    const Stub *stub;
    StubMembers found;
    const char *obstacle; /* why nothing at the current place can be filled */
} Walk;

static const CType *element_of(const CType *type) {
    while (ctype_is(type, CTYPE_ARRAY)) type = ctype_resolve(type)->target;
    return type;
}

bool stub_record_has_members(Declaration *record) {
    EACH (field, declaration_fields(record)) {
        const CType *type = ctype_resolve(element_of(declaration_type(field)));
        if (ctype_function(type) ||
            (type->kind == CTYPE_RECORD && stub_record_has_members(type->declaration)))
            return true;
    }
    return false;
}

static bool points_to_table(const Stub *stub, const CType *type) {
    Declaration *record = ctype_pointee(type) ? record_behind(type) : NULL;
    if (!record || record == record_behind(stub->object) || record == record_behind(stub->table))
        return false;
    size_t functions = 0;
    EACH (field, declaration_fields(record)) functions += declaration_signature(field) != NULL;
    return functions && 2 * functions >= declaration_fields(record).count;
}

static void leave_out(StubMember member, const char *reason) {
    warning_at(member.field->at, "'%s' is not stubbed: %s", member.path, reason);
}

static void walk_record(Walk *walk, Declaration *record, const char *name, const char *path);

static void walk_value(Walk *walk, StubMember member, const CType *type) {
    const CType *resolved = ctype_resolve(type), *element = ctype_resolve(element_of(type));
    if (points_to_table(walk->stub, element))
        leave_out(member, "it points to another table; set it to the `iface` of a stub of that");
    if (!ctype_function(element) &&
        !(element->kind == CTYPE_RECORD && stub_record_has_members(element->declaration)) &&
        resolved->kind != CTYPE_RECORD)
        return;
    if (resolved->kind == CTYPE_RECORD) {
        walk_record(walk, resolved->declaration, pool_format("%s_", member.name),
                    pool_format("%s.", member.path));
    } else if (walk->obstacle) {
        leave_out(member, walk->obstacle);
    } else if (resolved->kind != CTYPE_ARRAY) {
        PUSH(walk->found, member);
    } else if (resolved->length <= 0 || resolved->size > MOST_ELEMENTS * element->size) {
        leave_out(member, pool_format("it is not an array of 1 to %d elements", MOST_ELEMENTS));
    } else if (walk->found.count > MOST_MEMBERS) {
        leave_out(member, pool_format("the struct has more than %d function pointers", MOST_MEMBERS));
    } else {
        for (long long i = 0; i < resolved->length; i++)
            walk_value(walk,
                       (StubMember){member.field, pool_format("%s_%lld", member.name, i),
                                    pool_format("%s[%lld]", member.path, i), member.owner_path},
                       resolved->target);
    }
}

static void walk_record(Walk *walk, Declaration *record, const char *name, const char *path) {
    const char *outer = walk->obstacle;
    EACH (field, declaration_members(record)) {
        const CType *type = declaration_type(field);
        size_t before = walk->found.count;
        if (field == walk->stub->link) continue;
        if (*field->name)
            walk_value(walk,
                       (StubMember){field, pool_format("%s%s", name, field->name),
                                    pool_format("%s%s", path, field->name), path},
                       type);
        else if (ctype_is(type, CTYPE_RECORD))
            walk_record(walk, ctype_resolve(type)->declaration, name, path);
        if (record->kind == DECLARATION_UNION && walk->found.count > before)
            walk->obstacle = pool_format("it shares a union with '%s', which has the stub",
                                         walk->found.items[before].path);
    }
    walk->obstacle = outer;
}

StubMembers stub_members(const Stub *stub, Declaration *table) {
    Walk walk = {.stub = stub};
    walk_record(&walk, table, "", "");
    walk.obstacle = "it is outside the object's table";
    if (stub->link) walk_record(&walk, record_behind(stub->object), "", "");

    /* A name that was put together gives way to a declared one. */
    GHashTable *taken = pool_names();
    EACH (member, walk.found)
        if (same(member.name, member.path)) g_hash_table_add(taken, (gpointer)member.name);
    EACH (member, walk.found)
        while (!same(member.name, member.path) && !g_hash_table_add(taken, (gpointer)member_at->name))
            member_at->name = pool_format("%s_", member_at->name);
    return walk.found;
}
