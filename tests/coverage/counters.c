/* Starts clang's counters, in one shared file for each program. */
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#ifndef COUNTS_FOLDER
#define COUNTS_FOLDER "."
#endif

/* Defining this keeps the profile library from starting itself. */
int __llvm_profile_runtime;
char __llvm_profile_filename[PATH_MAX];
void __llvm_profile_initialize(void);

/* %m alone would give one name to programs that link the same objects in another order. */
__attribute__((constructor(101))) static void start_counting(void) {
    struct stat program = {0};
    (void)stat("/proc/self/exe", &program);
    (void)snprintf(__llvm_profile_filename, PATH_MAX, "%s/%lu-%ld-%%c%%m.profraw", COUNTS_FOLDER,
                   (unsigned long)program.st_ino, program.st_mtim.tv_nsec);
    __llvm_profile_initialize();
}
