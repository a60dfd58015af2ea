/* The properties that the manual shows. With FAULT set, the code under test is wrong. */
#include <testkit/criterion.h>

#include "table.h"

static size_t varint_write(uint64_t number, unsigned char *bytes) {
    size_t size = 0;
    for (; number > (fault("varint") ? 128 : 127); number >>= 7) bytes[size++] = number | 128;
    bytes[size++] = number;
    return size;
}

static uint64_t varint_read(const unsigned char *bytes, size_t size) {
    if (bytes[size - 1] & 128) return 0;
    uint64_t number = 0;
    while (size--) number = number << 7 | (bytes[size] & 127);
    return number;
}

static void round_trips(tk_test *t, void *context) {
    (void)context;
    unsigned char bytes[10];
    uint64_t number = tk_draw_uint(t, 0, UINT64_MAX);
    tk_equal(t, varint_read(bytes, varint_write(number, bytes)), number);
}

TK_TEST(varint, round_trips) { tk_for_all(t, round_trips, .cases = 1000); }

typedef struct Account {
    int64_t balance, held;
} Account;

static bool account_withdraw(Account *account, int64_t amount) {
    if (amount > account->balance - (fault("overdraft") ? 0 : account->held)) return false;
    account->balance -= amount;
    return true;
}

static void deposit(tk_test *t, void *state) { ((Account *)state)->balance += tk_draw_int(t, 1, 100); }

static void hold(tk_test *t, void *state) {
    (void)t;
    ((Account *)state)->held++;
}

static bool has_funds(const void *state) {
    const Account *account = state;
    return account->balance > account->held;
}

static void withdraw(tk_test *t, void *state) { account_withdraw(state, tk_draw_int(t, 1, 100)); }

static bool is_overdrawn(tk_test *t, void *state) {
    const Account *account = state;
    tk_note(t, "// balance %lld, held %lld", (long long)account->balance, (long long)account->held);
    return account->held > account->balance;
}

static void any_history(tk_test *t, void *context) {
    (void)context;
    static const tk_action actions[] = {
        {.name = "deposit", .run = deposit},
        {.name = "withdraw", .run = withdraw, .weight = 2},
        {.name = "hold", .run = hold, .is_enabled = has_funds},
    };
    Account account = {0};
    tk_never(t, is_overdrawn, &account);
    tk_run_actions(t, actions, 3, &account);
}

TK_TEST(account, is_never_overdrawn) { tk_for_all(t, any_history); }
