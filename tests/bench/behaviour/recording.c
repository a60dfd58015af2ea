/* Calls a map whose calls cost next to nothing:  recording COUNT [TRACE] */
#include "slots_proxy.gen.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv) {
    long count = strtol(argv[1], NULL, 10);
    Slots *slots = slots_new();
    tk_recorder *recorder =
        argc > 2 && *argv[2] ? tk_recorder_open((tk_recorder_options){.path = argv[2]}) : NULL;
    slots_proxy_record(recorder);
    if (argc > 2) slots_proxy_attach(slots);
    char value[SLOT_BYTES] = "sixteen letters.";
    size_t length = 0;
    struct timespec start, end;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &start);
    for (long i = 0; i < count; i += 2) {
        value[i % 16] = (char)('a' + i % 26);
        slots->put(slots, (unsigned)(i * 7 % SLOTS), value, 16);
        slots->get(slots, (unsigned)(i * 11 % SLOTS), value, sizeof value, &length);
    }
    tk_recorder_state state = tk_recorder_close(recorder);
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &end);
    printf("%f\n", ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
                       (double)count);
    return state.error != 0;
}
