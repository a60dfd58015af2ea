/* Something that sends mail, and the code under test, which uses it. */
#ifndef MAILER_H
#define MAILER_H

typedef struct Mailer {
    int (*send)(struct Mailer *self, const char *to, const char *text);
} Mailer;

static inline int greet(Mailer *mailer, const char *to) { return mailer->send(mailer, to, "Welcome"); }

#endif
