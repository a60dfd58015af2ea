/* Names, parses and formats what journal.h declares. */
#include "journal.h"

#include <stdio.h>
#include <string.h>

static const char *const level_names[LEVEL_COUNT] = {"debug", "info", "warning"};
static const char level_bytes[LEVEL_COUNT] = {'D', 'I', 'W'};
static const char letters[] = "ras";

int level_name(Level level, char *buffer, size_t size) {
    if ((unsigned)level >= LEVEL_COUNT) return snprintf(buffer, size, "level %d", (int)level);
    return snprintf(buffer, size, "%s", level_names[level]);
}

bool level_parse(const char *text, Level *level) {
    for (Level tried = 0; tried < LEVEL_COUNT; tried++) {
        if (strcmp(text, level_names[tried]) != 0) continue;
        *level = tried;
        return true;
    }
    return false;
}

uint8_t level_to_wire(Level level) { return (uint8_t)level_bytes[level]; }

bool level_from_wire(uint8_t byte, Level *level) {
    const char *found = memchr(level_bytes, byte, sizeof level_bytes);
    if (found) *level = (Level)(found - level_bytes);
    return found;
}

const char *mode_letters(Mode mode) {
    static const char *const all[] = {"", "r", "a", "ra", "s", "rs", "as", "ras"};
    return all[mode & 7];
}

int mode_parse(const char *text, size_t length, Mode *mode) {
    unsigned bits = 0;
    for (size_t i = 0; i < length; i++) {
        const char *found = memchr(letters, text[i], strlen(letters));
        if (!found) return -1;
        bits |= 1U << (found - letters);
    }
    *mode = (Mode)bits;
    return 0;
}

const char *journal_strerror(JournalCode code) {
    switch (code) {
    case JOURNAL_OK: return "success";
    case JOURNAL_EFULL: return "journal: no room for the record";
    case JOURNAL_ETORN: return "journal: a record is cut short";
    case JOURNAL_ELOCKED: return "journal: another process is writing";
    }
    return "journal: unknown error";
}

bool journal_error_is(const JournalError *error, JournalCode code) {
    while (error && error->code != code) error = error->cause;
    return error;
}

const JournalError *journal_error_cause(const JournalError *error) { return error->cause; }

int journal_error_format(const JournalError *error, char *buffer, size_t size) {
    return snprintf(buffer, size, "%s (%s, at byte %ld)", journal_strerror(error->code), error->path,
                    error->offset);
}
