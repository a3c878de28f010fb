#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ts.h>
