#include <libxml/xmlversion.h>
// The system's ICU headers clash with Foundation's own. Only the encoding handlers need them, and
// Satchel uses none.
#undef LIBXML_ICU_ENABLED
#include <libxml/xmlreader.h>
