// What Glibc hides from Swift behind _GNU_SOURCE.
#include <fcntl.h>
#include <malloc.h>
#include <stddef.h>
#include <sys/random.h>
#include <sys/vfs.h>

int renameat2(int, const char *, int, const char *, unsigned int);
void *memmem(const void *, size_t, const void *, size_t);
int memfd_create(const char *, unsigned int);
int syncfs(int);
int sync_file_range(int, __off64_t, __off64_t, unsigned int);

static const int SATCHEL_O_DIRECT = __O_DIRECT;
static const unsigned int SATCHEL_RENAME_NOREPLACE = 1;
static const unsigned int SATCHEL_SYNC_FILE_RANGE_WRITE = 2;
static const unsigned int SATCHEL_MFD_CLOEXEC = 1;
