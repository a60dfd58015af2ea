/* The checks that need only the constants' names and values. */
#include "constants/checks.h"

#include <string.h>

static unsigned long long bits_of(const tk_constant *constant) {
    /* An int's top bit is one bit, whatever its sign makes of it. */
    return constant->value < 0 && constant->value == (int)constant->value
               ? (unsigned)constant->value
               : (unsigned long long)constant->value;
}

static bool is_one_bit(unsigned long long bits) { return bits && !(bits & (bits - 1)); }

static unsigned long long single_bits(const tk_survey *now) {
    unsigned long long all = 0;
    TK_EACH_CONSTANT (flag, now->group->constants)
        if (flag->role != TK_CONSTANT_ALIAS && is_one_bit(bits_of(flag))) all |= bits_of(flag);
    return all;
}

static bool has_original(const tk_survey *now, const tk_constant *alias) {
    TK_EACH_CONSTANT (other, now->group->constants)
        if (other->role != TK_CONSTANT_ALIAS && other->value == alias->value) return true;
    return now->group->is_flags && !(bits_of(alias) & ~single_bits(now));
}

void tk_survey_distinct(tk_survey *now) {
    TK_EACH_VALUE (constant, now) {
        TK_EACH_VALUE (earlier, now) {
            if (earlier == constant) break;
            if (earlier->value != constant->value) continue;
            TK_OBJECT(now, "%s and %s are both %lld; if that is meant, add 'aliases=%s'", earlier->name,
                      constant->name, constant->value, constant->name);
            break;
        }
    }
    TK_EACH_CONSTANT (alias, now->group->constants)
        if (alias->role == TK_CONSTANT_ALIAS && !has_original(now, alias))
            TK_OBJECT(now, "%s is declared an alias, but only aliases have its value %lld", alias->name,
                      alias->value);
}

void tk_survey_count(tk_survey *now) {
    long long number = 0, with_others = 0;
    const tk_constant *highest = NULL;
    TK_EACH_CONSTANT (constant, now->group->constants) {
        if (constant->role > TK_CONSTANT_OK && constant->role != TK_CONSTANT_EXCEPTED) continue;
        number += constant->role == TK_CONSTANT_VALUE;
        with_others++;
        if (!highest || constant->value > highest->value) highest = constant;
    }
    TK_EACH_CONSTANT (count, now->group->constants) {
        if (count->role != TK_CONSTANT_COUNT || !highest) continue;
        bool follows = count->value > highest->value && count->value - 1 == highest->value;
        if (!follows && (count->value < number || count->value > with_others))
            TK_OBJECT(now, "%s is %lld, but there are %lld values, and the highest is %s, %lld", count->name,
                      count->value, with_others, highest->name, highest->value);
    }
}

void tk_survey_bits(tk_survey *now) {
    TK_EACH_VALUE (flag, now)
        if (flag->value && !is_one_bit(bits_of(flag)))
            TK_OBJECT(
                now,
                "%s is %#llx, which is more than one bit; if it combines flags, define it with '|' or add "
                "'aliases=%s'",
                flag->name, bits_of(flag), flag->name);
}

void tk_survey_ok(tk_survey *now) {
    const tk_constant *ok = NULL;
    TK_EACH_CONSTANT (constant, now->group->constants)
        if (constant->role == TK_CONSTANT_OK) ok = constant;
    TK_EACH_VALUE (code, now) {
        if (ok && code->value == ok->value)
            TK_OBJECT(now, "the error %s equals %s, so it reads as success", code->name, ok->name);
        else if (!ok && !code->value)
            TK_OBJECT(now, "the error %s is 0, so it reads as success; if it is success, add 'ok=%s'",
                      code->name, code->name);
    }
}

void tk_survey_name_prefix(tk_survey *now) {
    const char *prefix = now->group->name_prefix;
    TK_EACH_VALUE (code, now)
        if (strncmp(code->name, prefix, strlen(prefix)) != 0)
            TK_OBJECT(now, "the name %s does not start with %s", code->name, prefix);
    tk_test_hint(now->t, "'names=PREFIX' says what every name starts with");
}

static void compare_with(tk_survey *now, const tk_constant *code, const tk_constants *neighbour) {
    TK_EACH_CONSTANT (theirs, *neighbour) {
        if (theirs->value != code->value) continue;
        TK_OBJECT(now, "%s is %lld, and so is %s of %s", code->name, code->value, theirs->name,
                  neighbour->header);
        return;
    }
}

void tk_survey_no_overlap(tk_survey *now) {
    for (size_t i = 0; i < now->group->neighbour_count; i++) {
        TK_EACH_VALUE (code, now) {
            compare_with(now, code, &now->group->neighbours[i]);
        }
    }
}
