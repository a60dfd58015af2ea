/* A header whose functions depend on the compiler's flags. */
int dial_read(void);
#ifdef DIAL_TURNS
void dial_turn(int steps);
#endif
