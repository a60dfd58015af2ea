/* Structs of libc and zlib. */
#include <netdb.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <zlib.h>

//testkit:length z_stream ptr=next_in len=avail_in
