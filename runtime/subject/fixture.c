/* The registry that fixtures add to from their constructors. */
#include "subject/fixture.h"

#include "core/own.h"

static const tk_fixture_subject **subjects;
static size_t subject_count;

void tk_fixture_add_subject(const tk_fixture_subject *subject) {
    subjects = tk_own_resize(subjects, (subject_count + 1) * sizeof(const tk_fixture_subject *));
    subjects[subject_count++] = subject;
}

const tk_fixture_subject *tk_fixture_subject_at(size_t index) {
    return index < subject_count ? subjects[index] : NULL;
}
