#include <libxml/xmlversion.h>
// The system's ICU headers clash with Foundation's own. Only the encoding handlers need them, and
// Satchel uses none.
#undef LIBXML_ICU_ENABLED
#include <libxml/xmlreader.h>
#include <libxml/uri.h>

// `xmlFree` is a global variable, which Swift 6 does not let code read.
static inline void satchel_xml_free(void *memory) { xmlFree(memory); }
