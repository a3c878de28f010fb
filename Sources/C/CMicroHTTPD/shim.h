#include <microhttpd.h>
#include <netdb.h>

// Swift cannot call a function with a variable number of arguments.
static inline int satchel_client_address(struct MHD_Connection *connection, char *text, unsigned size) {
  const union MHD_ConnectionInfo *info = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
  return info && !getnameinfo(info->client_addr, sizeof(struct sockaddr_in6), text, size, 0, 0, NI_NUMERICHOST);
}
