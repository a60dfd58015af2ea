/* Declarations that no code may name. */
struct una_options { int kept; int gone __attribute__((unavailable)); };
enum una_mode { UNA_KEPT, UNA_GONE __attribute__((unavailable)) };
struct __attribute__((unavailable)) una_old { int n; };
int una_removed(int value) __attribute__((unavailable("use una_kept")));
int una_kept(const struct una_options *options, enum una_mode mode);
