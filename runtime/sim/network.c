/* Messages between nodes. */
#include "sim/world.h"

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

struct tk_letter {
    tk_letter *next;
    tk_node from;
    tk_time arrival;
    uint64_t key;
    unsigned link;
    size_t size;
    char text[120];
    alignas(max_align_t) unsigned char data[];
};

static void drop_first(tk_host *host) {
    tk_letter *first = host->inbox;
    host->inbox = first->next;
    tk_own_free(first);
}

void tk_inbox_clear(tk_node node) {
    tk_host *host = &tk_world.nodes[node];
    while (host->inbox && host->inbox->arrival <= tk_sched.t->now) drop_first(host);
}

/* A receiver is not woken, which would cost two switches: its wait ends sooner. */
static void post(tk_host *to, const tk_letter *head, const void *data, tk_time arrival) {
    tk_letter *letter = tk_own_alloc(sizeof *letter + head->size, 0), **place = &to->inbox;
    *letter = *head;
    letter->arrival = arrival;
    letter->key = tk_key_new();
    if (head->size) memcpy(letter->data, data, head->size);
    while (*place && (*place)->arrival <= arrival) place = &(*place)->next;
    letter->next = *place;
    *place = letter;
    for (size_t i = 0; i < tk_sched.live_count; i++) {
        tk_wait *wait = &tk_sched.live[i]->wait;
        if (wait->object == &to->inbox && wait->deadline > arrival) wait->deadline = arrival;
    }
}

static tk_time delay_by(unsigned fault, const char *what) {
    uint64_t size = tk_fault_draw(fault, 7);
    if (size) TK_TELL(TK_MOMENT_FAULT, 0, NULL, "the message %s %d ms", what, 1 << size);
    return size ? TK_MILLISECONDS(1 << size) : 0;
}

static void carry(tk_host *to, const tk_letter *head, const void *data) {
    TK_DECISION_SCOPE;
    if (to->cuts[head->from]) {
        TK_TELL(TK_MOMENT_FAULT, 0, NULL, "the message is lost in the partition");
        return;
    }
    if (tk_fault_draw(TK_CHAOS_MESSAGE_LOSS, 1)) {
        TK_TELL(TK_MOMENT_FAULT, 0, NULL, "the message is lost");
        return;
    }
    tk_time *last = &to->last_arrival[head->from],
            arrival = tk_deadline_after(TK_MICROSECONDS(1000 + 250 * tk_draw_delay(4)));
    arrival += delay_by(TK_CHAOS_LATENCY, "is late by");
    if (arrival < *last) arrival = *last;
    tk_time detour = delay_by(TK_CHAOS_MESSAGE_REORDERING, "lets others pass for"),
            echo = delay_by(TK_CHAOS_MESSAGE_REPEATS, "comes again after");
    if (!detour) *last = arrival;
    post(to, head, data, arrival + detour);
    if (echo) post(to, head, data, arrival + detour + echo);
}

void tk_sim_send(tk_test *t, tk_node to, const void *data, size_t size, const char *format, ...) {
    TK_SIM_FUNCTION(t, );
    tk_node_check(to);
    if (size && !data) tk_fail_at(t, t->origin, "tk_sim_send was given a size and no data");
    tk_point(TK_POINT_SYNC, &tk_world.nodes[to].inbox);
    tk_crash_point();
    tk_letter head = {.from = tk_sched.running->node, .link = tk_link_new(), .size = size};
    if (tk_sched.plan.narrates) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(head.text, sizeof head.text, format, arguments);
        va_end(arguments);
    }
    TK_TELL(TK_MOMENT_SEND, head.link, NULL, "to %s: %s", tk_node_name(to), head.text);
    carry(&tk_world.nodes[to], &head, data);
}

/* What the receiver decides next is keyed by the message, so it stays put when other messages are left out.
 */
bool tk_sim_receive(tk_test *t, tk_time timeout, tk_message *into) {
    TK_SIM_FUNCTION(t, false);
    tk_thread *me = tk_sched.running;
    tk_host *host = &tk_world.nodes[me->node];
    tk_time deadline = tk_deadline_after(timeout < 0 ? 0 : timeout);
    tk_own_free(me->message);
    me->message = NULL;
    *into = (tk_message){0};
    tk_point(TK_POINT_SYNC, &host->inbox);
    for (bool has_waited = false; !host->inbox || host->inbox->arrival > t->now; has_waited = true) {
        if (has_waited && t->now >= deadline) return false;
        tk_await((tk_wait){&host->inbox,
                           host->inbox && host->inbox->arrival < deadline ? host->inbox->arrival : deadline,
                           .is_unnamed = true});
    }
    tk_letter *letter = host->inbox;
    host->inbox = letter->next;
    me->message = letter;
    me->context = (tk_context){.key = letter->key};
    TK_TELL(TK_MOMENT_RECEIVE, letter->link, NULL, "from %s: %s", tk_node_name(letter->from), letter->text);
    *into = (tk_message){letter->from, letter->data, letter->size};
    return true;
}
