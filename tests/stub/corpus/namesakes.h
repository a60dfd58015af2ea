/* Functions with the names of the C library's, and other signatures. */
void write(unsigned char reg, float level);
float read(int channel);
unsigned time(void);
void sleep(unsigned short milliseconds);
_Bool clock(_Bool enabled);
void close(void);
int open(void);
