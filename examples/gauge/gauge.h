/* A library to stub. Its header includes one that the build generates. */
#include "units.h"

gauge_unit gauge_read(void);
