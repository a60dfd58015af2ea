/* Narrowing a space to one of its fields or elements. */
#include "value/space.h"

#include "value/hooks.h"

#include <string.h>

tk_space tk_space_of(const tk_generator *generator) {
    tk_space space = {.type = generator->type, .random = generator->random, .arena = generator->arena};
    if (generator->domain) space.domain = *generator->domain;
    return space;
}

static tk_space part_of(const tk_space *whole, const tk_type *type, tk_domain domain) {
    return (tk_space){.type = type,
                      .domain = domain,
                      .depth = whole->depth,
                      .in_union = whole->in_union,
                      .random = whole->random,
                      .arena = whole->arena};
}

tk_space tk_space_of_elements(const tk_space *sequence) {
    tk_space space = part_of(sequence, sequence->type->element, sequence->domain);
    space.domain.has_length = false;
    space.depth += sequence->type->kind == TK_KIND_SLICE;
    return space;
}

static const tk_domain *entry_for(const tk_domain *owner, const tk_field *field) {
    for (size_t index = 0; tk_field_is_named(field) && index < owner->field_count; index++)
        if (strcmp(owner->fields[index].field, field->name) == 0) return &owner->fields[index];
    return NULL;
}

/* What a struct's domain says of text and lengths can only be meant for its fields. */
static tk_domain domain_for(const tk_domain *owner, const tk_field *field) {
    const tk_domain *entry = entry_for(owner, field);
    tk_domain domain = entry ? *entry : (tk_domain){0};
    domain.ascii |= owner->ascii;
    domain.utf8 |= owner->utf8;
    if (!domain.has_length) {
        domain.has_length = owner->has_length;
        domain.min_length = owner->min_length;
        domain.max_length = owner->max_length;
    }
    if (!tk_field_is_named(field)) {
        domain.fields = owner->fields;
        domain.field_count = owner->field_count;
    }
    return domain;
}

static void narrow_to_slice(tk_space *length, const tk_space *owner, const tk_field *slice) {
    tk_domain domain = domain_for(&owner->domain, slice);
    if (!length->is_length) length->counts = (tk_lengths){0, SIZE_MAX, 1};
    length->is_length = true;
    if (owner->in_union || slice->overlaps) {
        length->counts = (tk_lengths){0, 0, 1}; /* nothing would copy or compare the elements */
    } else if (domain.has_length) {
        if (domain.min_length > length->counts.min) length->counts.min = domain.min_length;
        if (domain.max_length < length->counts.max) length->counts.max = domain.max_length;
    }
}

tk_space tk_space_of_field(const tk_space *owner, const tk_field *field) {
    tk_space space = part_of(owner, field->type, domain_for(&owner->domain, field));
    space.width = tk_field_width(owner->type, field);
    space.in_union |= field->overlaps;
    for (size_t index = 0; index < owner->type->count; index++)
        if (owner->type->fields[index].length == field)
            narrow_to_slice(&space, owner, &owner->type->fields[index]);
    return space;
}

/* A length must stay true and a domain must hold. Beyond that, a member without pointers survives a copy. */
static unsigned priority(const tk_space *owner, const tk_field *member) {
    if (tk_space_of_field(owner, member).is_length) return 3;
    return entry_for(&owner->domain, member) ? 2 : tk_type_is_flat(member->type);
}

static bool outranks(const tk_space *owner, const tk_field *rival, const tk_field *member) {
    unsigned theirs = priority(owner, rival);
    unsigned ours = priority(owner, member);
    if (theirs != ours) return theirs > ours;
    return rival->type->size != member->type->size ? rival->type->size > member->type->size : rival < member;
}

bool tk_space_generates(const tk_space *owner, const tk_field *field) {
    for (size_t index = 0; field->overlaps && index < owner->type->count; index++) {
        const tk_field *rival = &owner->type->fields[index];
        if (tk_fields_collide(owner->type, rival, field) && outranks(owner, rival, field)) return false;
    }
    return true;
}

bool tk_space_is_hooked(const tk_space *space) {
    return TK_HAS_HOOK(space->type, generate) && !space->is_length;
}

bool tk_space_is_listed(const tk_space *space) {
    return space->domain.oneof_count && space->type->kind != TK_KIND_ARRAY &&
           space->type->kind != TK_KIND_SLICE;
}

tk_elements tk_space_allocate_slice(const tk_space *owner, const tk_field *slice, void *object) {
    tk_elements elements = tk_slice_elements(owner->type, slice, object);
    tk_type array = tk_array_of(elements.type, elements.count);
    elements.start = tk_value_new(&array, owner->arena);
    tk_pointer_store(elements.start, (char *)object + slice->offset);
    return elements;
}
