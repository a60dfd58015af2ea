/* The levels, open modes and errors of a small logging library. */
#ifndef JOURNAL_H
#define JOURNAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* testkit:enum string=level_name parse=level_parse fallback="level %d" count=LEVEL_COUNT \
                marshal=level_to_wire unmarshal=level_from_wire */
typedef enum { LEVEL_DEBUG, LEVEL_INFO, LEVEL_WARNING, LEVEL_WARN = LEVEL_WARNING, LEVEL_COUNT } Level;
int level_name(Level level, char *buffer, size_t size);
bool level_parse(const char *text, Level *level);
uint8_t level_to_wire(Level level);
bool level_from_wire(uint8_t byte, Level *level);

//testkit:enum flags string=mode_letters parse=mode_parse
typedef enum { MODE_READ = 1, MODE_APPEND = 2, MODE_SYNC = 4, MODE_BOTH = MODE_READ | MODE_APPEND } Mode;
const char *mode_letters(Mode mode);
int mode_parse(const char *text, size_t length, Mode *mode);

/* testkit:sentinel message=journal_strerror prefix="journal: " \
                    is=journal_error_is unwrap=journal_error_cause format=journal_error_format */
//testkit:sentinel-no-overlap-with errno.h
typedef enum { JOURNAL_OK, JOURNAL_EFULL = 1001, JOURNAL_ETORN, JOURNAL_ELOCKED } JournalCode;
const char *journal_strerror(JournalCode code);

typedef struct JournalError {
    JournalCode code;
    const char *path;
    long offset;
    const struct JournalError *cause;
} JournalError;
bool journal_error_is(const JournalError *error, JournalCode code);
const JournalError *journal_error_cause(const JournalError *error);
int journal_error_format(const JournalError *error, char *buffer, size_t size);

#endif
