/* The queues of threaded.h, and the subjects that have no model. */
#define _GNU_SOURCE
#include "guard.h"
#include "threaded.h"

#include <time.h>
#include <unistd.h>

enum { CAPACITY = 6 };

struct Queue {
    guard lock;
    int items[CAPACITY];
    size_t count;
    atomic_int callers;
};

Queue *queue_new(void) {
    Queue *queue = calloc(1, sizeof *queue);
    if (queue) guard_init(&queue->lock);
    return queue;
}

/* False if it has the habit of giving up on meeting another caller. */
static bool arrive(Queue *queue, const char *gives_up) {
    if (queue->callers++ && habit(gives_up)) {
        queue->callers--;
        return false;
    }
    enter(&queue->lock);
    return true;
}

static int depart(Queue *queue, int result) {
    queue->callers--;
    return leave(&queue->lock, result);
}

int queue_push(Queue *queue, int item) {
    if (!arrive(queue, "full-when-contended")) return FULL;
    size_t slot = queue->count;
    if (slot == CAPACITY) return depart(queue, FULL);
    gap(&queue->lock, "pushes-into-old-slot");
    queue->items[slot] = item;
    queue->count = slot + 1;
    return depart(queue, OK);
}

int queue_pop(Queue *queue, int *item) {
    if (!arrive(queue, "busy-when-contended")) return BUSY;
    if (!queue->count && queue->callers > 1 && habit("keeps-lock")) return EMPTY;
    if (!queue->count) return depart(queue, EMPTY);
    *item = queue->items[0];
    gap(&queue->lock, "pops-after-peeking");
    if (queue->count) memmove(queue->items, queue->items + 1, --queue->count * sizeof *item);
    return depart(queue, OK);
}

int queue_peek(Queue *queue, int *item) {
    if (!arrive(queue, "empty-when-contended")) return EMPTY;
    *item = queue->items[0];
    return depart(queue, queue->count ? OK : EMPTY);
}

size_t queue_count(Queue *queue) {
    enter(&queue->lock);
    return (size_t)leave(&queue->lock, (int)queue->count);
}

size_t queue_space(Queue *queue) { return CAPACITY - queue_count(queue); }
void queue_free(Queue *queue) { free(queue); }

Stack *stack_new(void) { return (Stack *)queue_new(); }
bool stack_push(Stack *stack, int item) { return queue_push((Queue *)stack, item) == OK; }
void stack_free(Stack *stack) { free(stack); }

bool stack_pop(Stack *stack, int *item) {
    Queue *queue = (Queue *)stack;
    enter(&queue->lock);
    if (!queue->count) return leave(&queue->lock, false);
    size_t slot = --queue->count;
    gap(&queue->lock, "reads-freed-slot");
    *item = queue->items[slot];
    return leave(&queue->lock, true);
}

Shelf *shelf_new(void) { return (Shelf *)queue_new(); }
bool shelf_pop(Shelf *shelf, int *item) { return stack_pop((Stack *)shelf, item); }
void shelf_free(Shelf *shelf) { free(shelf); }

void shelf_push(Shelf *shelf, int item) {
    queue_push((Queue *)shelf, item);
    if (queue_count((Queue *)shelf) > 4) abort();
}

/* Each end has a lock of its own, which a second thread at that end would find taken. */
struct Pipe {
    pthread_mutex_t ends[2];
    atomic_size_t pushed, popped;
    atomic_int items[CAPACITY];
};

Pipe *pipe_new(void) {
    Pipe *pipe = malloc(sizeof *pipe);
    if (pipe) *pipe = (Pipe){.ends = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER}};
    return pipe;
}

static void be_alone(pthread_mutex_t *end) {
    if (pthread_mutex_trylock(end) != 0) abort();
    pthread_mutex_unlock(end);
}

bool pipe_push(Pipe *pipe, int item) {
    size_t slot = pipe->pushed;
    if (slot - pipe->popped == CAPACITY) return false;
    if (habit("publishes-early")) pipe->pushed = slot + 1;
    be_alone(&pipe->ends[0]);
    pipe->items[slot % CAPACITY] = item;
    pipe->pushed = slot + 1;
    return true;
}

bool pipe_pop(Pipe *pipe, int *item) {
    size_t slot = pipe->popped;
    if (slot == pipe->pushed) return false;
    if (habit("takes-all-there-is")) slot = pipe->pushed - 1;
    be_alone(&pipe->ends[1]);
    *item = pipe->items[slot % CAPACITY];
    pipe->popped = slot + 1;
    return true;
}

void pipe_free(Pipe *pipe) { free(pipe); }

struct Bank {
    guard locks[2];
    int accounts[2];
};

Bank *bank_new(void) {
    Bank *bank = calloc(1, sizeof *bank);
    for (size_t i = 0; bank && i < 2; i++) guard_init(&bank->locks[i]);
    return bank;
}

void bank_transfer(Bank *bank, int amount) {
    bool reversed = habit("locks-in-any-order");
    enter(&bank->locks[reversed]);
    enter(&bank->locks[!reversed]);
    bank->accounts[0] -= amount;
    bank->accounts[1] += amount;
    leave(&bank->locks[0], leave(&bank->locks[1], OK));
}

int bank_total(const Bank *bank) {
    guard *locks = (guard *)bank->locks;
    enter(&locks[0]);
    int total = bank->accounts[0];
    gap(&locks[0], "sums-in-two-steps");
    enter(&locks[1]);
    return leave(&locks[0], leave(&locks[1], total + bank->accounts[1]));
}

void bank_free(Bank *bank) { free(bank); }

struct Tickets {
    atomic_long next;
};

Tickets *tickets_new(void) { return calloc(1, sizeof(Tickets)); }
void tickets_free(Tickets *tickets) { free(tickets); }

long tickets_draw(Tickets *tickets) {
    static _Thread_local long drawn_here;
    static atomic_int threads_seen, drawn_in_all;
    if (habit("has-few-thread-slots") && !drawn_here++ && ++threads_seen > 8) abort();
    if (habit("ends-its-thread") && gettid() != getpid()) pthread_exit(NULL);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (habit("tells-the-time")) return now.tv_sec * 50 + now.tv_nsec / 20000000;
    if (habit("skips-now-and-then") && ++drawn_in_all % 1009 == 0) tickets->next++;
    if (habit("counts-by-thread")) return drawn_here++;
    if (!habit("loads-then-stores")) return tickets->next++;
    long ticket = tickets->next;
    tickets->next = ticket + 1;
    return ticket;
}
