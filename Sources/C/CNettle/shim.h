#include <nettle/nettle-meta.h>
#include <nettle/sha2.h>
#include <nettle/umac.h>
#include <nettle/md5.h>
